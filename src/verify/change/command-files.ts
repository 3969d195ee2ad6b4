// Whether a change alters what the checks run, as opposed to what they test.
import { basename, dirname, join } from 'node:path/posix';
import { isAside, type FileVersions } from '../../project/dependencies.js';
import {
  decoded,
  differIn,
  entriesOf,
  linesOf,
  parseIni,
  parseJson,
  parseToml,
  pick,
  valueAt,
  xmlElements,
} from '../../project/manifests.js';
import { globMatcher } from '../../text/glob.js';

const MAKEFILE = /^((GNUm|M|m)akefile(\.am|\.in)?|.*\.mk)$/;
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
const TASK_FILES: [name: RegExp, program: RegExp][] = [
  [MAKEFILE, /\bg?make\b/],
  [/^\.?[jJ]ustfile$/, /\bjust\b/],
  [/^Rakefile$/, /\brake\b/],
  [/^Taskfile\.ya?ml$/, /\btask\b/],
];

/** A file that holds nothing but the settings of a test runner, a linter or the like. */
export const isToolSettings = (file: string): boolean =>
  RUNNER_SETTINGS.test(basename(file)) ||
  /(^|\/)\.cargo\/config(\.toml)?$/.test(file) ||
  TOOL_SETTINGS.some(([name]) => name.test(basename(file)));

/** A file whose commands lead on to others, and so is needed even if it is unchanged. */
export const holdsCommands = (file: string): boolean =>
  basename(file) === 'package.json' || file.endsWith('.sh') || TASK_FILES.some(([name]) => name.test(basename(file)));

