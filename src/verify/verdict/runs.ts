// What one run of a check shows.
import type { CheckEvidence, CheckRun } from '../evidence.js';
import { isFailure, type TestResult } from '../test-results.js';

export const failuresIn = (run: CheckRun | undefined): TestResult[] => run?.tests?.filter(isFailure) ?? [];

/** A script can swallow its runner's exit code, so the tests are asked too. */
export const hasPassed = (run: CheckRun): boolean => run.exitCode === 0 && failuresIn(run).length === 0;

/** The tests that explain why a run failed. There are none if it was cut short, since it might have failed anywhere. */
export const namedFailures = (run: CheckRun): TestResult[] => (run.timedOut ? [] : failuresIn(run));

export function byId(run: CheckRun | undefined): Map<string, TestResult> {
  return new Map(run?.tests?.map((test) => [test.id, test]));
}

export function passedIn(...runs: (CheckRun | undefined)[]): (test: TestResult) => boolean {
  const ids = new Set(
    runs
      .flatMap((run) => run?.tests ?? [])
      .filter(({ status }) => status === 'passed')
      .map(({ id }) => id),
  );
  return ({ id }) => ids.has(id);
}

/** A check that `verify` names has no role, and is taken to test. */
export const isTesting = ({ role }: Pick<CheckEvidence, 'role'>): boolean => role === undefined || role === 'test';

export const isLint = ({ role }: Pick<CheckEvidence, 'role'>): boolean =>
  role === 'lint' || role === 'types' || role === 'format';
