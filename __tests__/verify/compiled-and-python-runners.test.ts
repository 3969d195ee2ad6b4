import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { focusedCommand } from '../../src/verify/run/check-commands.js';
import { CargoOutput } from '../../src/verify/runners/cargo-output.js';
import { parseGoOutput } from '../../src/verify/runners/go-output.js';
import { parsePythonLog } from '../../src/verify/runners/python-hook.js';
import { logsOf } from '../../src/verify/runners/shim.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();

describe('focus', () => {
  const root = folder();
  const PYTEST = { id: 'tests/test_a.py::A::test_x[a b]', name: '', file: 'tests/test_a.py' };
  const UNITTEST = { id: '', name: 'app.tests.A.tests', file: 'app/tests.py' };
  const GO = { id: 'm/a TestX/y', name: 'TestX/y', file: 'a/a_test.go' };
  const UNIT = { id: 'src/lib.rs (m) a::x', name: 'a::x', file: 'src/a.rs' };
  const INTEGRATION = { id: 'tests/my-it.rs (my_it) x', name: 'x', file: 'tests/my-it.rs' };

  test.each<[string, Omit<TestResult, 'status'>, TestResult['status'], string | undefined]>([
    ['pytest -m fast tests --cov', PYTEST, 'passed', 'pytest tests/test_a.py -m fast --cov'],
    ['python3 -m pytest -q', PYTEST, 'failed', 'python3 -m pytest tests/test_a.py::A::test_x -q'],
    ['pytest --unknown tests', PYTEST, 'passed', undefined],
    ['pytest other', PYTEST, 'passed', undefined],
    ['pytest', GO, 'passed', undefined],
    ['./manage.py test app', UNITTEST, 'passed', "./manage.py test app -k 'app.tests.*'"],
    ['python -m unittest -k fast', UNITTEST, 'passed', undefined],
    ['go test -tags db -run Test ./...', GO, 'passed', "go test ./a -run '^(TestX)$' -tags db"],
    ['go test -race ./...', GO, 'failed', 'go test ./a -race'],
    ['go test ./... -args x', GO, 'passed', undefined],
    ['cargo test -p m --all-targets', UNIT, 'passed', 'cargo test -p m --lib --no-fail-fast -- a::x --exact'],
    ['cargo +nightly test', INTEGRATION, 'failed', 'cargo +nightly test --test=my-it --no-fail-fast'],
  ])('%s, for %j that %s', (check, result, status, expected) => {
    const selection = { tests: [{ ...result, status }] };
    expect(focusedCommand(check, { root, directory: '' }, selection)).toBe(expected);
  });
});

describe("Cargo's output", () => {
  const HEADING = '     Running unittests src/lib.rs (target/debug/deps/top-c42bbc6db893feec)\n\n';
  const summary = (passed: number, failed: number): string =>
    `test result: ${failed ? 'FAILED' : 'ok'}. ${passed} passed; ${failed} failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.07s\n`;
  const read = (text: string): CargoOutput => {
    const output = new CargoOutput();
    for (const line of text.split('\n')) output.read(line);
    return output;
  };

  test.each([
    [
      'tests that print into their own lines',
      `running 2 tests\ntest a ... noise\nFAILED\ntest d ... hi\nok\n\nfailures:\n\nfailures:\n    a\n\n${summary(1, 1)}`,
      ['d passed', 'a failed'],
    ],
    [
      'a nested run that fails on purpose',
      `running 2 tests\n${HEADING}running 1 test\ntest inner ... FAILED\n${summary(0, 1)}\nerror: test failed, to rerun pass \`--lib\`\ntest a ... ok\ntest b ... ok\n${summary(2, 0)}`,
      ['a passed', 'b passed'],
    ],
  ])('with %s', (_, text, expected) => {
    const { binaries, stoppedEarly } = read(HEADING + text);
    expect(binaries.flatMap(({ tests }) => tests.map(({ name, status }) => `${name} ${status}`))).toEqual(expected);
    expect(stoppedEarly).toBe(false);
  });

  test('is not believed when it is cut short', () => {
    expect(read(`${HEADING}running 2 tests\ntest a ... ok\n`).isWhole).toBe(false);
  });
});

test('a Go test that fails once under -count has failed', () => {
  const text =
    '=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestA\n--- PASS: TestA (0.00s)\nFAIL\nFAIL\tm\t0.003s\n';
  expect(parseGoOutput(text, () => true)).toMatchObject([{ path: 'm', tests: [{ name: 'TestA', status: 'failed' }] }]);
});

test('a Python process that ends between tests is unfinished', () => {
  expect(parsePythonLog('{"id":"a","name":"a","status":"passed"}\n{"id":', 'pytest')).toMatchObject({
    tests: [{ status: 'passed' }, { id: 'pytest', status: 'unfinished' }],
    stoppedEarly: true,
  });
});

test('arbitrary text names no test', () => {
  const namesNothing = (lines: string[]): void => {
    expect(parseGoOutput(lines.join('\n'), () => true)).toEqual([]);
    expect(parsePythonLog(lines.join('\n'), 'pytest').tests).toEqual([]);
  };
  fc.assert(fc.property(fc.array(fc.oneof(fc.string(), fc.json())), namesNothing), { seed: 1 });
});

test.each([
  ['a link', (file: string): void => fs.symlinkSync('0.log', file)],
  ['a pipe', (file: string): void => void execFileSync('mkfifo', [file])],
])('no log is believed if one is %s', (_, make) => {
  const outside = folder({ '0.log': 'text' });
  expect(logsOf({ outside, inside: outside, env: {} })).toEqual(['text']);
  make(path.join(outside, '1.log'));
  expect(logsOf({ outside, inside: outside, env: {} })).toEqual([]);
});
