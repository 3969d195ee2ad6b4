// Finds the row for a command. To add a tool, add a row to its ecosystem's file.
import { operandsOf, programName, type Words } from '../shell/words.js';
import { C } from './ecosystems/c.js';
import { DOTNET } from './ecosystems/dotnet.js';
import { ELIXIR } from './ecosystems/elixir.js';
import { GENERAL } from './ecosystems/general.js';
import { GO } from './ecosystems/go.js';
import { JVM } from './ecosystems/jvm.js';
import { BUN, DENO, NODE } from './ecosystems/node.js';
import { PHP } from './ecosystems/php.js';
import { PYTHON } from './ecosystems/python.js';
import { RUBY } from './ecosystems/ruby.js';
import { RUST } from './ecosystems/rust.js';
import { listOf, type Program, type Role, type Rows, type Toolchain, type Traits, type When } from './program.js';

const ECOSYSTEMS: Record<Toolchain, Rows> = {
  node: NODE,
  bun: BUN,
  deno: DENO,
  python: PYTHON,
  go: GO,
  rust: RUST,
  jvm: JVM,
  ruby: RUBY,
  php: PHP,
  dotnet: DOTNET,
  elixir: ELIXIR,
  c: C,
};

/** What says most about a change comes first. */
export const ROLES: readonly Role[] = ['test', 'lint', 'types', 'format', 'build'];

const named = (rows: Rows, toolchain?: Toolchain): [string, Program][] =>
  Object.entries(rows).flatMap(([names, row]) =>
    listOf(names).map((name): [string, Program] => [name, { toolchain, ...row }]),
  );

const PROGRAMS: ReadonlyMap<string, Program> = new Map([
  ...Object.entries(ECOSYSTEMS).flatMap(([toolchain, rows]) => named(rows, toolchain as Toolchain)),
  ...named(GENERAL),
]);

/** `python3.12` is `python`, and `pip3` is `pip`. */
export const withoutVersion = (name: string): string =>
  name.replace(/^(python|pip|php|ruby|gcc|g\+\+|clang(?:\+\+|-format|-tidy)?)-?[\d.]+$/, '$1');

/** `node_modules/jest/bin/jest.js` is `jest`. */
export const nameOf = ([first = '']: Words): string =>
  withoutVersion(programName(first.includes('node_modules/') ? first.replace(/\.[cm]?js$/, '') : first));

/** `words` begin with the program itself, not with a wrapper. */
export const rowOf = (words: Words): Program | undefined => PROGRAMS.get(nameOf(words));

export function hasVerb(words: Words, verbs: readonly string[]): boolean {
  const operands = operandsOf(words);
  const matches = (word: string, at: number): boolean =>
    word.endsWith('*') ? (operands[at]?.startsWith(word.slice(0, -1)) ?? false) : operands[at] === word;
  return verbs.some((verb) => verb.split(' ').every(matches));
}

export const holds = (when: When | undefined, words: Words): boolean =>
  typeof when === 'function' ? when(words) : when === true || hasVerb(words, listOf(when));

export const does = (words: Words, trait: keyof Traits): boolean => holds(rowOf(words)?.[trait], words);

export const isNeverAllowed = (program: string): boolean => rowOf([program])?.isNeverAllowed ?? false;

export function roleOfProgram(words: Words): Role | undefined {
  const roles = does(words, 'benchmarks') ? [] : ROLES.filter((role) => does(words, role));
  // `ruff format` is not what `ruff` does otherwise.
  return roles.find((role) => rowOf(words)?.[role] !== true) ?? roles[0];
}

/** The programs that the model may use in a project of these toolchains that has these files. */
export function offeredPrograms(toolchains: readonly Toolchain[], has: (file: string) => boolean): string[] {
  const rows = toolchains.flatMap((toolchain) =>
    named(toolchain === 'bun' ? { ...BUN, node: { isOffered: true } } : ECOSYSTEMS[toolchain]),
  );
  const runners = [...PROGRAMS].filter(([, { offeredWith }]) => offeredWith?.some(has));
  return [...new Set([...rows.filter(([, { isOffered }]) => isOffered), ...runners].map(([name]) => name))];
}
