// Why nothing shows that a change fixes something.
import { codeList } from '../text/markdown.js';
import type { CheckEvidence, Evidence } from '../verify/evidence.js';
import { isFailure } from '../verify/test-results.js';
import { hasPassed, namedFailures } from '../verify/verdict/runs.js';
import { type WhyUnproven } from '../verify/verdict/verdict.js';
import { commandSpan, howItEnded, listed, testOutcome, withoutFix } from './test-failures.js';

/** What went wrong without the fix, and did not with it. */
function troubleWithoutFix({ head, withoutFix: [run] }: CheckEvidence): string[] {
  if (!run || hasPassed(run)) return [];
  if (namedFailures(run).length === 0) return [`${commandSpan(run)} ${howItEnded(run)}`];
  const failsToo = new Set(head.tests?.filter(isFailure).map(({ id }) => id));
  return namedFailures(run).flatMap((test) => (failsToo.has(test.id) ? [] : testOutcome(test)));
}

/** The proof may have run the change's tests, some of the checks or all of them. */
function whatPassedAnyway({ checks, change }: Evidence): string {
  const tried = checks.flatMap(({ head, withoutFix: [run] }) => (run ? { check: head.command, run } : []));
  const focused = tried.filter(({ check, run }) => run.command !== check);
  const names = (some: typeof tried): string =>
    codeList(
      some.map(({ check }) => check),
      3,
    );
  const where = withoutFix(change);
  if (!tried.every(({ run }) => hasPassed(run)))
    return `Each test that failed ${where} also fails with the whole change`;
  if (focused.length === 0)
    return `The ${tried.length === checks.length ? 'whole checks' : `checks that were run again (${names(tried)})`} also pass ${where}`;
  const selection = `The change's test files, run apart from the rest of ${names(focused)},`;
  return focused.some(({ run }) => run.counts?.passed)
    ? `${selection} also pass without the fix`
    : `${selection} reported no test that ran without the fix`;
}

export function whyNoProof(why: WhyUnproven, evidence: Evidence): string {
  const { checks, change } = evidence;
  const where = withoutFix(change);
  const withTrouble = (reason: string): string => {
    const sentence = `Nothing proves a fix: ${reason}.`;
    return listed(`${sentence} Seen ${where}:`, checks.flatMap(troubleWithoutFix)) ?? sentence;
  };
  switch (why) {
    case 'not_tried':
      return 'No run was made to prove a fix.';
    case 'only_tests':
      return 'Only tests changed, so there is no fix to prove.';
    case 'not_loaded':
      return withTrouble('a test that cannot start, load or compile without it has not tested it');
    case 'unfinished':
      return withTrouble('a test that does not finish without it may have stopped for any reason');
    case 'command_changed':
      return withTrouble(`the change alters what the checks run, in ${codeList(change.commandFiles, 5)}`);
    case 'no_test_failed':
      return withTrouble('no test was seen to fail without it and to pass steadily with it');
    case 'unsteady':
      return withTrouble('what failed without it did not fail again, or did not pass with it when run in the same way');
    case 'tests_not_run':
      return `⚠️ Nothing proves a fix: no test from ${codeList(change.testFiles, 5)} was seen to pass.`;
    case 'pass_anyway':
      return `${whatPassedAnyway(evidence)}, so nothing proves a fix.`;
  }
}
