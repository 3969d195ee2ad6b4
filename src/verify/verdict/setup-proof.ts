// Whether runs of proposed commands show that they test the project's source. Nothing here runs anything.
import type { CheckRun } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { byId, hasPassed, namedFailures } from './runs.js';
import { withIdsOf } from './same-ids.js';

export interface Objection {
  /** Completes "It was refused because …". */
  reason: string;
  advice: string;
  /** Those whose output shows it. */
  runs: CheckRun[];
}

const passedTests = ({ tests = [] }: CheckRun): TestResult[] => tests.filter(({ status }) => status === 'passed');

/** A later run could give no verdict with such a command, or would hold it against every change. */
function objectionToRun(run: CheckRun): Omit<Objection, 'runs'> | undefined {
  if (hasPassed(run)) return undefined;
  if (run.timedOut) return { reason: 'a command of verify timed out', advice: 'Name a faster part of the tests.' };
  if (namedFailures(run).length === 0 || passedTests(run).length === 0)
    return {
      reason: 'a command of verify failed, with no test seen to pass in it',
      advice: 'It has no network, and nothing that your own commands left. A linter that is red today cannot be named.',
    };
  if (!run.stoppedEarly) return undefined;
  return {
    reason: 'a test that fails today may have kept the rest of a command of verify from running',
    advice: 'Make the runner go on after a failure, and give each command as an item of its own.',
  };
}

export function objectionToVerify(runs: CheckRun[]): Objection | undefined {
  for (const run of runs) {
    const objection = objectionToRun(run);
    if (objection) return { ...objection, runs: [run] };
  }
  if (runs.some((run) => passedTests(run).length > 0)) return undefined;
  return {
    reason: 'no test was seen to pass in verify',
    advice:
      'An exit code is not enough. If the runner is not known, have it print TAP, or write JUnit XML to test_reports.',
    runs,
  };
}

/** Of the tests that passed in `whole`, those that do not in `broken`. Both are runs of the same commands. */
export function testsThatNoticed(whole: CheckRun[], broken: CheckRun[]): { failed: number; notRun: number } {
  const statuses = whole.flatMap((before, index) => {
    const after = broken[index];
    // With as many passes as before, a test that seems gone has only changed its name.
    if (!after || passedTests(after).length >= passedTests(before).length) return [];
    const results = byId(after);
    return passedTests(withIdsOf(after, before, [])).map(({ id }) => results.get(id)?.status ?? 'skipped');
  });
  const notRun = statuses.filter((status) => status === 'skipped').length;
  return { failed: statuses.filter((status) => status !== 'passed').length - notRun, notRun };
}
