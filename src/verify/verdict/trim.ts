// A suite may have a hundred thousand tests. The proposal keeps those that the verdict and the report can turn on.
import { keepStart } from '../../text/clip.js';
import type { ChangeFacts, CheckEvidence, CheckRun, Evidence } from '../evidence.js';
import { isFailure } from '../test-results.js';
import { newLintFindings, ownTests } from './verdict.js';

const MAX_OWN_TESTS = 200;
const MAX_MESSAGES = 50;
const MAX_LINE_LENGTH = 300;
const MAX_MESSAGE_LENGTH = 2000;

function trimmedCheck(check: CheckEvidence, change: ChangeFacts): CheckEvidence {
  const { head, retry, base, start, withoutFix, control, oldTests } = check;
  const all = [head, retry, base, start, ...withoutFix, control, oldTests].flatMap((run) => run?.tests ?? []);
  const own = ownTests(check, change);
  const some = (status: string): typeof own => own.filter((test) => test.status === status).slice(0, MAX_OWN_TESTS);
  const notable = all.filter((test) => isFailure(test) || test.endedEarly);
  // One that passed shows that the suite can pass at all. Failing that, one with a name shows that none did.
  const witnesses = [head, retry, base].flatMap(
    (run) =>
      run?.tests?.find(({ status }) => status === 'passed') ??
      run?.tests?.find(({ isWholeFile }) => !isWholeFile) ??
      [],
  );
  const kept = new Set([...notable, ...witnesses, ...some('passed'), ...some('skipped')].map(({ id }) => id));
  const trim = (run: CheckRun): CheckRun => {
    let messages = 0;
    const tests = run.tests
      ?.filter(({ id }) => kept.has(id))
      .map(({ message, ...test }) =>
        message && (test.isWholeFile || test.status === 'not_loaded' || ++messages <= MAX_MESSAGES)
          ? { ...test, message: keepStart(message, MAX_MESSAGE_LENGTH) }
          : test,
      );
    return { ...run, tests, lines: undefined };
  };
  const findings = newLintFindings(check)
    ?.slice(0, MAX_MESSAGES)
    .map((line) => keepStart(line, MAX_LINE_LENGTH));
  return {
    ...check,
    head: { ...trim(head), lines: findings },
    retry: retry && trim(retry),
    base: base && { ...trim(base), lines: findings && [] },
    start: start && trim(start),
    withoutFix: withoutFix.map(trim),
    control: control && trim(control),
    oldTests: oldTests && trim(oldTests),
  };
}

/** The verdict stays the same. */
export function trimmed(evidence: Evidence): Evidence {
  return { ...evidence, checks: evidence.checks.map((check) => trimmedCheck(check, evidence.change)) };
}
