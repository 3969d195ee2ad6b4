import { expect, test } from '@jest/globals';
import type { CheckRun } from '../../src/verify/evidence.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { objectionToVerify, testsThatNoticed } from '../../src/verify/verdict/setup-proof.js';

function run(results?: Record<string, TestResult['status']>, more?: Partial<CheckRun>): CheckRun {
  const tests = results && Object.entries(results).map(([name, status]) => ({ id: name, name, status }));
  return { command: 'check', exitCode: 0, timedOut: false, output: '', ms: 1, tests, ...more };
}

const GREEN = run({ a: 'passed', b: 'passed' });
const RED = run({ a: 'passed', b: 'failed' }, { exitCode: 1 });

test.each<[string, CheckRun[], string | undefined]>([
  ['tests and a linter that pass', [run(), GREEN], undefined],
  ['an old failure with a name', [RED], undefined],
  ['an exit code alone', [run()], 'no test was seen to pass in verify'],
  ['only skipped tests', [run({ a: 'skipped' })], 'no test was seen to pass in verify'],
  ['a red linter', [GREEN, run(undefined, { exitCode: 1 })], 'verify failed'],
  ['a suite that cannot load', [GREEN, run({ a: 'not_loaded' }, { exitCode: 1 })], 'verify failed'],
  ['a time-out', [{ ...GREEN, exitCode: null, timedOut: true }], 'timed out'],
  ['an old failure that stops the rest', [{ ...RED, stoppedEarly: true }], 'from running'],
])('judges %s', (_, runs, reason) => {
  expect(objectionToVerify(runs)?.reason).toEqual(reason && expect.stringContaining(reason));
});

test.each<[string, CheckRun, CheckRun, number, number]>([
  ['a test that fails', GREEN, RED, 1, 0],
  ['tests that no longer run', GREEN, run(undefined, { exitCode: 1 }), 0, 2],
  ['no test that failed before', RED, RED, 0, 0],
  ['no test that only has another name', GREEN, run({ a: 'passed', c: 'passed' }), 0, 0],
  ['no exit code alone', GREEN, { ...GREEN, exitCode: 1 }, 0, 0],
])('with the file broken, counts %s', (_, whole, broken, failed, notRun) => {
  expect(testsThatNoticed([whole], [broken])).toEqual({ failed, notRun });
});
