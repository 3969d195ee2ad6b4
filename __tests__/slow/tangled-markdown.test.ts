import { expect, test } from '@jest/globals';
import { conversationSection } from '../../src/context/conversation.js';
import type { Comment } from '../../src/github/comments.js';
import { findCommand } from '../../src/task/command.js';
import { quoted } from '../../src/text/defuse.js';
import { visibleText } from '../../src/text/visible.js';

const fill = (piece: string, length = 60_000): string => piece.repeat(length / piece.length);
const LOG = fill('[INFO] 12:00:01 com.example.Job_runner read <stdin> in /var/log/app_1.log (ok)\n');

test.each([
  ['brackets', fill('[', 30_000) + fill(']', 30_000)],
  ['emphasis', fill('*a_ ')],
  ['nested images', fill('![', 4000) + fill('](a)', 8000)],
  ['open links', fill('[a](b (')],
  ['open comments', `a${fill('<!--')}`],
  ['quote marks', fill('>')],
  ['nested lists', `${fill('- ', 10_000)}a`],
  ['lazy lines', `> ${fill('a\n')}`],
  ['a fence that is none', `<div>\n\`\`\`\n\n${fill('*a_ ')}`],
])('leaves out a tangle of %s, and says so', (_name, text) => {
  expect(visibleText(`${text}<!-- SECRET -->`)).toMatch(/^\(Left out: .*\)$/);
});

test.each([
  ['a pasted log', LOG],
  ['a tangle in a fence', `\`\`\`\n${fill('*a_ [![](\n', 20_000)}\`\`\``],
  [
    'a changelog',
    fill('- **fix:** keep `a_b` ([#12](https://example.com/pull/12)) by [@me](https://example.com/me)\n'),
  ],
  ['a table', fill('| [name](https://example.com/a_b) | `1.2.3` | **ok** | <b>12 ms</b> |\n', 30_000)],
])('reads %s', (_name, text) => {
  expect(visibleText(`${text}\n\nThe end.<!-- SECRET -->`)).toMatch(/The end\.$/);
});

test('defuses Markdown that is built to stall the parser', () => {
  expect(quoted(`${fill('*a_ ')}@user`, 65_536)).toMatch(/^```text\n/);
});

test('a request counts whatever follows it', () => {
  expect(findCommand(`/agent plan\n\`a\` ${fill('*a_ ')}`, '/agent')?.verb).toBe('plan');
});

test('comments share one allowance, in which costly ones do not crowd out an ordinary one', () => {
  const bodies = ['See [this](https://example.com).', ...Array<string>(100).fill(`![${fill('*a_ ', 3000)}](a)`)];
  const comments = bodies.map((body) => ({ body }) as Comment);

  const text = conversationSection({ comments, editedSince: 0 }, []).render(30_000, () => true);

  expect(text).toContain('See [this]');
  expect(text.split('[image]').length).toBeGreaterThan(1);
  expect(text.split('(Left out:').length).toBeGreaterThan(80);
});
