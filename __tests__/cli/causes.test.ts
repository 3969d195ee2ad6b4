import { expect, test } from '@jest/globals';
import { causeOfInstall, causesOfCheck } from '../../src/cli/causes.js';
import type { CheckRun } from '../../src/verify/evidence.js';

const MACHINE = { hasProgram: (name: string): boolean => name === 'hidden' };
const failed = (more: Partial<CheckRun>): CheckRun => ({
  command: 'check',
  exitCode: 1,
  timedOut: false,
  ms: 1,
  output: '',
  ...more,
});
const failing = (message: string): CheckRun['tests'] => [
  { id: 'a', name: 'adds', file: 'sum.test.js', status: 'failed', message },
  { id: 'b', name: 'subtracts', status: 'passed' },
];

test.each<[Partial<CheckRun>, RegExp]>([
  [{ output: 'bash: line 1: bundle: command not found' }, /^Ruby is not installed/],
  [{ output: "/usr/bin/env: 'node': No such file or directory" }, /^Node.js is not installed/],
  [{ output: 'make: go: No such file or directory' }, /^Go is not installed/],
  [{ output: 'sh: 1: hidden: not found' }, /`visible_paths`/],
  [{ output: 'sh: 1: mocha: not found', problem: 'not_started' }, /there is no `mocha`.*`setup`/],
  [{ problem: 'not_loaded' }, /compiled or imported/],
  [{ timedOut: true, exitCode: null }, /verify_timeout_minutes/],
  [{ tests: failing('1 is not 2') }, /^1 test of 2 failed:\n- adds \(sum.test.js\)$/],
  [{ output: 'Something else' }, /^$/],
])('the cause of a check that ends with %j', (run, cause) => {
  expect(causesOfCheck(failed(run), MACHINE).join('\n')).toMatch(cause);
});

test.each([
  ['sh: 1: mocha: not found', /^The install failed/],
  ['sh: 1: cargo: not found', /^Rust is not installed/],
])('after a failed install, %s', (output, cause) => {
  const run = failed({ output, problem: 'not_started' });
  expect(causesOfCheck(run, { ...MACHINE, hasFailedInstall: true }).join()).toMatch(cause);
});

test.each([
  ['bash: line 1: composer: command not found', /^Composer is not installed/],
  ['bash: line 1: fetch-all: command not found', /^There is no `fetch-all`/],
  ['fatal: unable to access: Could not resolve host: example.com', /^This machine cannot reach example.com\. /],
  ['npm error code ERESOLVE', /^The install itself failed/],
])('the cause of an install that prints %s', (output, cause) => {
  expect(causeOfInstall(output, MACHINE)).toMatch(cause);
});
