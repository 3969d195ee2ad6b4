import { expect, test } from '@jest/globals';
import { addsNothingTo, failureLines } from '../../src/task/base-failures.js';

const step = (lines: string[], name = 'npm test'): string[] => [
  `##[group]Run ${name}`,
  '##[endgroup]',
  ...lines,
  '##[error]Process completed with exit code 1.',
];

test.each<[string, string[], string[], boolean]>([
  ['the same test, further down', step(['not ok 1 - a (3ms)']), step(['ok 1 - b', 'not ok 2 - a (9ms)']), true],
  ['fewer tests', step(['not ok 1 - a', 'not ok 2 - b']), step(['not ok 1 - a']), true],
  ['one more test', step(['not ok 1 - a']), step(['not ok 1 - a', 'not ok 2 - b']), false],
  ['a test with another number in its name', step(['FAILED t.py::test_1']), step(['FAILED t.py::test_2']), false],
  ['a finding that has moved', step(['a.c:3: error: unused']), step(['a.c:9: error: unused']), true],
  ['that finding twice', step(['a.c:3: error: unused']), step(['a.c:3: error: unused', 'a.c:9: error: unused']), false],
  ['another step', step(['Error: no'], 'npm ci'), step(['Error: no']), false],
  [
    'other findings above the same error',
    step(['a.py F401', 'make: *** [lint] Error 1']),
    step(['b.py E501', 'make: *** [lint] Error 1']),
    false,
  ],
  ['words of no known kind, alike', step(['it is off']), step(['it is off']), true],
  ['words of no known kind, unlike', step(['it is off']), step(['it is gone']), false],
])('%s is a failure of the base: %s', async (_, base, head, expected) => {
  expect(addsNothingTo((await failureLines(base)) ?? [], (await failureLines(head)) ?? ['none'])).toBe(expected);
});
