// Tests and checks by name, with what each was seen to do. Names and commands are untrusted text.
import { takeWithin } from '../text/clip.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { bullets, code } from '../text/markdown.js';
import type { ChangeFacts, CheckRun } from '../verify/evidence.js';
import { failsAlike } from '../verify/verdict/same-test.js';
import { isFailure, type TestResult } from '../verify/test-results.js';
import { hasPassed } from '../verify/verdict/runs.js';
import { newLintFindings, type Excused, type TestFailure } from '../verify/verdict/verdict.js';

const MAX_ITEMS = 10;
const MAX_LIST = 2000;

/** A script's lines stay apart, or two commands would read as one. */
export const span = (text: string, length = 160): string =>
  code(
    withoutInvisibleCharacters(
      text
        .replace(/^\s*# .*\n/gm, '')
        .trim()
        .replace(/\\\r?\n/g, ' ')
        .replace(/\s*\n/g, ' ⏎ '),
    ),
    length,
  );

export const commandSpan = ({ command }: CheckRun): string => span(command);

export function testNameText({ name, file }: Pick<TestResult, 'name' | 'file'>): string {
  return file && !name.includes(file) ? `${span(name)} in ${span(file)}` : span(name);
}

/** Nothing if there are no items. */
export function listed(heading: string, all: readonly string[]): string | undefined {
  // Several jobs may run the same test.
  const items = [...new Set(all)];
  if (items.length === 0) return undefined;
  const fitting = takeWithin(items.slice(0, MAX_ITEMS), MAX_LIST, (item) => item.length).length;
  return withoutClosingKeywords(`${heading}\n\n${bullets(items, Math.max(1, fitting))}`);
}

/** The tree on which a proof is tried. */
export function withoutFix({ testFiles }: ChangeFacts): string {
  return testFiles.length > 0 ? "with only the change's tests applied" : 'without the change';
}

export function howItEnded({ timedOut, exitCode }: CheckRun): string {
  return timedOut ? 'timed out' : exitCode === null ? 'was killed' : `exited with ${exitCode}`;
}

const STATUS_WORDS: Record<TestResult['status'], string> = {
  passed: 'passed',
  failed: 'failed',
  skipped: 'was skipped',
  not_loaded: 'did not load or compile',
  unfinished: 'did not finish, or failed outside any test',
};

export const testOutcome = (test: TestResult): string => `${testNameText(test)} ${STATUS_WORDS[test.status]}`;

function testOnBase(test: TestResult, before: TestResult | undefined): string {
  if (!before) return 'It has no result on the base.';
  if (!isFailure(before) || before.status !== test.status) return `On the base it ${STATUS_WORDS[before.status]}.`;
  return !failsAlike(before, test)
    ? 'It fails on the base too, with another message.'
    : 'It fails on the base too, but the change edits it.';
}

function checkOnBase(base: CheckRun): string {
  if (hasPassed(base)) return 'It passes on the base.';
  return base.exitCode === null
    ? `On the base it ${howItEnded(base)}.`
    : 'It was already failing on the base, and an exit code cannot tell old failures from new ones.';
}

export function newFailures(findings: TestFailure[]): string | undefined {
  const bases = new Set(findings.map(({ check }) => check.base));
  const results = new Map([...bases].map((base) => [base, new Map(base?.tests?.map((test) => [test.id, test]))]));
  const describe = ({ check, test, run }: TestFailure): string => {
    const { head, base } = check;
    const [finding] = newLintFindings(check) ?? [];
    if (finding) return `${commandSpan(head)} fails on the base too, but now also reports ${span(finding)}.`;
    const second = run === head ? '' : ` failed, and a second run (${commandSpan(run)})`;
    const what = test ? testOutcome(test) : `${commandSpan(head)}${second} ${howItEnded(run)}`;
    if (!base) return `${what}.`;
    return `${what}. ${test ? testOnBase(test, results.get(base)?.get(test.id)) : checkOnBase(base)}`;
  };
  return listed('With this change:', findings.map(describe));
}

const EXCUSES: Record<Excused['why'], string> = {
  not_started: 'could not start, with this change or on the base',
  timed_out: 'timed out, with this change and on the base',
  nothing_new: 'fails on the base too, and reports nothing new',
};

export function notHeldAgainst(excused: Excused[]): string | undefined {
  const describe = ({ check, why }: Excused): string =>
    `${commandSpan(check.head)}${check.partOf ? `, from ${span(check.partOf)},` : ''} ${EXCUSES[why]}.`;
  return listed('⚠️ Not held against this change:', excused.map(describe));
}

export function oldFailures(findings: TestFailure[]): string | undefined {
  return listed(
    'Failing both on the base and with this change:',
    findings.flatMap(({ test }) => (test ? (test.status === 'failed' ? testNameText(test) : testOutcome(test)) : [])),
  );
}

export function flakyResults(findings: TestFailure[], change: ChangeFacts): string | undefined {
  const describe = ({ check, test, run }: TestFailure): string =>
    (test ? testNameText(test) : commandSpan(run)) + (check.withoutFix.includes(run) ? `, ${withoutFix(change)}` : '');
  return listed('Flaky, having both failed and passed on the same files:', findings.map(describe));
}

/** A runner that names no file leaves open whose test it is, and a new fixture can add a case to old test code. */
function whoseTests({ file }: TestResult, { testFiles }: ChangeFacts): string {
  if (testFiles.length === 0) return 'Existing tests,';
  if (!file) return 'Tests,';
  return testFiles.includes(file)
    ? "Tests from the change's own test files,"
    : 'Existing tests, whose code the change leaves alone,';
}

export function proofs(findings: TestFailure[], change: ChangeFacts): (string | undefined)[] {
  const tests = findings.flatMap(({ test }) => test ?? []);
  const owners = new Set(tests.map((test) => whoseTests(test, change)));
  const withFix = change.testFiles.length > 0 ? 'with all of it' : 'with it';
  return [
    ...[...owners].map((owner) =>
      listed(
        `${owner} failing ${withoutFix(change)} and passing ${withFix}:`,
        tests.filter((test) => whoseTests(test, change) === owner).map(testNameText),
      ),
    ),
    listed(
      'No test was named here, so the evidence is an exit code alone:',
      findings
        .filter(({ test }) => !test)
        .map(({ run }) => `${commandSpan(run)} ${howItEnded(run)} ${withoutFix(change)}, and with 0 ${withFix}.`),
    ),
  ];
}

/** What a passing exit code hides. */
export function notRun(checks: TestFailure['check'][]): (string | undefined)[] {
  const empty = checks
    .map(({ head }) => head)
    .filter((head) => hasPassed(head) && head.counts?.passed === 0)
    .map((head) => commandSpan(head) + (head.counts?.skipped ? ` (${head.counts.skipped} skipped)` : ''));
  const cutShort = checks.flatMap(({ head }) => head.tests?.filter(({ endedEarly }) => endedEarly) ?? []);
  return [
    listed(
      '⚠️ These test files exited with 0 before their runner had finished, so tests may not have run:',
      cutShort.map(testNameText),
    ),
    listed('These checks reported no test that ran:', empty),
  ];
}
