import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { isQuotedAt, placesOf } from '../../src/proposal/quote.js';
import { toPost } from '../../src/proposal/review.js';

const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', 'é', '$') });

test('a place gives the whole lines that a suggestion replaces', () => {
  const property = fc.property(text, text, text, (head, middle, tail) => {
    const quote = `<${middle}>`;
    const file = head + quote + tail;
    const lines = placesOf(file, quote).map(({ first, last, before, after }) => {
      expect(before + quote + after).toBe(
        file
          .split('\n')
          .slice(first - 1, last)
          .join('\n'),
      );
      return isQuotedAt(file.replaceAll('\n', '\n\t'), quote, { first, last });
    });
    expect(lines).toEqual([true]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a quote is not at lines that it does not touch', () => {
  expect([1, 2, 3].map((line) => isQuotedAt('a\nb\nc', 'b', { first: line, last: line }))).toEqual([
    false,
    true,
    false,
  ]);
});

test('reproduced findings come first, and only three others follow', () => {
  const proof = { command: 'x', patch: '', tests: [], output: '', onBase: 'passes' as const };
  const findings = [1, 2, 3, 4, 5].map((n) => ({ n, proof: n === 5 ? proof : undefined }));
  expect(toPost(findings).map(({ n }) => n)).toEqual([5, 1, 2, 3]);
});
