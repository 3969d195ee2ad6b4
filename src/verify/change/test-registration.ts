// A new test runs only once the build file knows it, so that part of a build file goes with the tests.
import path from 'node:path';
import type { FileVersions } from '../../project/dependencies.js';

const CMAKE_COMMAND = /^[ \t]*\w+\s*\((?:"(?:\\.|[^"\\])*"|\([^()]*\)|[^()"])*\)/gm;
const CARGO_TABLE = /^\[.*(?:\n(?!\[).*)*/gm;
const wordsOf = (statement: string): string[] => statement.split(/[\s()"]+/).filter(Boolean);
const keyOf = (statement: string): string => wordsOf(statement).join(' ');

/** The old build file with the registrations of `tests` added, and whether the new one differs in nothing else. */
export function graftRegistrations(
  { path: file, oldText, newText }: FileVersions,
  tests: readonly string[],
): { text: string; isWhole: boolean } | undefined {
  const pattern = { 'CMakeLists.txt': CMAKE_COMMAND, 'Cargo.toml': CARGO_TABLE }[path.posix.basename(file)];
  if (!(pattern instanceof RegExp) || !oldText) return undefined;
  const names = new Set(tests.flatMap((test) => [path.posix.basename(test), path.posix.parse(test).name]));
  const isTest = (word: string): boolean => names.has(path.posix.basename(word));
  const [before = [], after = []] = [oldText, newText].map((text): string[] => text.match(pattern) ?? []);
  const added = after.filter((statement) => !before.some((old) => keyOf(old) === keyOf(statement)));
  const targets = added
    .map(wordsOf)
    .flatMap((words) => (words[0] === 'add_executable' && words.some(isTest) && words[1]) || []);

  let text = oldText;
  for (const statement of added) {
    const words = wordsOf(statement);
    if (!words.some((word) => isTest(word) || targets.includes(word))) continue;
    if (pattern === CARGO_TABLE && words[0] !== '[[test]]') continue;
    const extended = before.find(
      (old) => keyOf(old) === words.filter((word) => !isTest(word) || wordsOf(old).includes(word)).join(' '),
    );
    const isRewrite = before.some(
      (old) => /^add_(executable|library)$/.test(words[0] ?? '') && keyOf(old).startsWith(`${words[0]} ${words[1]} `),
    );
    if (extended) text = text.replace(extended, () => statement);
    else if (!isRewrite) text += `\n${statement}\n`;
  }
  if (text === oldText) return undefined;
  const keys = (statements: string[]): string => statements.map(keyOf).sort().join('\n');
  const isWhole = keys(text.match(pattern) ?? []) === keys(after);
  return { text: isWhole ? newText : text, isWhole };
}
