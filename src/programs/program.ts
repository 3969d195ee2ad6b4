// What one row of the table can say of a program.
import type { Words } from '../shell/words.js';

export type Role = 'build' | 'test' | 'lint' | 'types' | 'format';

export type Toolchain =
  'node' | 'bun' | 'deno' | 'python' | 'go' | 'rust' | 'jvm' | 'ruby' | 'php' | 'dotnet' | 'elixir' | 'c';

/**
 * - `check`: a test runner, a linter or a type checker.
 * - `update`: a check that is told to write, such as `jest -u` or `eslint --fix`.
 * - `build`: a compiler or a bundler.
 * - `edit`: a formatter or a generator.
 */
export type Purpose = 'check' | 'update' | 'build' | 'edit';

/** Always, with one of these subcommands (`'sync, pip install'`, where `test*` is any ending), or if the function says so. */
export type When = true | string | ((words: Words) => boolean);

/** What a command may do. Under a role's name is when the program plays that role. */
export interface Traits extends Partial<Record<Role, When>> {
  /** It measures or fuzzes, and so has no role. */
  benchmarks?: When;
  /** Its role is not to build, but it fails as a build does: on code that does not compile. */
  compiles?: When;
  /** It only reads what an earlier run of all tests has measured. */
  reportsCoverage?: When;
  /** What follows may name a script of the project's instead of a program. */
  runsScripts?: When;
  /** The project's dependencies. */
  installs?: When;
  /** Tools, or an empty environment. */
  installsTools?: When;
  /** It makes an environment of its own for what it runs. */
  installsAsItRuns?: When;
  /** As an install, it builds or copies the repository's own files. */
  readsSource?: When;
  downloads?: When;
  /** Its answer is a registry's, so it checks nothing from a cache, though it may pass. */
  asksRegistry?: When;
  publishes?: When;
  /** It only prints, sets the shell up or moves files, and does not fail a step on purpose. */
  housekeeping?: When;
  needsSudo?: When;
  needsDocker?: When;
  /** Its operands name a command or a service, which runs in a container and decides how it ends. */
  runsInContainer?: When;
}

export interface Program extends Traits {
  toolchain?: Toolchain;
  /** What to install to get it, if no install of a project's dependencies brings it. */
  comesWith?: string;
  /** Its first operand is a subcommand, or any operand may name a task, as in `make lint deploy`. */
  takes?: 'subcommand' | 'tasks';
  /** What becomes of the files that it writes, where its role does not tell. */
  purpose?: Purpose;
  /** Of one that runs a script in many packages and stops at the first that fails: the option to go on. */
  keepGoing?: { option: string; when: When };
  /** The model may use it in any project of its toolchain. */
  isOffered?: true;
  /** The model may use it in any project that has one of these files. */
  offeredWith?: readonly string[];
  /** No project's say-so lets the model use it. */
  isNeverAllowed?: true;
  /** The subcommands that the model may use. Without them, it may use any arguments. */
  verbs?: string;
  /** More of them, which download and so need `allowed_domains`. */
  networkVerbs?: string;
}

/** A key may name several programs, with commas between them. */
export type Rows = Record<string, Program>;

export const listOf = (names = ''): string[] => names.split(/,\s*/).filter(Boolean);

export const hasOption =
  (option: RegExp) =>
  (words: Words): boolean =>
    words.slice(1).some((word) => option.test(word));

/** `.`, `./lib` or `.[test]`, as opposed to the name of a package. */
export const isLocalPath = (word: string): boolean => /^(\.\.?($|[/[])|file:)/.test(word);
