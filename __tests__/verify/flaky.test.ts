import { expect, test } from '@jest/globals';
import { filesWithWorkarounds } from '../../src/verify/change/workarounds.js';
import { runsNeeded } from '../../src/verify/verdict/flaky.js';

test.each([
  [7, 20, 20],
  [2, 20, 29],
  [1, 100, 299],
  [0, 40, 20],
  [20, 20, 20],
])('%d failures in %d runs ask for %d runs with the change', (failures, runs, needed) => {
  expect(runsNeeded({ failures, runs })).toBe(needed);
});

test.each([
  ['a.test.js', 'check();', 'await sleep(50);\ncheck();', true],
  ['a.test.js', 'await sleep(5);', 'await sleep(50);', true],
  ['a.test.js', 'check();', 'for (const _ of [1, 2]) check();', true],
  ['a.test.js', "test('a', () => {});", "test.skip('a', () => {});", true],
  ['test_a.py', 'def test_a(): pass', '@pytest.mark.flaky(3)\ndef test_a(): pass', true],
  ['pytest.ini', '[pytest]', '[pytest]\naddopts = --reruns 3', true],
  ['a.test.js', 'await sleep(5);\ncheck();', '// No retry is needed.\nawait ready;\ncheck();', false],
  ['a.js', 'all();', 'for (const one of all) await one;', false],
])('a workaround in %s: %j → %j', (path, oldText, newText, isOne) => {
  expect(filesWithWorkarounds([{ path, oldText, newText }])).toEqual(isOne ? [path] : []);
});
