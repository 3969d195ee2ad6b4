import { expect, test } from '@jest/globals';
import type { Evidence } from '../../src/verify/evidence.js';
import { caveatsOf, type Caveat } from '../../src/verify/verdict/tick.js';
import { evidenceOf, exit, named, type Check } from '../support/evidence.js';

const PASSING: Check = { role: 'test', head: named({ old: 'passed' }) };
const SKIPPING: Check = { head: named({ old: 'skipped' }) };
const DETECTED: Check = { role: 'test', head: exit(0) };
const ASKED_FOR: Check = { head: exit(0) };
const LINT: Check = { role: 'lint', head: exit(0) };

// prettier-ignore
test.each<[string, Check[], { hasProof?: boolean; commandFiles?: string[] }, Caveat[]]>([
  ['a test passed', [LINT, PASSING], {}, []],
  ['a test passed under an altered command', [PASSING], { commandFiles: ['Makefile'] }, []],
  ['a test passed the second time', [{ head: named({ old: 'failed' }), retry: PASSING.head }], {}, []],
  ['`verify` names the command', [LINT, ASKED_FOR], {}, []],
  ['`verify` names a command that the change alters', [ASKED_FOR], { commandFiles: ['Makefile'] }, ['exit_code']],
  ['`verify` names a command that skips every test', [LINT, SKIPPING], {}, ['none_passed']],
  ['a detected command exits with 0', [LINT, DETECTED], {}, ['exit_code']],
  ['it does so the second time', [{ ...DETECTED, head: exit(1), retry: exit(0) }], {}, ['exit_code']],
  ['it failed without the change', [DETECTED], { hasProof: true }, []],
  ['it failed without the change, which alters it', [DETECTED], { hasProof: true, commandFiles: ['Makefile'] }, ['exit_code']],
  ['only a linter ran', [LINT], {}, ['no_tests']],
])('were tests seen to pass, if %s?', (_, checks, { hasProof = false, commandFiles = [] }, expected) => {
  expect(caveatsOf(evidenceOf(checks, { commandFiles }), hasProof, false)).toEqual(expected);
});

const LIST = { count: 1, tests: [{ name: 'old' }] };
const ignored = (passedOnBase: boolean) => ({
  source: 'ci.yml',
  command: 'make',
  outcome: 'ignored' as const,
  passedOnBase,
});

test.each<[string, Partial<Evidence>, Caveat[]]>([
  ['the same tests as on the base', { comparison: {} }, []],
  ['a changed expectation', { comparison: { changed: LIST } }, ['changed']],
  ['a removed test', { comparison: { removed: LIST } }, ['removed']],
  ['a new test that did not run', { comparison: { unseen: LIST } }, ['unseen']],
  ['an ignored step that fails on the base too', { steps: [ignored(false)] }, []],
  ['an ignored step that the change breaks', { steps: [ignored(false), ignored(true)] }, ['red_check']],
])('passing tests, and %s', (_, more, expected) => {
  expect(caveatsOf(evidenceOf(PASSING, {}, more), false, false)).toEqual(expected);
});

test('the gravest caveat comes first', () => {
  const evidence = evidenceOf(LINT, {}, { comparison: { unseen: LIST, removed: LIST, changed: LIST } });
  expect(caveatsOf(evidence, false, true)).toEqual(['changed', 'removed', 'unseen', 'no_tests', 'red_check']);
});
