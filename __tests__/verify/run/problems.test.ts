import { expect, test } from '@jest/globals';
import { problemOf } from '../../../src/verify/run/problems.js';

const problemIn = (output: string, command = './check', exitCode = 1) => problemOf({ command, exitCode, output });

test.each([
  'sh: 1: jest: not found',
  './check: line 3: pytest: command not found',
  'npm error Missing script: "test"',
  "make: *** No rule to make target 'test'.  Stop.",
  "Error: Cannot find module 'left-pad'",
  "Error [ERR_MODULE_NOT_FOUND]: Cannot find package 'chai' imported from /w/a.js",
  '/usr/bin/python3: No module named pytest',
  'go: example.com/a@v1.0.0: Get "https://example.com/a": dial tcp: lookup example.com: no such host',
])('did not start: %s', (output) => expect(problemIn(output)).toBe('not_started'));

test.each([
  "Error: Cannot find module '../../src/new.js'",
  "SyntaxError: The requested module './a.js' does not provide an export named 'b'",
  "ImportError: cannot import name 'b' from 'a'",
  "src/a.ts(1,10): error TS2305: Module has no exported member 'b'.",
  "a.c:3:5: error: implicit declaration of function 'b'",
  "a.c:(.text+0x5): undefined reference to `b'",
  'error[E0425]: cannot find function `b` in this scope',
  './a_test.go:6:2: undefined: B',
  'A.java:3: error: cannot find symbol',
  "a.rb:1:in `require': cannot load such file -- b (LoadError)",
])('did not load: %s', (output) => expect(problemIn(output)).toBe('not_loaded'));

test.each([
  "AssertionError [ERR_ASSERTION]: expected Cannot find module 'a'",
  'AssertionError: the output was\nsh: 1: b: not found\nSyntaxError: x',
  'FAIL: expected "command not found"',
  'SyntaxError: Unexpected end of JSON input',
  '    a_test.go:6: got 1, want 2',
])('is no problem: %s', (output) => expect(problemIn(output)).toBeUndefined());

test('goes by the exit code and the command too', () => {
  expect(problemIn('', './check', 127)).toBe('not_started');
  expect(problemIn('SyntaxError: x', './check', 0)).toBeUndefined();
  expect(problemIn('', 'cd web && npm run build')).toBe('not_loaded');
  expect(problemIn('', 'npm run build && ./check')).toBeUndefined();
});
