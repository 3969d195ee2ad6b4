// Whether a change alters what the checks run, as opposed to what they test.
import { basename } from 'node:path/posix';
import type { FileVersions } from '../../project/dependencies.js';
import {
  decoded,
  differIn,
  entriesOf,
  linesOf,
  parseIni,
  parseJson,
  parseToml,
  pick,
  xmlElements,
} from '../../text/manifests.js';
import { isTaskFile, ReachableCommands, wordsOf, type CheckCommands } from './reachable-commands.js';

const RUNNER_SETTINGS =
  /^((jest|vitest|vite|playwright|karma|ava|babel|cypress)\.(\w+\.)?(conf|config|workspace|setup)\.\w+|\.(mocha|nyc|c8|babel|coverage|tap|swc|npm|yarn)rc(\..*)?|mocha\.opts|jasmine\.json|bunfig\.toml|\.?pytest\.(ini|toml)|nextest\.toml|\.rspec|phpunit.*\.xml(\.dist)?|.*\.runsettings|maven\.config|mvnw|gradlew|CTest\w+\.cmake|CMakePresets\.json)$/;
/** These count only if a check runs the program. */
const TOOL_SETTINGS: [name: RegExp, program: RegExp][] = [
  [/^tsconfig.*\.json$/, /\b(tsc|tsx|tsd|ts-node|jest)\b/],
  [/^(eslint\.config\.|\.eslint(rc|ignore))/, /\beslint\b/],
  [/^(prettier\.config\.|\.prettier(rc|ignore))/, /\bprettier\b/],
  [/^biome\.jsonc?$/, /\bbiome\b/],
  [/^(\.?ruff\.toml|\.flake8|\.?mypy\.ini|\.?pylintrc)$/, /\b(ruff|flake8|mypy|pylint)\b/],
  [/^(tox\.(ini|toml)|noxfile\.py)$/, /\b[tn]ox\b/],
  [/^\.?(clippy|rustfmt)\.toml$/, /\b(clippy|fmt)\b/],
  [/^\.golangci\./, /\bgolangci/],
  [/^\.rubocop\.yml$/, /\brubocop\b/],
  [/^(turbo|nx)\.json$/, /\b(turbo|nx)\b/],
];

/** A file that holds nothing but the settings of a test runner, a linter or the like. */
export const isToolSettings = (file: string): boolean =>
  RUNNER_SETTINGS.test(basename(file)) ||
  /(^|\/)\.cargo\/config(\.toml)?$/.test(file) ||
  TOOL_SETTINGS.some(([name]) => name.test(basename(file)));

/** What in a file of this name, which holds other things too, decides how the checks run. */
function settingsIn(name: string, text: string, reachable: ReachableCommands): unknown {
  const isUsed = ([section]: [string, unknown]): boolean => {
    const tool = /^(?:tool:)?(\w+)/.exec(section)?.[1] ?? section;
    return (
      /^(pytest|coverage)$/.test(tool) ||
      (!/^(uv|poetry|pdm|hatch)$/.test(tool) && reachable.runs(new RegExp(`\\b${tool.replace(/\W/g, '')}\\b`)))
    );
  };
  if (name === 'package.json') return pick(parseJson(text), 'jest mocha ava tap c8 nyc babel vitest');
  if (name === 'pyproject.toml') {
    const { tool } = parseToml(text);
    return [Object.fromEntries(entriesOf(tool).filter(isUsed)), pick(tool, 'pdm.scripts hatch.envs.*.scripts')];
  }
  if (name === 'setup.cfg' || name === 'tox.ini') return Object.fromEntries(entriesOf(parseIni(text)).filter(isUsed));
  if (name === 'Cargo.toml')
    return pick(
      parseToml(text),
      'test lib.test lib.doctest lib.harness package.autotests features.default profile.test workspace.default-members workspace.exclude',
    );
  if (name === 'composer.json') return reachable.runs(/\bcomposer\b/) ? pick(parseJson(text), 'scripts') : undefined;
  if (/^deno\.jsonc?$/.test(name)) return pick(parseJson(text), 'tasks test');
  if (name === 'pom.xml') {
    const plugins = xmlElements(text, 'plugin').filter((plugin) => /surefire|failsafe|exec-|antrun/.test(plugin));
    return [plugins, xmlElements(text, 'module|skip\\w*|maven\\.test[\\w.]*|test\\w*|argLine')];
  }
  if (/\.gradle(\.kts)?$/.test(name))
    return linesOf(text).filter((line) =>
      /\b(test|Test|include\w*|exclude\w*|enabled|onlyIf|ignoreFailures|useJUnit\w*)\b(?![\w:.-]*["']\)?$(?<=:.*:.*))/.test(
        line,
      ),
    );
  if (name === 'CMakeLists.txt')
    return text
      .match(/\b(add_test|set_tests_properties|enable_testing|\w+_discover_tests)\s*\([^)]*\)/gi)
      ?.map(wordsOf);
  return undefined;
}

/** No command file is this large. Such a file is only compared, and decoding it would take three times its size. */
const MAX_DECODED = 4 * 2 ** 20;

/** From one character for each byte to the text that `commandFiles` reads. */
export function decodedVersions({ path, oldText, newText }: FileVersions): FileVersions {
  const textOf = (bytes: string): string => (bytes.length > MAX_DECODED ? bytes : decoded(bytes));
  return { path, oldText: textOf(oldText), newText: textOf(newText) };
}

/** `files` are no tests. They may include unchanged ones, for the commands that these lead to. */
export function commandFiles(files: readonly FileVersions[], place: CheckCommands): string[] {
  if (place.checks.length === 0) return [];
  const reachable = new ReachableCommands(files, place);
  const altersCommand = ({ path: file, oldText, newText }: FileVersions): boolean => {
    if (oldText === newText) return false;
    const name = basename(file);
    const program = TOOL_SETTINGS.find(([pattern]) => pattern.test(name))?.[1];
    const isSettings =
      isToolSettings(file) &&
      (!program || reachable.runs(program)) &&
      reachable.enters(file.replace('.cargo/', ''), true);
    if (isSettings || reachable.usesTaskFile(file) || (name !== 'package.json' && reachable.names(file))) return true;
    const read = (text: string): unknown => [
      settingsIn(name, text, reachable),
      name === 'package.json' ? reachable.scriptsIn(file, text) : [],
    ];
    return reachable.enters(file, true) && differIn(read, oldText, newText);
  };
  return files.filter(altersCommand).map(({ path: file }) => file);
}

/** Whether any edit of the file could alter what the checks do. */
export function isCheckConfiguration(file: string, checks: readonly string[]): boolean {
  const mixed =
    /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|go\.mod|pom\.xml|.*\.gradle(\.kts)?|gradle\.properties|CMakeLists\.txt)$/;
  return (
    isToolSettings(file) ||
    mixed.test(basename(file)) ||
    isTaskFile(file) ||
    new ReachableCommands([], { checks }).names(file)
  );
}
