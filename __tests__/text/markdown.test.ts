import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { bullets, code, codeList, fenced, table } from '../../src/text/markdown.js';
import { spansOf } from '../../src/text/markdown-tree.js';

test.each([
  ['code', fenced],
  ['inlineCode', code],
] as const)('nothing breaks out of %s', (type, wrap) => {
  const text = fc.string({ unit: fc.constantFrom('`', '```', '~~~', '\n', '\r', ' ', '\\', 'a') });
  const property = fc.property(text, (content) => {
    const markdown = wrap(content);
    expect(spansOf(markdown, [type]).map(({ start, end }) => [start, end])).toEqual([[0, markdown.length]]);
  });
  fc.assert(property, { seed: 1 });
});

test('a bar stays inside its cell', () => {
  expect(table(['Check'], [['a | b']])).toBe('| Check |\n| --- |\n| a \\| b |');
});

test('long lists say how much is missing', () => {
  expect(codeList(['a', 'b', 'c'], 2)).toBe('`a`, `b` and 1 more');
  expect(bullets(['a', 'b', 'c'], 1)).toBe('- a\n- … and 2 more');
});
