// What the runs of one command show about a finding. Pure, like the verdict.
import type { CheckRun } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { hasPassed, namedFailures } from './runs.js';
import { failsByItself } from './verdict.js';

type Named = Pick<TestResult, 'id' | 'name'>;

type ProofResult =
  | { kind: 'failed'; tests: Named[]; onBase: 'passes' | 'fails' | 'unknown' }
  | { kind: 'passed' | 'timed_out' | 'not_run' | 'unsteady' };

const MAX_TESTS = 10;

const statusIn = (run: CheckRun, { id }: Named): TestResult['status'] | undefined =>
  run.tests?.find((test) => test.id === id)?.status;

/** A test that was skipped or removed has not passed. */
export function passesIn(run: CheckRun, tests: readonly Named[]): boolean {
  return tests.length > 0 ? !run.timedOut && tests.every((test) => statusIn(run, test) === 'passed') : hasPassed(run);
}

/** With a suggestion, what failed must pass, and nothing else may fail that did not before. */
export function isFixedIn(run: CheckRun, head: CheckRun, tests: readonly Named[]): boolean {
  const failures = namedFailures(run);
  const onlyOld = failures.length > 0 && failures.every((test) => statusIn(head, test) === test.status);
  return passesIn(run, tests) && (hasPassed(run) || onlyOld);
}

const ranAndFailed = (run: CheckRun): TestResult[] => namedFailures(run).filter(({ status }) => status === 'failed');
const failsUnnamed = (run: CheckRun): boolean => namedFailures(run).length === 0 && failsByItself(run);

/** `head` and `again` are two runs on the commit under review. */
export function judgeProof(head: CheckRun, again: CheckRun, base: CheckRun): ProofResult {
  if (hasPassed(head)) return { kind: 'passed' };
  if (head.timedOut) return { kind: 'timed_out' };
  if (hasPassed(again)) return { kind: 'unsteady' };

  if (ranAndFailed(head).length > 0) {
    const steady = ranAndFailed(head).filter((test) => statusIn(again, test) === 'failed');
    if (steady.length === 0) return { kind: 'unsteady' };
    const regressed = steady.filter((test) => statusIn(base, test) === 'passed');
    const fresh = steady.filter((test) => statusIn(base, test) !== 'failed');
    const tests = [regressed, fresh].find(({ length }) => length > 0) ?? steady;
    const onBase = tests === regressed ? 'passes' : tests === fresh ? 'unknown' : 'fails';
    return { kind: 'failed', tests: tests.slice(0, MAX_TESTS).map(({ id, name }) => ({ id, name })), onBase };
  }
  // Code that no longer builds or loads is a defect too, but only the base can show that the test itself is sound.
  if (hasPassed(base) && base.counts?.passed !== 0) return { kind: 'failed', tests: [], onBase: 'passes' };
  if (!failsUnnamed(head)) return { kind: 'not_run' };
  return { kind: 'failed', tests: [], onBase: failsUnnamed(base) ? 'fails' : 'unknown' };
}
