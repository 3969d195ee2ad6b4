import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { withSettings, writtenSettingsSchema } from '../../src/settings/rewrite.js';

const SETTINGS = { install: ['make deps'], verify: ['make test'], test_reports: [] };
const LINES = 'install:\n  - make deps\nverify:\n  - make test\n';

test.each([
  ['no file', '', LINES],
  ['other keys', '# Ours.\nlabels: [a, b] # Two.\n', `# Ours.\nlabels: [a, b] # Two.\n${LINES}`],
  ['comments alone', '# Ours.\n', `# Ours.\n\n${LINES}`],
  ['an empty document', '---\n', `---\n${LINES}`],
  ['CRLF', 'prove: true\r\n', `prove: true\n${LINES}`.replaceAll('\n', '\r\n')],
  ['the same commands', 'install:   make deps\nverify: [make test]', 'install:   make deps\nverify: [make test]'],
])('writes the commands, given %s', (_, before, after) => {
  expect(withSettings(before, SETTINGS)).toBe(after);
});

test('keeps the comments of a value that it replaces', () => {
  const text = withSettings('# one\ninstall: old # two\nverify: # three\n  # four\n  - old # five\n# six\n', SETTINGS);
  expect(text.match(/(?<=# )\w+/g)).toEqual(['one', 'two', 'three', 'four', 'five', 'six']);
  expect(parse(text)).toEqual({ install: ['make deps'], verify: ['make test'] });
});

test('leaves a task the value that it referred to', () => {
  const text = withSettings('verify: &all [old]\ntasks:\n  a: { prompt: p, verify: *all }\n', SETTINGS);
  expect(parse(text)).toMatchObject({ verify: ['make test'], tasks: { a: { verify: ['old'] } } });
});

test('writes an empty install, which turns the detected one off', () => {
  expect(withSettings('', { ...SETTINGS, install: [] })).toContain('install: []\n');
});

test('keeps a command as text, whatever it looks like', () => {
  const verify = ['true', 'a\nsandbox: none', '*x', '&y z', '!!int 1', 'a # b', '---', '"', '{a: b}'];
  expect(parse(withSettings('', { ...SETTINGS, verify }))).toEqual({ install: ['make deps'], verify });
});

test.each([{ sandbox: 'none' }, { verify: [] }, { install: ['a\u202Eb'] }, { install: ['a\rb'] }])(
  'refuses %j',
  (more) => expect(writtenSettingsSchema.safeParse({ ...SETTINGS, ...more }).success).toBe(false),
);
