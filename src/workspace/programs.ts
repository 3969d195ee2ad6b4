// What well-known programs, options and task names say about the purpose of a command.
import { programName } from '../shell/wrappers.js';

/**
 * - `check`: a test runner, a linter or a type checker.
 * - `update`: a check that is told to write, such as `jest -u` or `eslint --fix`.
 * - `build`: a compiler or a bundler.
 * - `edit`: a formatter or a generator.
 */
export type Purpose = 'check' | 'update' | 'build' | 'edit';

const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

const CHECKERS = setOf(`
  jest vitest mocha ava tap tape jasmine uvu karma playwright cypress pytest py.test unittest doctest nose2 tox nox
  ctest rspec phpunit pest bats prove gotestsum eslint oxlint stylelint xo standard tslint markdownlint tsd vue-tsc
  svelte-check mypy pyright flake8 pylint pyflakes pycodestyle bandit golangci-lint staticcheck rubocop shellcheck
  phpstan psalm actionlint yamllint clang-tidy`);
const FORMATTERS = setOf(
  'prettier black isort yapf autopep8 gofmt gofumpt goimports rustfmt clang-format shfmt dprint oxfmt php-cs-fixer ktfmt',
);
const BUILDERS = setOf(`
  tsc webpack rollup esbuild tsup tsdown ncc parcel babel swc microbundle unbuild cmake ninja javac rustc gcc g++ cc
  clang clang++ sphinx-build compileall`);
/** The first word after one of these says what it does, and the rest are arguments. */
const WITH_SUBCOMMAND = setOf(`
  go cargo dotnet deno bun swift mix zig dart flutter bazel ruff biome vite next nuxt astro ng react-scripts meson
  composer hatch poetry uv pdm manage.py`);
const RUNS_TASK = /^(deno task|composer run(-script)?|go mod)$/;
/** Every word after one of these may name a task. A bare one builds. */
const WITH_TASKS = setOf('make gmake just task rake gradle gradlew mvn mvnw sbt turbo nx gulp grunt');
const BUILDS_BY_DEFAULT = setOf('make gmake');

const EDIT_WORDS = setOf('fmt format prettier fix gen generate codegen regen regenerate tidy apply');
const UPDATE_WORDS = setOf('update bless record accept');
const CHECK_WORDS = setOf(`
  test tests spec e2e check checks lint verify vet clippy nextest typecheck types coverage cover analyze`);
const BUILD_WORDS = setOf('build compile bundle assemble package dist jar');

const UPDATE_OPTION =
  /^(-u|--?(test-)?update([-_]?(snapshots?|goldens?|all|expected))?|--snapshot-update|--fix(-only)?|--write|--apply(-unsafe)?|--bless|--accept|--auto-?correct(-all)?|--force-regen|--regen-all|--inline-snapshot)(=.*)?$/i;
const UPDATE_VARIABLE = /^((?!NO_)(\w+_)?(UPDATE|BLESS|REGENERATE)(_\w+)?=.+|\w+=overwrite)$/;
const TURNED_OFF = /=(0|false|no|none|never|off|disable|report)$/i;
const ONLY_CHECKS = /^--(check|check-only|list-different|dry-run|diff|verify-no-changes|noEmit)$/;
const TEST_FILE = /(^|[._-])(tests?|spec)[._-]/;

/** Options that take the next word as their value, in the programs that have subcommands or tasks. */
const OPTION_WITH_VALUE =
  /^(-[CfxPpZ]|-pl|-rf|--(manifest-path|color|config|package|projects?|project-dir|directory|working-dir|file|tests|exclude-task|prefix|filter|dir|cwd|workspace))$/;

/** The arguments that are neither options, their values nor variables. */
export function operandsOf([, ...args]: readonly string[]): string[] {
  return args.filter((word, index) => !/^[-+]|=/.test(word) && !OPTION_WITH_VALUE.test(args[index - 1] ?? ''));
}

/** A test runner, a linter, a formatter or a compiler. */
export const isDevelopmentTool = (program: string): boolean =>
  [CHECKERS, FORMATTERS, BUILDERS].some((set) => set.has(program)) || /^(ruff|biome)$/.test(program);

