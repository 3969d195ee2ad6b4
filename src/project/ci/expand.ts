// What a command really runs, through package scripts, make targets, tox environments and shell scripts.
import path from 'node:path';
import { globMatcher } from '../../text/glob.js';
import { packageTask } from '../../shell/tasks/package-scripts.js';
import { inlineScript, unwrapped } from '../../shell/wrappers.js';
import { folderAt, foldersUpFrom } from '../../shell/folders.js';
import { isAssignment, programName } from '../../shell/words.js';
import { entriesOf, parseIni, parseJson, parseToml, valueAt } from '../manifests.js';
import type { RepositoryFiles } from '../project.js';
import { statementsOf, type Words } from './script.js';

export interface Call {
  /** As they were written, with any wrapper. */
  written: Words;
  /** From the program on. */
  words: Words;
  /** Where it takes effect, from the root. */
  directory: string;
  /** The scripts, targets or environments that it names. */
  tasks: string[];
  /** What they run, as far as the repository's files say. */
  inner: Call[];
}

interface Expansion {
  files: RepositoryFiles;
  /** Each text is expanded once, since scripts may call each other. */
  seen: Set<string>;
}

type Found = { tasks: string[]; scripts?: string[]; directory?: string } | undefined;
type Finder = (words: Words, directory: string, files: RepositoryFiles) => Promise<Found> | Found;

const MOST_SCRIPTS = 100;
const LONGEST_SCRIPT = 64 * 1024;
const FETCHING_RUNNER = /^(uvx|uv tool run|pipx run|(pnpm|yarn) dlx|go tool|composer exec) /;

export const everyCall = (calls: Call[]): Call[] => calls.flatMap((call) => [call, ...everyCall(call.inner)]);

export function optionValue(words: Words, name: RegExp): string | undefined {
  const index = words.findIndex((word) => name.test(word.split('=')[0] ?? ''));
  return index < 0 ? undefined : (words[index]?.split('=')[1] ?? words[index + 1]);
}

const operandsOf = (words: Words, takesValue: RegExp): string[] =>
  words.filter(
    (word, index) => index > 0 && !/^[-+]|=|^\d+$|\$/.test(word) && !takesValue.test(words[index - 1] ?? ''),
  );

async function readAs(parse: (text: string) => unknown, files: RepositoryFiles, ...at: string[]): Promise<unknown> {
  const text = await files.read(path.posix.join(...at));
  try {
    return text === undefined ? undefined : parse(text.replaceAll('\r\n', '\n'));
  } catch {
    return undefined;
  }
}

const packageScripts: Finder = async (words, from, files) => {
  const runsMany = /^(npm-run-all2?|run-[sp])$/.test(programName(words[0]));
  const names = runsMany ? operandsOf(words, /^$/) : packageTask(words)?.slice(0, 1);
  if (!names?.[0] || /^bun (test|build)\b/.test(words.join(' '))) return undefined;
  const start = folderAt(from, optionValue(words, /^(--prefix|--cwd|--dir|-C)$/) ?? '.') ?? from;
  const hasManifest = (folder: string): boolean => files.paths.includes(path.posix.join(folder, 'package.json'));
  const directory = foldersUpFrom(start).find(hasManifest) ?? start;
  const inMembers = words.some((word) => /^(-[rF]|-?-ws|--recursive|--filter|(--)?workspaces?)(=|$)/.test(word));
  const members = files.paths.filter((file) => file.endsWith('/package.json') && !/fixture|example/.test(file));
  const manifests = inMembers ? members.slice(0, MOST_SCRIPTS) : [path.posix.join(directory, 'package.json')];
  const parsed = await Promise.all(manifests.map((file) => readAs(parseJson, files, file)));
  const wanted = names.filter(Boolean).flatMap((name) => [`pre${name}`, name, `post${name}`]);
  const scripts = parsed.flatMap((manifest) =>
    wanted.flatMap((pattern) =>
      entriesOf(valueAt(manifest, 'scripts'))
        .filter(([name]) => name === pattern || (pattern.includes('*') && globMatcher(pattern)(name)))
        .map(([, text]) => String(text)),
    ),
  );
  if (scripts.length > 0 || runsMany || inMembers) return { tasks: names, scripts, directory };
  // `yarn tsc` runs a program.
  if (!/^(npm|lerna)$/.test(words[0] ?? ''))
    return { tasks: [], scripts: [packageTask(words)?.join(' ') ?? ''], directory };
  return words.some((word) => /^(run|run-script|test|t)$/.test(word)) ? { tasks: names, directory } : undefined;
};

