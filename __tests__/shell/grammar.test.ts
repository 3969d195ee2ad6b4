import { execFileSync } from 'node:child_process';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { commandSource, parseCommandLine, quote, simpleCommandsOf } from '../../src/shell/grammar.js';
import { UserError } from '../../src/text/errors.js';
import { PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const bash = (script: string, cwd = folderWith()): string =>
  execFileSync('bash', ['-c', `show() { printf '%s\\0' "$@"; }\n${script}`], {
    cwd,
    env: PLAIN_ENV,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  });
const commandsOf = (line: string): ReturnType<typeof parseCommandLine>[number]['commands'] =>
  parseCommandLine(line).flatMap(({ commands }) => commands);
const sourceOf = (line: string): string => commandsOf(line).map(commandSource).join('\n');

test.each([
  ['npm test 2>&1 | tail -n 30', ['npm test', 'tail -n 30']],
  ['cd api && npm test || true', ['cd api', 'npm test', 'true']],
  ['ls >/dev/null 2> /dev/null; pwd &>/dev/null;', ['ls', 'pwd']],
  ['# look first\nls # here\rrm a\n\npwd\r\n', ['ls', 'pwd']],
  ['npm test \\\n  -- a.js &&\n  ls', ['npm test -- a.js', 'ls']],
  ['pytest -k "a and not b" t.py::test[1]', ["pytest -k 'a and not b' t.py::test[1]"]],
  ['grep -E "^a|b$" src/*.{js,ts}', ['grep -E ^a|b$ src/*.{js,ts}']],
  ["echo '$(a) `b`'", ["echo '$(a) `b`'"]],
  ['git show HEAD~1:a.js HEAD@{1} HEAD^', ['git show HEAD~1:a.js HEAD@{1} HEAD^']],
  ['find . \\( -name a \\)', ['find . ( -name a )']],
  ['"npm test"', ["'npm test'"]],
])('accepts %j', (line, commands) => {
  expect(simpleCommandsOf(line)).toEqual(commands);
});

test.each([
  ...['echo $(id)', 'echo `id`', 'echo "$(id)"', 'echo "`id`"', 'echo $A', 'echo "${A}"', "echo $'a'", 'echo $?'].map(
    (line) => [line, 'single quotes'],
  ),
  ...['ls > a', 'ls >> a', 'ls 2>a', 'ls >/dev/null/../a', 'ls >&3'].map((line) => [line, 'write_file']),
  ['cat < a', 'a file as an argument'],
  ['cat <<EOF', 'here-documents'],
  ['diff <(ls) a', 'Input redirection'],
  ['ls & pwd', 'foreground'],
  ['(ls)', 'Subshells'],
  ['echo "a', 'never closed'],
  ['ls &&', 'no command after'],
  ['| ls', 'no command before'],
  ['# nothing', 'empty'],
  ['ls \0', 'NUL'],
])('refuses %j', (line, advice) => {
  expect(() => parseCommandLine(line)).toThrow(advice);
});

describe('in real bash', () => {
  test('a command receives the words that were checked, and nothing else runs', () => {
    const unit = fc.constantFrom(...'ab  \'\'""\\$`!#~={},[]*?;|&()<>\n\r\té', '$(echo x)', '"a b"', "'$A'");
    const lines = fc.sample(fc.string({ unit, maxLength: 10 }), { seed: 1, numRuns: 4000 });
    const commands = lines.flatMap((line) => {
      try {
        return commandsOf(`show ${line}`).slice(0, 1);
      } catch (error) {
        if (error instanceof UserError) return [];
        throw error;
      }
    });
    // In an empty folder a glob stands for itself. Braces always expand, so they are tested below.
    const plain = commands.filter(
      ({ words }) => words.length > 1 && !words.some((w) => w.isGlob && w.text.includes('{')),
    );
    expect(plain.length).toBeGreaterThan(500);
    expect(bash(plain.map(commandSource).join('\n')).split('\0').slice(0, -1)).toEqual(
      plain.flatMap(({ words }) => words.slice(1).map(({ text }) => text)),
    );
  });

  test('any quoted text is one word', () => {
    const property = fc.property(fc.array(fc.string({ unit: 'grapheme-ascii' }), { minLength: 1 }), (words) => {
      expect(bash(sourceOf(`show ${words.map(quote).join(' ')}`))).toBe(`${words.join('\0')}\0`);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });

  test.each(['*.js', '"*.js"', '\\*.js', '"a b".*', '?.{js,ts}', '[!a].ts', 'a"\\$\\n"\'b\'', '""'])(
    '%s means what it means to bash',
    (word) => {
      const folder = folderWith({ 'a.js': '', 'a b.js': '', 'b.ts': '' });
      expect(bash(sourceOf(`show ${word}`), folder)).toBe(bash(`show ${word}`, folder));
    },
  );

  test('a leading assignment reaches the program', () => {
    expect(bash(sourceOf('A="b c" printenv A'))).toBe('b c\n');
  });
});
