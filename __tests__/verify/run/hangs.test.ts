import { expect, test } from '@jest/globals';
import type { CheckRun } from '../../../src/verify/evidence.js';
import { silenceLimitAfter } from '../../../src/verify/run/hangs.js';

const counts = { passed: 3, failed: 0, skipped: 0 };
const suite: CheckRun = { command: 'npm test', exitCode: 0, timedOut: false, output: '', ms: 5000, counts };

test.each<[string, CheckRun | undefined, number | undefined]>([
  ['a quick suite', suite, 90_000],
  ['a slow one', { ...suite, ms: 100_000 }, 400_000],
  ['one that failed', { ...suite, exitCode: 1 }, undefined],
  ['a step that ran no test', { ...suite, counts: undefined }, undefined],
  ['a step that was not tried', undefined, undefined],
])('the silence that is allowed after %s', (_, tried, limit) => {
  expect(silenceLimitAfter(tried)).toBe(limit);
});
