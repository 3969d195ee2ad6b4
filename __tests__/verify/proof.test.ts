import { describe, expect, test } from '@jest/globals';
import { isFixedIn, judgeProof } from '../../src/verify/verdict/finding-proof.js';
import { reproductionOf } from '../../src/verify/verdict/reproduction.js';
import { evidenceOf, exit, named, WITH_TESTS } from '../support/evidence.js';

const [RED, GREEN, SKIPPED] = [named({ new: 'failed' }), named({ new: 'passed' }), named({ new: 'skipped' })];
const MISSING = exit(127, { problem: 'not_started' });

describe('a proof', () => {
  test.each([
    ['passes', GREEN, GREEN, GREEN, { kind: 'passed' }],
    ['hangs', exit(null), exit(null), GREEN, { kind: 'timed_out' }],
    ['fails only once', RED, GREEN, GREEN, { kind: 'unsteady' }],
    ['fails another test each time', RED, named({ other: 'failed' }), GREEN, { kind: 'unsteady' }],
    ['cannot start', MISSING, MISSING, MISSING, { kind: 'not_run' }],
    ['shows a regression', RED, RED, GREEN, { kind: 'failed', onBase: 'passes' }],
    ['shows an old fault', RED, RED, RED, { kind: 'failed', onBase: 'fails' }],
    ['is skipped on the base', RED, RED, SKIPPED, { kind: 'failed', onBase: 'unknown' }],
  ])('that %s', (_, head, again, base, expected) => {
    expect(judgeProof(head, again, base)).toMatchObject(expected);
  });

  test.each([
    ['passes', GREEN, true],
    ['is skipped', SKIPPED, false],
    ['is gone', named({ other: 'passed' }), false],
    ['passes, and another now fails', named({ new: 'passed', other: 'failed' }), false],
  ])('with a suggestion, %s', (_, run, expected) => {
    expect(isFixedIn(run, RED, [{ id: 'new', name: 'new' }])).toBe(expected);
  });
});

describe('a reproduction', () => {
  const before = named({ old: 'passed' });
  const onlyTests = { ...WITH_TESTS, changesSource: false };

  test.each([
    ['whose test fails', { head: named({ old: 'passed', new: 'failed' }), base: before }, { isReproduced: true }],
    ['whose test passes', { head: named({ old: 'passed', new: 'passed' }) }, { why: 'passes' }],
    ['whose test is not collected', { head: before }, { why: 'not_run' }],
    [
      'beside an old failure',
      { head: named({ old: 'failed', new: 'passed' }), base: named({ old: 'failed' }) },
      { why: 'passes' },
    ],
    ['in a suite that fails anyway, with no names', { head: exit(1), base: exit(1) }, { isReproduced: false }],
  ])('%s', (_, check, expected) => {
    expect(reproductionOf(evidenceOf(check, onlyTests))).toMatchObject(expected);
  });

  test('that changes the source shows nothing', () => {
    const evidence = evidenceOf({ head: RED, base: before }, { ...WITH_TESTS, changesSource: true });
    expect(reproductionOf(evidence).isReproduced).toBe(false);
  });
});
