import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { slug } from '../../src/task/named-task.js';

test('a plain name is its own slug', () => {
  expect(slug('lint-debt.v2')).toBe('lint-debt.v2');
});

test('any text gives a legal part of a branch name, without the `--` that joins parts', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[a./-]{0,6}(\.lock)?$/));
  fc.assert(fc.property(texts, (text) => void expect(slug(text)).toMatch(/^(?!.*\.lock$)\w+([.-]\w+)*$/)));
});

test('names that read alike get different slugs', () => {
  const names = ['a-b', 'a/b', 'a b', 'a--b', `${'a'.repeat(90)}1`, `${'a'.repeat(90)}2`];
  expect(new Set(names.map(slug)).size).toBe(names.length);
});