const makeTargets: Finder = async (words, from, files) => {
  if (!/^(g?make|just)$/.test(words[0] ?? '')) return undefined;
  const directory = folderAt(from, optionValue(words, /^(-C|--directory)$/) ?? '.') ?? from;
  const names = words[0] === 'just' ? ['justfile', 'Justfile'] : ['GNUmakefile', 'Makefile', 'makefile'];
  const texts = await Promise.all(names.map((name) => readAs(String, files, directory, name)));
  const text = (texts.find((each) => typeof each === 'string') ?? '').replaceAll('\\\n', ' ');
  const assigned = [...text.matchAll(/^(?:export )?(\w+)[ \t]*[:?]?=[ \t]*(.*)/gm)];
  const variables = new Map(assigned.map(([, name, value]) => [name, value?.slice(0, 200)])).set('MAKE', 'make');
  const filled = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (whole, name: string) => variables.get(name) ?? whole);
  const rules = [
    ...text.matchAll(/^(\w[^:=\n]*)::?(?![:=])([^#\n]*).*((?:\n(?:[\t ].*|#.*|ifn?(?:eq|def).*|else|endif|$))*)/gm),
  ];
  const named = operandsOf(words, /^-[Cf]$/);
  const tasks = named.length > 0 ? named : (rules[0]?.[1]?.trim().split(' ').slice(0, 1) ?? []);
  const scripts = rules
    .filter(([, targets = '']) => targets.split(' ').some((target) => tasks.includes(target)))
    .flatMap(([, , needs = '', recipe = '']) => [
      ...(filled(needs).match(/(?<!\S)[\w:-]+(?!\S)/g) ?? []).map((need) => `${words[0]} ${need}`),
      filled(filled(recipe.replace(/^\S.*/gm, '').replace(/^\s+[@+-]*/gm, ''))),
    ]);
  return { tasks: tasks.length > 0 ? tasks : ['all'], scripts, directory };
};

const toxEnvironments: Finder = async (words, directory, files) => {
  if (words[0] !== 'tox') return undefined;
  const name = optionValue(words, /^-e$/) ?? 'py';
  if (/^py(\d|$)/.test(name)) return { tasks: ['test'] };
  const [ini, toml] = await Promise.all([
    readAs(parseIni, files, directory, 'tox.ini'),
    readAs(parseToml, files, directory, 'pyproject.toml'),
  ]);
  const commands = valueAt(ini, `testenv:${name}.commands`) ?? valueAt(toml, `tool.tox.env.${name}.commands`);
  const lineOf = (command: unknown): string =>
    [command]
      .flat()
      .filter((word) => typeof word === 'string')
      .join(' ');
  return { tasks: [commands ? name : `${name}-test`], scripts: entriesOf(commands).map(([, each]) => lineOf(each)) };
};

const composerScripts: Finder = async (words, directory, files) => {
  const name = words[0] === 'composer' && operandsOf(words, /^$/).find((word) => !/^run(-script)?$/.test(word));
  const script = name && valueAt(await readAs(parseJson, files, directory, 'composer.json'), `scripts.${name}`);
  if (!name || !script) return undefined;
  const lines = [script].flat().filter((line) => typeof line === 'string');
  return {
    tasks: [name],
    scripts: lines.map((line) => line.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer ')),
  };
};

const otherTasks: Finder = (words) => {
  const program = programName(words[0]);
  if (program === 'nox') return { tasks: [optionValue(words, /^(-[se]|--sessions?)$/) ?? 'test'] };
  if (program === 'nx' && optionValue(words, /^(-t|--targets?)$/)) return { tasks: operandsOf(words, /^nx$/) };
  if (!/^(rake|bake|task|turbo|nx|gulp|grunt|sbt|poe|invoke|mage|mise|gradlew?)$/.test(program)) return undefined;
  const tasks = operandsOf(words, /^(-[xpF]|--(filter|tests|exclude-task))$/).filter(
    (word) => !/^(run|clean)$/.test(word),
  );
  // Gradle's `build` and `check` run the tests, and so does Rake's default task by custom.
  const testsToo = program.startsWith('gradle') && !/(-x|--exclude-task) (test|check)\b/.test(words.join(' '));
  if (testsToo) return { tasks: tasks.map((task) => task.replace(/(^|:)(build|check)$/, 'test')) };
  return { tasks: program === 'rake' && tasks.length === 0 ? ['test'] : tasks };
};

const shellScript: Finder = async (words, directory, files) => {
  const inline = inlineScript(words);
  if (inline) return { tasks: [], scripts: [inline] };
  if (words[0] === 'concurrently') {
    const scripts = operandsOf(words, /^(-[nc]|--names)$/).map((word) => word.replace(/^(npm|pnpm|yarn):/, 'run-s '));
    return { tasks: [], scripts };
  }
  const file = path.posix.join(directory, (words[0] ?? '').replace(/^\$\{?GITHUB_WORKSPACE\}?/, '.'));
  if (!files.paths.includes(file) || /^(mvnw|configure|(manage|setup)\.py)$/.test(programName(file))) return undefined;
  const text = (await files.read(file)) ?? '';
  const isShell = /\.(ba)?sh$/.test(file) || /^#!.*\b(ba|z)?sh\b/.test(text);
  return { tasks: [file.replace(/\.\w+$/, '')], scripts: isShell ? [text] : [] };
};

const FINDERS = [packageScripts, makeTargets, toxEnvironments, composerScripts, otherTasks, shellScript];

/** `uvx ruff@1 check` is `ruff check`, and `xargs -n1 gofmt` is `gofmt`. */
function programWords(written: Words): Words {
  const words = written.includes('sudo') ? written.slice(written.indexOf('sudo')) : unwrapped(written);
  const runner = (FETCHING_RUNNER.exec(words.join(' ')) ?? /^(xargs|exec|go run(?= \S+@)) /.exec(words.join(' ')))?.[1];
  const rest = words.slice(runner?.split(' ').length ?? 0);
  const start = rest.findIndex(
    (word, at) => !word.startsWith('-') && !/^(--(from|with|spec|python)|-[pnPI])$/.test(rest[at - 1] ?? ''),
  );
  const [program, ...args] = rest.slice(Math.max(start, 0));
  if (program === undefined) return written.every(isAssignment) ? [] : written;
  return [program.replace(/(?<=\w)(@|==).*/, ''), ...args];
}

async function expandCommand(written: Words, from: string, expansion: Expansion): Promise<Call> {
  const words = programWords(written);
  let found: Found;
  for (const find of FINDERS) found ??= await find(words, from, expansion.files);
  const directory = found?.directory ?? from;
  const inner: Call[] = [];
  for (const script of found?.scripts ?? []) {
    const key = `${directory} ${script}`;
    if (expansion.seen.has(key) || expansion.seen.size > MOST_SCRIPTS) continue;
    expansion.seen.add(key);
    const commands = statementsOf(script.slice(0, LONGEST_SCRIPT)).flatMap((statement) => statement.commands);
    inner.push(...(await expandAll(commands, directory, expansion)));
  }
  return { written, words, directory, tasks: found?.tasks ?? [], inner };
}

async function expandAll(commands: Words[], from: string, expansion: Expansion): Promise<Call[]> {
  const calls: Call[] = [];
  let directory = from;
  for (const words of commands) {
    if (words[0] === 'cd') directory = folderAt(directory, words[1] ?? '/') ?? directory;
    else calls.push(await expandCommand(words, directory, expansion));
  }
  return calls;
}

export const expand = (commands: Words[], directory: string, files: RepositoryFiles): Promise<Call[]> =>
  expandAll(commands, directory, { files, seen: new Set() });
