import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { defuseInline, defusePlain, quoted, withoutClosingKeywords } from '../../src/text/defuse.js';
import { rewrite, spansOf } from '../../src/text/markdown-tree.js';

const asRead = (text: string): string => text.replaceAll('\u200B', '');
const PIECES = ['@user', '&#64;user', 'fixes #1', '![a](b)', '![a]', '[a]: b', '<img src=x>', '<!--', '/agent fix'];
const GLUE = ['`', '``', '```', '~~~', '\\', '\n', '\n\n', '\r', '    ', ' ', '> ', '- ', '|', '!', '[', ']', '\u200B'];
const hostile = fc.string({ unit: fc.constantFrom(...PIECES, ...GLUE), maxLength: 14 });

test.each([
  ['quoted', (text: string): string => quoted(text, 1000)],
  ['defuseInline', (text: string): string => `Note: ${defuseInline(text)}`],
])('%s leaves nothing live outside code', (_name, defuse) => {
  const property = fc.property(hostile, (text) => {
    const safe = defuse(text);
    const prose = rewrite(safe, spansOf(safe, ['code', 'inlineCode']), () => ' code ');
    expect(spansOf(safe, ['html', 'image', 'imageReference'])).toEqual([]);
    expect(prose).not.toMatch(/(?<![a-z\d])@user|&#64;|^[> ]*\/agent/m);
    expect(safe).not.toMatch(/\bfixes #1/);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

describe('quoted', () => {
  test.each([
    '**Bold**, _italic_ and a [link](https://example.com).',
    'Write to someone@example.com if a < b.',
    'Use `@Override` on `List<T>`, as `https://example.com` and `@see` say.',
    '```ts\n@Component()\nclass A<T> {}\n/usr/bin\n```',
  ])('leaves %j as it is', (text) => {
    expect(quoted(text, 1000)).toBe(text.replace(/^/gm, '> '));
  });

  test.each([
    ['a table', '| a | b |\n|-|-|\n| `x | @user` |'],
    ['a bare address', 'https://example.com/`a @user `'],
  ])('does not trust backticks that %s takes apart', (_name, text) => {
    expect(quoted(text, 1000)).not.toContain('@user');
  });

  test.each([
    '| a |\n|-|\n| `List<T>` |\n\nRun `npm i @acme/maths`.',
    '| a | b |\n|-|-|\n| `@see` | `A<B \\| C>` |',
    'Run `cat - | grep @a`.',
    'See https://example.com/`a`\n\nUse `@Override`.',
  ])('puts nothing into the code of %j', (text) => {
    expect(quoted(text, 1000)).not.toContain('\u200B');
  });

  test.each([
    '| a | b |\n|-|-|\n| `x | y` z `@user` |',
    '| a |\n|-|\n| `x |\n| @user` |',
    'text\n    a | b\n-|-\n`x | @user`',
  ])('breaks the mention that a table may uncover in %j', (text) => {
    expect(quoted(text, 1000)).not.toContain('@user');
  });

  test('keeps code in a table readable', () => {
    expect(asRead(quoted('| a |\n|-|\n| `List<T>` |', 1000))).toContain('`List<T>`');
  });

  test('ends an unclosed fence with the quote', () => {
    const page = `${quoted('```\nopen', 1000)}\n\n# Checks`;
    expect(spansOf(page, ['heading'])).toHaveLength(1);
  });
});

test.each([
  ['Closes #7', 'Closes issue #7'],
  ['FIXED: acme/app#7', 'FIXED issue: acme/app#7'],
  ['**resolves** GH-7', '**resolves issue** GH-7'],
  ['fix https://example.com/a/b/issues/7', 'fix issue https://example.com/a/b/issues/7'],
  ['the prefix #7', 'the prefix #7'],
  ['see fixtures/app#7', 'see fixtures/app#7'],
  ['fixes the bug in #7', 'fixes the bug in #7'],
])('closing keywords: %j becomes %j', (text, safe) => {
  expect(withoutClosingKeywords(text)).toBe(safe);
});

describe('defusePlain', () => {
  test.each(['@user', '/agent fix', '[skip ci]', 'Co-authored-by: a', 'skip-checks: true', '![a](b)', '<img>'])(
    'breaks %j, readably',
    (live) => {
      const safe = defusePlain(`Title\n\n${live}`);
      expect(safe.split('\n')).not.toContain(live);
      expect(asRead(safe)).toBe(`Title\n\n${live}`);
    },
  );

  test.each(['Return Array<number>', '#include <thread>', 'Use @app.route', 'Add `@Override` and `@acme/maths`'])(
    'leaves %j as it is',
    (text) => expect(defusePlain(text)).toBe(text),
  );

  test.each(['Thanks @user.', '@acme/team', '`@user', 'a<img src=x>', '<a href="x">', '<!-- a'])('breaks %j', (text) =>
    expect(defusePlain(text)).toContain('\u200B'),
  );

  test('leaves addresses and versions alone', () => {
    expect(defusePlain('Bump zod@4 for a@example.com')).toBe('Bump zod@4 for a@example.com');
  });
});

test('defuseInline shows names as they are written', () => {
  expect(defuseInline('__init__.py,\n**/*.js and max_turns')).toBe(
    String.raw`\_\_init\_\_.py, \*\*/\*.js and max_turns`,
  );
});
