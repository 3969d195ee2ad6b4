import { expect, test } from '@jest/globals';
import { partsOf } from '../../../src/verify/run/check-steps.js';
import { makeStoppedEarly } from '../../../src/verify/run/make.js';
import { scratchFolders } from '../../support/scratch.js';

const folder = scratchFolders();

test.each([
  ['make test', 'test: build\n\tcd a && pytest \\\n\t  -q\nlint:\n\truff\n', false],
  ['make', 'test:\n\tpytest\n', false],
  ['make check', 'test:\n\tpytest\ncheck: lint test\n', false],
  ['make test', 'test:\n\tpytest\n\n\truff\n', true],
  ['make test', 'test:\n\tpytest && ruff\n', true],
  ['make check', 'test:\n\tpytest\ncheck: test lint\n', true],
  ['make test lint', 'test:\n\tpytest\nlint:\n\truff\n', true],
])('`%s` with %j, failing on line 2, stopped early: %s', (check, Makefile, expected) => {
  const root = folder({ Makefile });
  const [step] = partsOf(check, { root, directory: '' }) ?? [];
  expect(makeStoppedEarly(root, step, 'make: *** [Makefile:2: test] Error 1\n')).toBe(expected);
});