/** `test:unit` and `testUnit` are both `test` and `unit`. */
export const wordsOfName = (name: string): string[] =>
  name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());

export function asksForUpdate(words: readonly string[]): boolean {
  return words.some((word, index) => {
    // To mocha, `-u` names the style of the tests.
    if (word === '-u' && /^(bdd|tdd|qunit|exports)$/.test(words[index + 1] ?? '')) return false;
    return (UPDATE_OPTION.test(word) || UPDATE_VARIABLE.test(word)) && !TURNED_OFF.test(word);
  });
}

/** Of a package script, a make target or a Gradle task: `test:unit`, `fmt-check`, `spotlessApply`. */
export function purposeOfName(name: string): Purpose | undefined {
  const words = wordsOfName(name);
  const has = (set: Set<string>): boolean => words.some((word) => set.has(word));
  if (words.includes('check')) return 'check';
  if (has(UPDATE_WORDS)) return has(CHECK_WORDS) || /snap|golden|bless/i.test(name) ? 'update' : 'edit';
  if (CHECK_WORDS.has(words[0] ?? '')) return words.includes('fix') ? 'update' : 'check';
  if (has(EDIT_WORDS)) return 'edit';
  if (BUILD_WORDS.has(words[0] ?? '')) return 'build';
  return CHECK_WORDS.has(words.at(-1) ?? '') ? 'check' : undefined;
}

/** Of several things done together. What is meant to write wins, since dropping that would lose work. */
export function strongest(purposes: readonly (Purpose | undefined)[]): Purpose | undefined {
  return (['update', 'edit', 'build', 'check'] as const).find((purpose) => purposes.includes(purpose));
}

/** `words` begin with the program itself, not with a wrapper. Update options are left to the caller. */
export function purposeOfProgram(words: readonly string[]): Purpose | undefined {
  const [first = '', ...args] = words;
  // `node_modules/jest/bin/jest.js` is `jest`.
  const program = programName(first.includes('node_modules/') ? first.replace(/\.[cm]?js$/, '') : first);
  const onlyChecks = args.some((word) => ONLY_CHECKS.test(word));
  const operands = operandsOf(words);
  let purpose: Purpose | undefined;
  if (CHECKERS.has(program) || (program === 'node' && args.includes('--test'))) purpose = 'check';
  else if (FORMATTERS.has(program)) purpose = 'edit';
  else if (BUILDERS.has(program)) purpose = 'build';
  else if (program === 'cargo' && operands[0] === 'insta') purpose = purposeOfName(`test-${operands[1]}`);
  else if (RUNS_TASK.test(`${program} ${operands[0]}`)) purpose = purposeOfName(operands[1] ?? '');
  else if (WITH_SUBCOMMAND.has(program)) purpose = purposeOfName(operands[0] ?? '');
  else if (WITH_TASKS.has(program)) purpose = purposeOfTasks(program, operands);
  else purpose = purposeOfScriptFile(program);
  return purpose && onlyChecks ? 'check' : purpose;
}

function purposeOfTasks(program: string, operands: readonly string[]): Purpose | undefined {
  const tasks = operands.filter((word) => !/^(\d+|clean)$/.test(word));
  const buildsAll = tasks.includes('all') || (tasks.length === 0 && !operands.includes('clean'));
  const installs = program.startsWith('mvn') && tasks.includes('install');
  const builds = installs || (buildsAll && BUILDS_BY_DEFAULT.has(program));
  return strongest([...tasks.map(purposeOfName), builds ? 'build' : undefined]);
}

/** A file's name says less than a task's, so only the plainest names count. */
function purposeOfScriptFile(file: string): Purpose | undefined {
  if (/^build\.\w+$/.test(file)) return 'build';
  if (/\.(test|spec)\.\w+$|^test_/.test(file)) return 'check';
  const purpose = purposeOfName(file.replace(/\.\w+$/, ''));
  if (purpose === 'edit' || purpose === 'update') return purpose;
  return purpose === 'check' && TEST_FILE.test(file) ? 'check' : undefined;
}
