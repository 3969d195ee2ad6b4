// The verdict, in words for the model.
import type { Withheld } from '../../proposal/proposal.js';
import { keepStart, oneLine } from '../../text/clip.js';
import { cutOutput } from '../../text/cut-output.js';
import { count, paragraphs } from '../../text/format.js';
import type { Evidence, TestList } from '../../verify/evidence.js';
import { hasPassed } from '../../verify/verdict/runs.js';
import { newLintFindings, type TestFailure, type Verdict } from '../../verify/verdict/verdict.js';
import { describeExit } from '../../workspace/command-runner.js';

const MAX_FAILURE = 3000;
const MAX_IN_ALL = 9000;
const MAX_NAMES = 30;
const MAX_MESSAGES = 6;

const STATUS = {
  not_loaded: ' did not load',
  unfinished: ' did not finish, or failed outside any test',
  failed: '',
  passed: '',
  skipped: '',
};

function nameOf({ test, run }: TestFailure): string {
  if (!test) return run.command;
  const place = test.file && !test.name.includes(test.file) ? ` (${test.file})` : '';
  return oneLine(test.name, 200) + place + STATUS[test.status];
}

function names(findings: TestFailure[], most = MAX_NAMES): string {
  const rest = findings.length > most ? [`… and ${findings.length - most} more`] : [];
  return [...findings.slice(0, most).map(nameOf), ...rest].map((name) => `- ${name}`).join('\n');
}

/** The failures of one check: each test with its own message where there is one, and otherwise the output. */
function describeCheck(failures: TestFailure[], room: number): string {
  const [{ check, run, test }] = failures as [TestFailure];
  const heading = `$ ${check.head.command}`;
  const findings = newLintFindings(check);
  if (findings)
    return `${heading}\nIt reports this with your change, and not without:\n${keepStart(findings.join('\n'), room)}`;
  if (!test) {
    const history = check.base && !hasPassed(check.base) ? ' It also fails without your change.' : '';
    return `${heading}\n${cutOutput(run.output.trimEnd(), room)}\n[${describeExit(run)}.${history}]`;
  }
  const shown = failures.slice(0, MAX_MESSAGES);
  if (!shown.every((finding) => finding.test?.message))
    return `${heading}\n${names(failures)}\n${cutOutput(run.output.trimEnd(), room)}`;
  const messages = shown.map(
    (one) => `- ${nameOf(one)}\n${cutOutput(one.test?.message ?? '', Math.floor(room / shown.length))}`,
  );
  return [heading, ...messages, names(failures.slice(MAX_MESSAGES))].join('\n').trimEnd();
}

function namesIn({ count: all, tests }: TestList): string {
  const lines = tests.map(({ name, file }) => oneLine(name, 200) + (file && !name.includes(file) ? ` (${file})` : ''));
  return [...lines, ...(all > tests.length ? [`… and ${all - tests.length} more`] : [])]
    .map((line) => `- ${line}`)
    .join('\n');
}

export function failuresForModel({ newFailures }: Verdict, { comparison }: Evidence): string | undefined {
  const vanished =
    comparison?.vanished &&
    `These tests passed without your change, and no longer run. Look for an early exit or a stray \`.only\`.\n${namesIn(comparison.vanished)}`;
  if (newFailures.length === 0) return vanished;
  const checks = [...new Set(newFailures.map(({ check }) => check))];
  const room = Math.floor(Math.min(MAX_IN_ALL, MAX_FAILURE * newFailures.length) / checks.length);
  return paragraphs(
    'The checks fail on your change, in a clean copy without what your own commands built or installed. Fix the cause.',
    ...checks.map((check) =>
      describeCheck(
        newFailures.filter((finding) => finding.check === check),
        room,
      ),
    ),
    vanished,
  );
}

export function installFailureForModel(why: string, output: string): string {
  return `The dependencies that you named could not be installed: ${why}.\n${cutOutput(output, MAX_FAILURE)}`;
}

/** What the model may be able to do something about, by topic. Each is worth saying only once. */
export function remarksForModel(
  verdict: Verdict,
  { comparison }: Evidence,
  withheld: readonly Withheld[],
): Map<string, string> {
  const { oldFailures, lacksOwnTests, fixesNothing } = verdict;
  const remarks = new Map<string, string>();
  if (oldFailures.length > 0) {
    remarks.set(
      'old',
      `Failing both with your change and on the untouched base (${count(oldFailures.length, 'test')}):\n${names(oldFailures, 10)}\n` +
        'Fix those that the request is about, and leave the others.',
    );
  }
  if (fixesNothing) remarks.set('nothing', 'Nothing that failed before your change passes now.');
  if (comparison?.unseen)
    remarks.set(
      'own',
      `No check was seen to run these new tests. Make sure that the checks run them.\n${namesIn(comparison.unseen)}`,
    );
  else if (lacksOwnTests)
    remarks.set('own', 'None of the tests that you wrote was seen to pass. Make sure that the checks run them.');
  if (withheld.length > 0) {
    const files = withheld.slice(0, 10).map(({ path, reason }) => `- ${path}: ${reason}`);
    remarks.set(
      'withheld',
      `These changes cannot be published, and the checks ran without them. Undo them if you can.\n${files.join('\n')}`,
    );
  }
  return remarks;
}
