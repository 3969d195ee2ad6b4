import { expect, test } from '@jest/globals';
import { failsAlike, hasTitle, isFixedTitle } from '../../src/verify/verdict/same-test.js';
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
  ['adds 1 to the total', '${a} to the total', true],
  ['adds 1 to the total', 'sums #{first} to the total', true],
  ['adds 1 to the total', '$row.first to the total', true],
  ['adds 1', '%s adds %d', true],
  ['halves 1 and 2', 'doubles %d and %d', false],
  ['adds', '%s', false],
  ['adds', '', false],
  ['adds', '%s %s', false],
  ['readds up', 'adds%s', true],
  ['sum() adds', 'sum()', true],
  ['recounts > counts', 'counts', true],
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

test.each([
  ['adds two numbers', true],
  ['test_parse', true],
  ['TestParse', true],
  ['row.title', false],
  ['latest', false],
  ['adds %d and %d', false],
  ['test ${name}', false],
  ['prefix + name', false],
  ['titleOf(a, b)', false],
  ['name +suffix', false],
])('the title %j is shown as it is written: %s', (title, expected) => {
  expect(isFixedTitle(title)).toBe(expected);
});

const LONG = `Error: ${'x'.repeat(300)}`;
const unloaded = (message?: string): Partial<TestResult> => ({ status: 'not_loaded', message });
const script = (message: string): Partial<TestResult> => ({ isWholeFile: true, message });

// prettier-ignore
test.each<[string, Partial<TestResult>, Partial<TestResult>, boolean]>([
  ['a test with another message', { message: 'Error: a' }, { message: 'Error: b' }, true],
  ['a test that now crashes', {}, { status: 'unfinished' }, false],
  ['a script with the same message', script('1 !== 2'), script('1 !== 2'), true],
  ['a script with another', script('1 !== 2'), script('3 !== 4'), false],
  ['a file that gave no message', unloaded(), unloaded('Error: a'), true],
  ['a file that now gives none', unloaded('Error: a'), unloaded(), true],
  ['a file whose error is indented', unloaded('Error: a'), unloaded('  Error: a'), true],
  ['a file whose error ends otherwise, far on', unloaded(`${LONG}a`), unloaded(`${LONG}b`), true],
  ['a file whose long line has an error far on', unloaded('a'), unloaded(`${'x'.repeat(300)} Error: b`), true],
  ['a file that now has an error', unloaded('no tests'), unloaded('Error: a'), false],
  ['a file with another exception', unloaded('IOException in a: b'), unloaded('IOException in a: c'), false],
  ["a file with another compiler's error", unloaded('error[E0425]: a'), unloaded('error[E0425]: b'), false],
])('%s fails alike, or does not', (_, before, after, expected) => {
  const result = (more: Partial<TestResult>): TestResult => ({ id: 'a', name: 'a', status: 'failed', ...more });
  expect(failsAlike(result(before), result(after))).toBe(expected);
});
