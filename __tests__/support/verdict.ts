// Shorthand for the tables that test the verdict.
import type { CheckRun, Evidence } from '../../src/verify/evidence.js';
import { isFailure, type TestResult } from '../../src/verify/test-results.js';
import { verdictOf, type TestFailure } from '../../src/verify/verdict/verdict.js';
import { exit } from './evidence.js';

const names = (findings: TestFailure[]): string[] => findings.map(({ test, run }) => test?.name ?? run.command);

/** The verdict, with names in place of the tests and checks that it points to. */
export function judge(evidence: Evidence, withheld: { path: string }[] = []) {
  const { proof, newFailures, oldFailures, flaky, obstacles, excused, ...rest } = verdictOf({ evidence, withheld });
  return {
    ...rest,
    proof: names(proof),
    newFailures: names(newFailures),
    oldFailures: names(oldFailures),
    flaky: names(flaky),
    obstacles: obstacles.map(({ kind }) => kind),
    excused: excused.map(({ why }) => why),
  };
}

/** A test from "a.js: adds", or from "adds" where the runner names no file. */
export function result(id: string, more: Partial<TestResult> = {}): TestResult {
  const [, file, name = ''] = /^(?:(\S+): )?(.*)$/.exec(id) ?? [];
  return { id, name, file, status: 'passed', ...more };
}

/** A run with these results. One that is only a name has passed. */
export function runOf(...results: (string | TestResult)[]): CheckRun {
  const tests = results.map((each) => (typeof each === 'string' ? result(each) : each));
  return exit(tests.some(isFailure) ? 1 : 0, { tests });
}
