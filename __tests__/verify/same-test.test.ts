import { expect, test } from '@jest/globals';
import { failsAlike, hasTitle } from '../../src/verify/verdict/same-test.js';
import type { TestResult } from '../../src/verify/test-results.js';

test.each([
  ['pages > counts', 'counts', true],
  ['counts > the last', 'counts', true],
  ['counts negative numbers', 'counts', false],
  ['recounts', 'counts', false],
  ['adds 1 and 2', 'adds %d and %d', true],
  ['adds one', 'adds ', true],
  ['test_parse.py::test_parse[empty]', 'test_parse', true],
  ['test_parse.py::test_other', 'test_parse', false],
  ['a.py::test_parse_unicode', 'test_parse', false],
  ['a.Case.test_parse_0_empty', 'test_parse', true],
  ['TestParse/empty', 'TestParse', true],
  ['TestParseAll', 'TestParse', false],
])('%j has the title %j: %s', (name, title, expected) => {
  expect(hasTitle(name, title)).toBe(expected);
});

test.each([
  ["Error: Cannot find module 'absent'\nat a.js", "Error: Cannot find module 'absent'\nat b.js", true],
  ["Error: Cannot find module 'absent'", "SyntaxError: Unexpected token ';'", false],
  ['./a.go:3:1: undefined: X', './a.go:14:1: undefined: X', true],
  ['./a.go:3:1: undefined: X', './a.go:3:1: undefined: X\n./a.go:9:1: undefined: Y', false],
])('a file that did not load with %j, and now with %j, fails alike: %s', (before, after, expected) => {
  const result = (message: string): TestResult => ({ id: 'a', name: 'a', status: 'not_loaded', message });
  expect(failsAlike(result(before), result(after))).toBe(expected);
});
