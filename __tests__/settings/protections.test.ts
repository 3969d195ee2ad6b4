import { expect, test } from '@jest/globals';
import { loadSettings } from '../../src/settings/load.js';
import { matchingGlobs } from '../../src/settings/protected-paths.js';
import { Permissions } from '../../src/tools/permissions.js';

const rule = (tool: string, match: string, effect = 'deny'): string =>
  JSON.stringify({ permissions: [{ tool, match, effect }] });

test.each([
  ['a/**, b/**', /comma outside braces\. Write each/],
  ['{a,b}/**,c', /comma outside braces/],
  ['[a, b]', /comma outside braces/],
  ['legal\\terms.txt', /backslash.*Separate folders with \//],
  ['legal\\**', /backslash/],
  ['{a, b}/**', /Remove the space/],
  ['src/{a', /not closed/],
  ['a/** b/**', /several paths/],
  ['- a/**', /Write the path alone/],
  ['"a/**"', /Write the path alone/],
])('%s is refused wherever it would protect', (glob, remedy) => {
  expect(() => loadSettings('', { protected_paths: glob })).toThrow(remedy);
  expect(() => loadSettings(JSON.stringify({ protected_paths: [glob] }))).toThrow(remedy);
  expect(() => loadSettings(JSON.stringify({ hidden_paths: glob }))).toThrow(remedy);
  expect(() => loadSettings(rule('read_file', glob, 'ask'))).toThrow(remedy);
});

test.each([
  ['{a,b}/**', 'b/c/d'],
  ['app/\\[id\\]/*', 'app/[id]/page.ts'],
  ['a\\,b.txt', 'a,b.txt'],
  ['my docs/*.{md,txt}', 'my docs/a.md'],
])('%s protects %s', (glob, file) => {
  const rules = [{ tool: '*', effect: 'allow' } as const, ...loadSettings(rule('read_file', glob)).permissions];
  const permissions = new Permissions({ rules, reader: 'read_file', isHidden: () => false });

  expect(matchingGlobs(loadSettings('', { protected_paths: glob }).protected_paths)(file)).toBe(true);
  expect([permissions.mayRead(file), permissions.mayRead('other')]).toEqual([false, true]);
});

test('a rule for commands may hold a comma, but not a list', () => {
  expect(() => loadSettings(rule('bash', 'cut -d, *'))).not.toThrow();
  expect(() => loadSettings(rule('bash', 'git push *, rm *'))).toThrow(/a rule for each command/);
});
