import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { matchesWildcard } from '../../src/text/wildcard.js';

test('agrees with the regular expression that the pattern stands for', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '.', '*', '\n'), maxLength: 6 });
  const property = fc.property(text, text, (pattern, subject) => {
    const expression = new RegExp(`^${pattern.replaceAll('.', '\\.').replaceAll('*', '[^]*')}$`);
    expect(matchesWildcard(pattern, subject)).toBe(expression.test(subject));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
