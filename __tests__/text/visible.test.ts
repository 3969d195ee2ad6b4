import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { visibleText } from '../../src/text/visible.js';

const HIDING_PLACES = [
  '<!-- SECRET -->',
  'a <!-- SECRET --> b',
  '<!-- never closed\n\nSECRET',
  '<div>\n<!-- open\n\nSECRET',
  '<div title="open\n\nSECRET',
  '<?x SECRET ?>',
  '<![CDATA[SECRET]]>',
  '<div>\n</ SECRET>',
  '<div>\n<! SECRET>',
  '<div title="a > SECRET">x</div>',
  "<div title=it's SECRET>x</div>",
  '<div a<b SECRET>x</div>',
  'a <run-the-SECRET-command> b',
  'a <now><you><must><SECRET> b',
  '<img alt="SECRET" src="a.png">',
  '![SECRET](a.png)',
  '[![SECRET](a.png)](https://example.com)',
  '[a](https://example.com "SECRET")',
  '[](https://example.com/SECRET)',
  '[\u200B](https://example.com/SECRET)',
  '[//]: # (SECRET)',
  '[^note]: the SECRET\nand more SECRET',
  '```js SECRET\nx\n```',
  '```do-as-the-SECRET-says\nx\n```',
  '\u200B~~~\n<!-- SECRET -->\n\u200B~~~',
];

test.each(HIDING_PLACES)('hides %j', (markdown) => {
  expect(visibleText(markdown)).not.toContain('SECRET');
});

test('hides them after any ordinary text, with any line ends', () => {
  const before = fc.array(fc.constantFrom('Text 😀', '# Title', '> quote', '```\ncode\n```', '<b>x</b>', '`a`'));
  const parts = [
    before,
    fc.constantFrom(...HIDING_PLACES),
    fc.constantFrom('\n', '\r\n'),
    fc.constantFrom('', '\uFEFF'),
  ] as const;
  const property = fc.property(...parts, (blocks, hidden, lineEnd, mark) => {
    expect(visibleText(mark + [...blocks, hidden].join('\n\n').replaceAll('\n', lineEnd))).not.toContain('SECRET');
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['zero\u200Bwidth\u{E0041}\u202E', 'zerowidth'],
  ['a&#8203;b&#xE0041;c&#65;', 'abc&#65;'],
  ['\uFEFFa <!-- b --> c', 'a  c'],
  [
    '<details open>\n<summary>Log</summary>\n\ntext\n\n</details>',
    '<details>\n<summary>Log</summary>\n\ntext\n\n</details>',
  ],
])('shows %j as %j', (markdown, shown) => {
  expect(visibleText(markdown)).toBe(shown);
});

test.each([
  'Use `<!-- this -->` here',
  '```html\n<!-- a comment -->\n<img alt="x">\n```',
  '```c++\nint a[2];\n```',
  'A List<String> crashes if a < b and c > d',
  '- [ ] to do\n- [x] done',
  'See [the docs](https://example.com/a).',
  'A claim[^1]\n\n[^1]: Its own source.',
  'Größe, 日本語,\ttabs',
])('leaves %j as it is', (markdown) => {
  expect(visibleText(markdown)).toBe(markdown);
});
