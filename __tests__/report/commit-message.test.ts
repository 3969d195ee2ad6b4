import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Proposal } from '../../src/proposal/proposal.js';
import { commitMessage } from '../../src/report/commit-message.js';
import { defuseInline, quoted } from '../../src/text/defuse.js';
import { code, fenced } from '../../src/text/markdown.js';

const messageOf = (title: string, summary: string): string =>
  commitMessage(
    { id: 'id', title, summary, isTitled: true } as Proposal,
    { sign_off: false, commit_trailers: [] },
    { name: '', email: '' },
  );

test('prose is wrapped, a list keeps its indent, and code stays as it is', () => {
  const [words, code] = ['word '.repeat(20).trim(), `    ${'x = 1; '.repeat(11).trim()}`];

  expect(messageOf('Fix it.', `- ${words}\n\n${code}`).split('\n').slice(0, 6)).toEqual([
    'Fix it',
    '',
    `- ${words.slice(0, 69)}`,
    `  ${words.slice(70)}`,
    '',
    code,
  ]);
});

test('no line is too long for commitlint, and wrapping makes no command, trailer or closing word', () => {
  const word = fc.constantFrom(
    'a',
    'Fixes',
    '#1',
    '/agent',
    'Signed-off-by:',
    '@you',
    '\n',
    '```',
    'x'.repeat(150),
    '@a,'.repeat(30),
    '\x1b[31m',
  );
  const text = fc.array(word, { maxLength: 60 }).map((words) => words.join(' '));
  fc.assert(
    fc.property(text, text, (title, summary) => {
      const message = messageOf(title, summary);

      expect(message.split('\n').filter(({ length }) => length > 100)).toEqual([]);
      expect(message).not.toMatch(/^\/agent|^Signed-off-by|Fixes\s+#1|\[31m/m);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('no colour code reaches a comment', () => {
  const red = '\x1b[31mred\x1b[0m';

  for (const text of [code(red), fenced(red), quoted(red, 100), defuseInline(red)])
    expect(text).toMatch(/^[^[]*red[^[]*$/);
});
