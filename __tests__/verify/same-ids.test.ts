import { expect, test } from '@jest/globals';
import type { TestResult } from '../../src/verify/test-results.js';
import { withIdsOf } from '../../src/verify/verdict/same-ids.js';
import { exit } from '../support/evidence.js';
import { result, runOf } from '../support/verdict.js';

type Tests = (string | TestResult)[];
const CHANGED = ['a.js', 'b.js'];
const idsOf = (other: Tests, run: Tests) =>
  withIdsOf(runOf(...other), runOf(...run), CHANGED).tests?.map(({ id }) => id);

// prettier-ignore
const SAME: [string, string[], string[]][] = [
  ['a time', ['a.js: at 2030-01-02T03:04:05.678Z'], ['a.js: at 2031-11-12T13:14:15.000Z']],
  ['a random value', ['a.js: user 3fa85f64-5717'], ['a.js: user cb0e12ad-ab2c']],
  ['a value of six characters', ['a.js: port 123456'], ['a.js: port 654321']],
  ['values of different lengths', ['a.js: in tmp-ab1cd'], ['a.js: in tmp-XYZ22q']],
  ['a value, where no file is named', ['seed 123456'], ['seed 654321']],
  ['values, in their order', ['a.js: n 111111', 'a.js: n 222222'], ['a.js: n 444444', 'a.js: n 333333']],
  ['the file that was moved', ['a.js: adds', 'a.js: halves'], ['b.js: adds', 'b.js: halves']],
  ['the file that was moved, which is in the name', ['a.js: a.js::adds'], ['b.js: b.js::adds']],
  ['anything, in a file that the change leaves alone', ['c.js: as alice'], ['c.js: as bob']],
];
test.each(SAME)('a test is the same but for %s', (_, other, run) => {
  expect(idsOf(other, run)).toEqual(other);
});

// prettier-ignore
test.each<[string, Tests, string[]]>([
  ['the number of a row', ['a.js: row 12345'], ['a.js: row 54321']],
  ['a long word', ['a.js: parses'], ['a.js: prints']],
  ['the word before a value', ['a.js: get-123456'], ['a.js: put-654321']],
  ['the word after a value', ['a.js: 123456-get'], ['a.js: 654321-put']],
  ['having a value at all', ['a.js: n '], ['a.js: n 123456']],
  ['a value and the file', ['c.js: n 111111'], ['d.js: n 222222']],
  ['a value, where there are more of them', ['a.js: n 111111'], ['a.js: n 222222', 'a.js: n 333333']],
  ['a value, where there are fewer', ['a.js: n 111111', 'a.js: n 222222'], ['a.js: n 333333']],
  ['a file that the change leaves alone', ['c.js: adds'], ['a.js: adds']],
  ['the name, where no file is named', ['adds'], ['halves']],
  ['being a whole script', [result('c.js: c.js', { isWholeFile: true })], ['c.js: adds']],
  ['being the rest of a file', [result('c.js: c.js', { endedEarly: true })], ['c.js: adds']],
  ['being a file that did not load', [result('c.js: c.js', { status: 'not_loaded' })], ['c.js: adds']],
])('a test is another if it differs in %s', (_, other, run) => {
  expect(idsOf(other, run)).toEqual(run);
});

test('the closest likeness pairs first, and a test is paired once', () => {
  const other = ['c.js: as alice', 'c.js: n 111111'];
  expect(idsOf(other, ['c.js: n 222222', 'c.js: as bob'])).toEqual(other.toReversed());
});

test('a test that both runs have keeps its id, wherever it stands', () => {
  const other = ['a.js: n 111111', 'a.js: n 222222'];
  expect(idsOf(other, ['a.js: n 333333', 'a.js: n 111111'])).toEqual(other.toReversed());
});

test('only the id is taken over', () => {
  const failed = result('c.js: as bob', { status: 'failed' });
  expect(withIdsOf(runOf('c.js: as alice'), runOf(failed), [])).toEqual(runOf({ ...failed, id: 'c.js: as alice' }));
});

test('a run is left as it is unless both have names', () => {
  expect(withIdsOf(exit(0), runOf('adds'), [])).toEqual(runOf('adds'));
  expect(withIdsOf(runOf('adds'), exit(0), [])).toEqual(exit(0));
});
