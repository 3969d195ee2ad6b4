import { expect, test } from '@jest/globals';
import { newFindings } from '../../src/verify/verdict/lint-findings.js';
import { trimmed } from '../../src/verify/verdict/trim.js';
import { verdictOf } from '../../src/verify/verdict/verdict.js';
import { evidenceOf, exit, type Check } from '../support/evidence.js';

const UNUSED = 'a.py:3:1: F401 `os` imported but unused';

// prettier-ignore
test.each([
  ['a finding that moved down', [UNUSED.replace('3', '14'), 'Found 1 error.'], [UNUSED, 'Found 1 error.'], []],
  ['one fewer', [UNUSED, 'Found 1 error.'], [UNUSED, UNUSED, 'Found 2 errors.'], []],
  ['the same mistake once more', [UNUSED, UNUSED], [UNUSED], [UNUSED]],
  ['one fixed and another made', ['b.py:1:1: E501 too long', 'Found 1 error.'], [UNUSED, 'Found 1 error.'], ['b.py:1:1: E501 too long']],
  ['nothing but a total', ['✖ 3 problems (3 errors, 0 warnings)'], ['✖ 2 problems (2 errors, 0 warnings)'], ['✖ 3 problems (3 errors, 0 warnings)']],
  ['more files looked at', ['Checked 41 files in 9ms', UNUSED], ['Checked 40 files in 1.2s', UNUSED], []],
  ['other source around a finding', [UNUSED, '4 | import sys', '  | ^^^'], [UNUSED, '4 | import re'], []],
  ['a log in another order', ['level=info msg="stages: a, b"'], ['level=info msg="stages: b, a"'], []],
  ['a finding in a log', ['[INFO] A.java:3:1: Unused import'], [], ['[INFO] A.java:3:1: Unused import']],
  ['more hidden findings', ['level=info msg="2/52 issues hidden"'], ['level=info msg="1/51 issues hidden"'], ['level=info msg="2/52 issues hidden"']],
  ['another file to format', ['[warn] a.js', '[warn] b.js'], ['[warn] a.js'], ['[warn] b.js']],
])('%s', (_, head, base, expected) => {
  expect(newFindings(head, base)).toEqual(expected);
});

const red = (...lines: string[]) => exit(1, { lines });
const missing = exit(127, { problem: 'not_started', lines: ['ruff: not found'] });

// prettier-ignore
test.each<[string, Check, string, string[]]>([
  ['nothing new', { role: 'lint', head: red(UNUSED), base: red(UNUSED) }, 'passed', ['nothing_new']],
  ['cannot start', { role: 'types', head: missing, base: missing }, 'passed', ['not_started']],
  ['something new', { role: 'lint', head: red(UNUSED, 'b.py:1:1: E501'), base: red(UNUSED) }, 'failed', []],
  ['green on the base', { role: 'format', head: red('b.py'), base: exit(0) }, 'failed', []],
  ['too much output to compare', { role: 'lint', head: exit(1), base: red(UNUSED) }, 'failed', []],
  ['named in `verify`', { head: red(UNUSED), base: red(UNUSED) }, 'failed', []],
])('a linter beside passing tests: %s', (_, lint, verification, excuses) => {
  const whole = evidenceOf([lint, { head: exit(0) }]);
  for (const evidence of [whole, trimmed(whole)]) {
    const verdict = verdictOf({ evidence, withheld: [] });
    expect([verdict.verification, verdict.excused.map(({ why }) => why)]).toEqual([verification, excuses]);
  }
});

test('a repair that leaves the linter as red as it was is not ready', () => {
  const lint: Check = { role: 'lint', head: red(UNUSED), base: red(UNUSED), start: red(UNUSED) };
  const evidence = evidenceOf([lint, { head: exit(0), start: exit(0) }], {}, { repair: {} });
  expect(verdictOf({ evidence, withheld: [] })).toMatchObject({ fixesNothing: true, isReady: false });
});
