import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { bisect, type Probe } from '../../../src/verify/run/bisect.js';

const commitsOf = (length: number): string[] => Array.from({ length }, (_, index) => String(index));
const brokenAt =
  (first: number, untestable: number[] = []): Probe =>
  (commit) =>
    Promise.resolve(untestable.includes(Number(commit)) ? 'unknown' : Number(commit) < first ? 'good' : 'bad');

test('names the commit that broke it, or a range that holds it, whatever cannot be tested', () =>
  fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 29 }),
      fc.array(fc.integer({ min: 1, max: 28 })),
      async (first, untestable) => {
        const found = await bisect(commitsOf(30), brokenAt(first, untestable), () => false);
        if (found.kind === 'between')
          expect([Number(found.good) < first, Number(found.bad) >= first]).toEqual([true, true]);
        else expect(found).toEqual({ kind: 'found', commit: String(first) });
        expect(found.kind === 'between').toBe(untestable.includes(first) || untestable.includes(first - 1));
      },
    ),
    { seed: 23 },
  ));

test('gives the range when its time is up', async () => {
  expect(await bisect(commitsOf(9), brokenAt(3), () => true)).toEqual({ kind: 'between', good: '0', bad: '8' });
});

test('blames no commit for a failure that comes and goes', async () => {
  let calls = 0;
  const probe: Probe = () => Promise.resolve(++calls === 1 ? 'bad' : 'good');
  expect(await bisect(commitsOf(3), probe, () => false)).toEqual({ kind: 'unsteady' });
});
