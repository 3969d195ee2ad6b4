import { expect, test } from '@jest/globals';
import { Guidance, type GuidanceOptions } from '../../src/engine/prompt/guidance.js';
import type { Journal } from '../../src/journal/journal.js';
import { Sources } from '../../src/project/guidance/sources.js';

type Texts = Record<string, string>;

/** A text that begins with `->` is a link. Nothing under `private/` may be read. */
async function load(texts: Texts, options: GuidanceOptions = {}): Promise<{ guidance: Guidance; events: unknown[] }> {
  const files = {
    paths: Object.keys(texts),
    isExecutable: () => false,
    isLink: (file: string) => texts[file]?.startsWith('->') ?? false,
    read: (file: string) => Promise.resolve(texts[file]),
    readLink: (file: string) => Promise.resolve(texts[file]?.slice(2)),
  };
  const events: unknown[] = [];
  const journal = { redactor: { redact: (text: string) => text }, emit: (event: unknown) => events.push(event) };
  const sources = new Sources(files, (file) => !file.startsWith('private/'));
  return { guidance: await Guidance.load(sources, journal as unknown as Journal, options), events };
}

const marks = (text = ''): string => (text.match(/(?<=%)\w+/g) ?? []).join(' ');
const skill = (header: string): string => `---\n${header}\n---\n%body`;

test.each<[string, Texts, string]>([
  [
    'every root file',
    { 'AGENTS.md': '%a', 'CLAUDE.md': '%b', '.claude/CLAUDE.md': '%c', '.github/copilot-instructions.md': '%d' },
    'a b c d',
  ],
  ['the same text', { 'AGENTS.md': '%a\nb\n', 'CLAUDE.md': '\uFEFF%a\r\nb\r\n' }, 'a'],
  ['a circle of imports', { 'AGENTS.md': '%a @CLAUDE.md', 'CLAUDE.md': '@AGENTS.md' }, 'a'],
  [
    'four hops',
    { 'CLAUDE.md': 'See @d/1.', 'd/1': '%1 @2', 'd/2': '%2 @../3', 3: '%3 @4', 4: '%4 @5', 5: '%5' },
    '1 2 3 4',
  ],
  ['imports in code', { 'CLAUDE.md': '` @a `\n\n```\n@a\n```\nme@a', a: '%a' }, ''],
  [
    'imports out of bounds',
    { 'CLAUDE.md': '@../a @/a @~/a @private/b @c', a: '%a', 'private/b': '%b', c: '->private/b' },
    '',
  ],
  ['links', { 'AGENTS.md': '->docs/a', 'CLAUDE.md': '->AGENTS.md', 'docs/a': '%a @b', 'docs/b': '%b' }, 'a b'],
  ['bad links', { 'AGENTS.md': '->AGENTS.md', 'CLAUDE.md': '->/a', a: '%a' }, ''],
  [
    'rules',
    {
      '.claude/rules/x/a.md': '%a',
      '.claude/rules/b.md': '---\npaths: src/**\n---\n%b',
      '.claude/rules/c.md': '---\n%c',
    },
    'a c',
  ],
  [
    'Copilot',
    {
      '.github/instructions/a.instructions.md': '---\napplyTo: "**"\n---\n%a',
      '.github/instructions/b.instructions.md': '---\napplyTo: "**"\nexcludeAgent: coding-agent\n---\n%b',
    },
    'a',
  ],
  [
    'skills',
    {
      '.agents/skills/a/SKILL.md': skill('description: Use when: %a'),
      '.claude/skills': '->../.agents/skills',
      '.github/skills/b': '->../../b',
      'b/SKILL.md': skill('description: x %b'),
    },
    'a b',
  ],
  [
    'skills not on offer',
    {
      '.agents/skills/a/SKILL.md': skill('name: x %a'),
      '.agents/skills/b/SKILL.md': skill('description: x %b\ndisable-model-invocation: true'),
    },
    '',
  ],
  ['a template', { 'docs/pull_request_template.md': '%b', '.github/PULL_REQUEST_TEMPLATE.md': '<!-- %a -->' }, 'a'],
  [
    'a choice of templates',
    { '.github/PULL_REQUEST_TEMPLATE/a.md': '%a', '.github/PULL_REQUEST_TEMPLATE/b.md': '%b' },
    '',
  ],
])('the system prompt, given %s', async (_, texts, expected) => {
  expect(marks((await load(texts, { mayOpenPull: true })).guidance.prompt)).toBe(expected);
});

test('a template adds nothing where no pull request may be opened', async () => {
  const { guidance } = await load({ 'pull_request_template.md': '%a' });
  expect([guidance.prompt, guidance.template]).toEqual(['', undefined]);
});

test.each([
  'paths:\r\n  - "**/*.{ts,tsx}"',
  'paths:\n  - **/*.md\n  - **/*.ts',
  'paths: **/*.md, **/*.{js,ts}',
  'paths: [**/*.md, "**/*.ts"]',
  'paths: src/',
])('a rule with %j waits for a file that matches', async (header) => {
  const { guidance } = await load({ '.claude/rules/a.md': `\uFEFF---\n${header}\n---\n%a` });
  const texts = [guidance.prompt, await guidance.after(['a.py']), await guidance.after(['src/a.ts'])];
  expect(texts.map(marks)).toEqual(['', '', 'a']);
});

test('nested guidance comes once, from the top down, and again after a restart', async () => {
  const { guidance } = await load({ 'AGENTS.md': '%r', 'a/AGENTS.md': '%a @../AGENTS.md', 'a/b/CLAUDE.md': '%b' });
  const together = await Promise.all([guidance.after(['a/b/x']), guidance.after(['a/b/y'])]);
  expect(together.map(marks)).toEqual(['a b', '']);
  expect(marks(guidance.begin(await guidance.applyingTo(['a/x']), 1000))).toBe('a');
  expect(marks(await guidance.after(['a/b/x']))).toBe('b');
});

test('a cut is told to the model and to people', async () => {
  const { guidance, events } = await load({ 'AGENTS.md': 'rule '.repeat(8000), 'CLAUDE.md': '%b' });
  expect(guidance.prompt).toContain('left out for length: AGENTS.md, CLAUDE.md');
  expect(events).toEqual([{ type: 'notice', text: expect.stringContaining('AGENTS.md, CLAUDE.md') }]);
});
