// Evidence written by hand, for tests of the verdict and its wording.
import type { TestEdits } from '../../src/verify/change/test-edits.js';
import {
  NO_EVIDENCE,
  type ChangeFacts,
  type CheckEvidence,
  type CheckRun,
  type Evidence,
} from '../../src/verify/evidence.js';
import { isFailure, type TestResult } from '../../src/verify/test-results.js';

export const NEW_TESTS = 'test/new.test.js';

/** A change to the source that also writes tests, in NEW_TESTS. */
export const WITH_TESTS: Partial<ChangeFacts> = { testFiles: [NEW_TESTS], writesTests: true };

export const NO_EDITS: TestEdits = {
  files: [],
  added: [],
  removed: [],
  intact: [],
  rewritten: [],
  rewrittenSupport: [],
  focuses: false,
  changesSettings: false,
};

/** A run of `npm test` that gives no names. */
export function exit(exitCode: number | null, more: Partial<CheckRun> = {}): CheckRun {
  return { command: 'npm test', exitCode, timedOut: exitCode === null, output: 'the output', ms: 1200, ...more };
}

/** A run with these results, by name. A test whose name begins with "new" is in NEW_TESTS. */
export function named(results: Record<string, TestResult['status']>, more: Partial<CheckRun> = {}): CheckRun {
  const tests = Object.entries(results).map(([name, status]): TestResult => ({
    id: name,
    name,
    status,
    file: name.startsWith('new') ? NEW_TESTS : 'test/old.test.js',
  }));
  const having = (status: string): number => tests.filter((test) => test.status === status).length;
  const counts = { passed: having('passed'), failed: tests.filter(isFailure).length, skipped: having('skipped') };
  return exit(counts.failed > 0 ? 1 : 0, { tests, counts, ...more });
}

export type Check = Partial<CheckEvidence> & Pick<CheckEvidence, 'head'>;

export function evidenceOf(
  checks: Check | Check[],
  change: Partial<ChangeFacts> = {},
  more: Partial<Evidence> = {},
): Evidence {
  return {
    checks: [checks].flat().map((check) => ({ withoutFix: [], ...check })),
    change: { ...NO_EVIDENCE.change, ...change },
    ...more,
  };
}