const wordsOf = (text: string): string[] => text.split(/[\s'"=;&|()\\]+/).filter(Boolean);
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;
const TAKES_SCRIPT = /^(-r|-c|--(config|require|import|loader|rcfile|settings))$/;
const RUNS_SCRIPTS = /\b(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx|node --run)\b/;
const IN_WORKSPACES = /\b(turbo|lerna|nx|workspaces?)\b|\s(-r|-ws?|-F|--recursive|--filter)\b/;

const simpleCommands = (text: string): string[] => linesOf(text).flatMap((line) => line.split(/[;&|]+/));

/** The files that a command executes or takes settings from. Those that it only reads, as a linter does, are not. */
function scriptsNamedBy(command: string): string[] {
  const words = wordsOf(command.replace(/^\s*[@-]?(\w+=\S*\s+)*/, ''));
  const interpreter = words.findIndex(
    (word, index) => INTERPRETER.test(basename(word)) && (word !== '.' || index === 0),
  );
  const [module] = words.flatMap((word, index) => (words[index - 1] === '-m' ? `${word.replaceAll('.', '/')}.py` : []));
  const rest = interpreter < 0 || words.includes('--check') ? [] : words.slice(interpreter + 1);
  const script =
    module ?? rest.find((word, index) => /^[^-].*[./]/.test(word) && !TAKES_SCRIPT.test(rest[index - 1] ?? ''));
  return [words[0], script, ...words.filter((_, index) => TAKES_SCRIPT.test(words[index - 1] ?? ''))].flatMap(
    (word) => word ?? [],
  );
}

function scriptsIn(text: string): [name: string, command: string][] {
  try {
    return entriesOf(valueAt(parseJson(text), 'scripts')).map(([name, command]) => [name, String(command)]);
  } catch {
    return [];
  }
}

function callsScript(command: string, name: string): boolean {
  if (!RUNS_SCRIPTS.test(command)) return false;
  const names = [name, name.replace(/^(pre|post)/, '')];
  const words = wordsOf(command).map((word) => (word === 't' ? 'test' : word.replace(/^npm:/, '')));
  return words.some((word) => names.includes(word) || (/^[\w:-]+\*+$/.test(word) && globMatcher(word)(name)));
}

interface Checks {
  checks: readonly string[];
  /** Where they start. If that is unknown, they may run anywhere. */
  directory?: string;
}

/** Everything that the checks lead to, through package scripts, shell scripts and Makefiles. */
class Reach {
  readonly commands: Set<string>;

  constructor(
    files: readonly FileVersions[],
    private readonly place: Checks,
  ) {
    this.commands = new Set(place.checks.flatMap(simpleCommands));
    for (let known = 0; known < this.commands.size;) {
      known = this.commands.size;
      for (const { path: file, oldText, newText } of files.filter(({ path: file }) => holdsCommands(file)))
        for (const text of new Set([oldText, newText]))
          for (const command of this.commandsIn(file, text).flatMap(simpleCommands)) this.commands.add(command);
    }
  }

  runs(program: RegExp): boolean {
    return [...this.commands].some((command) => program.test(command));
  }

  names(file: string): boolean {
    return [...this.commands].flatMap(scriptsNamedBy).some((word) => {
      const name = join(word).replace(/^(\.\.\/|\$\{?\w+\}?\/)+/, '');
      return file === name || (/[./]/.test(word) && file.endsWith(`/${name}`));
    });
  }

  /** Whether the checks run in the file's folder or below it, or with `below`, also above it. */
  enters(file: string, below: boolean): boolean {
    const { checks, directory } = this.place;
    if (isAside(file, { checks, directory: directory ?? '' })) return false;
    if (directory === undefined) return true;
    const [folder, start] = [join('/', dirname(file), '/'), join('/', directory, '/')];
    if (start.startsWith(folder) || (folder.startsWith(start) && (below || this.runs(IN_WORKSPACES)))) return true;
    return [...this.commands].flatMap(wordsOf).some((word) => join(start, word, '/') === folder);
  }

  /** The commands in the file that the checks can come to. */
  commandsIn(file: string, text: string): string[] {
    if (basename(file) === 'package.json') {
      const scripts = this.enters(file, false) ? scriptsIn(text) : [];
      return scripts.flatMap(([name, script]) =>
        [...this.commands].some((command) => callsScript(command, name)) ? script : [],
      );
    }
    return this.names(file) || this.usesTaskFile(file) ? [text] : [];
  }

  usesTaskFile(file: string): boolean {
    return (
      TASK_FILES.some(([name, program]) => name.test(basename(file)) && this.runs(program)) && this.enters(file, true)
    );
  }
}

/** What in a file of this name, which holds other things too, decides how the checks run. */
function settingsIn(name: string, text: string, reach: Reach): unknown {
  const isUsed = ([section]: [string, unknown]): boolean => {
    const tool = /^(?:tool:)?(\w+)/.exec(section)?.[1] ?? section;
    return (
      /^(pytest|coverage)$/.test(tool) ||
      (!/^(uv|poetry|pdm|hatch)$/.test(tool) && reach.runs(new RegExp(`\\b${tool.replace(/\W/g, '')}\\b`)))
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
  if (name === 'composer.json') return reach.runs(/\bcomposer\b/) ? pick(parseJson(text), 'scripts') : undefined;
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
const LARGEST_DECODED = 4 * 2 ** 20;

/** From one character for each byte to the text that `commandFiles` reads. */
export function decodedVersions({ path, oldText, newText }: FileVersions): FileVersions {
  const textOf = (bytes: string): string => (bytes.length > LARGEST_DECODED ? bytes : decoded(bytes));
  return { path, oldText: textOf(oldText), newText: textOf(newText) };
}

/** `files` are no tests. They may include unchanged ones, for the commands that these lead to. */
export function commandFiles(files: readonly FileVersions[], place: Checks): string[] {
  if (place.checks.length === 0) return [];
  const reach = new Reach(files, place);
  const altersCommand = ({ path: file, oldText, newText }: FileVersions): boolean => {
    if (oldText === newText) return false;
    const name = basename(file);
    const program = TOOL_SETTINGS.find(([pattern]) => pattern.test(name))?.[1];
    const isSettings =
      isToolSettings(file) && (!program || reach.runs(program)) && reach.enters(file.replace('.cargo/', ''), true);
    if (isSettings || reach.usesTaskFile(file) || (name !== 'package.json' && reach.names(file))) return true;
    const read = (text: string): unknown => [
      settingsIn(name, text, reach),
      name === 'package.json' ? reach.commandsIn(file, text) : [],
    ];
    return reach.enters(file, true) && differIn(read, oldText, newText);
  };
  return files.filter(altersCommand).map(({ path: file }) => file);
}

/** Whether any edit of the file could alter what the checks do. */
export function isCheckConfiguration(file: string, checks: readonly string[]): boolean {
  const mixed =
    /^(package\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|go\.mod|pom\.xml|.*\.gradle(\.kts)?|gradle\.properties|CMakeLists\.txt)$/;
  const patterns = [mixed, ...TASK_FILES.map(([name]) => name)];
  return (
    isToolSettings(file) || patterns.some((name) => name.test(basename(file))) || new Reach([], { checks }).names(file)
  );
}
