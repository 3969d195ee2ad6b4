import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import picomatch from 'picomatch';
import { boundedTest } from '../../src/text/bounded-regexp.js';
import { globMatcher } from '../../src/text/glob.js';

const joined = (pieces: string, maxLength: number): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...pieces.split(' ')), { minLength: 1, maxLength }).map((parts) => parts.join(''));

test('matches what picomatch does, with either engine', () => {
  const globs = joined('a b . / * ** **/ ? {a,b} {,a/} [ab] [^a] @(a|b) +(a|ab) !(a) ?(b) \\* [[:alpha:]] ! { ( +', 5);
  const paths = fc.array(joined('a A b . / *', 6), { minLength: 20, maxLength: 20 });
  const options = fc.record({ dot: fc.boolean(), nocase: fc.boolean(), nonegate: fc.boolean() });
  const agrees = fc.property(globs, paths, options, (glob, files, chosen) => {
    const pattern = picomatch.makeRe(glob, chosen);
    expect(files.filter(globMatcher(glob, chosen))).toEqual(files.filter((file) => picomatch(glob, chosen)(file)));
    if (pattern.source.startsWith('^'))
      expect(files.filter(boundedTest(pattern))).toEqual(files.filter((file) => pattern.test(file)));
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test.each([
  [`${'*a'.repeat(20)}*b`, 'a'.repeat(200)],
  [`${'**/a/'.repeat(20)}b`, `${'a/'.repeat(200)}c`],
  [`${'{a,a}'.repeat(50)}b`, 'a'.repeat(51)],
  ['(a+)+b', 'a'.repeat(200)],
  ['!(*a*a*a*a*a*a*a*b)c', 'a'.repeat(200)],
])('%s does not backtrack', (glob, file) => {
  expect(globMatcher(glob, { dot: true })(file)).toBe(false);
});

test('a glob with many stars still matches', () => {
  expect(globMatcher(`${'*a'.repeat(20)}*b`)(`${'a'.repeat(200)}b`)).toBe(true);
});
