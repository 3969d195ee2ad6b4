// What `npm test` and its like would run.
import path from 'node:path';
import { globMatcher } from '../../text/glob.js';
import { entriesOf, parseJson, valueAt } from '../../text/manifests.js';
import { folderAt, foldersUpFrom } from '../folders.js';
import { afterOptions, operandsOf, optionValue, optionValues, programName, type Words } from '../words.js';
import { readAs, type TaskFinder, type ScriptFiles, type TaskScript } from './finder.js';

const MAX_MEMBERS = 100;
const MANAGER = /^(npm|pnpm|yarn|bun|lerna)$/;
const TAKES_VALUE = /^(-[CF]|--(prefix|filter|dir|cwd|workspace|scope)|workspace)$/;
const INSTALL_VALUES = new RegExp(
  `${TAKES_VALUE.source}|^--(omit|include|registry|cache(-folder)?|network-timeout|mode|loglevel|reporter)$`,
);
const FOLDER = /^(--prefix|--cwd|--dir|-C)$/;
const IN_MEMBERS = /^(-[rF]|-?-ws|--recursive|--filter|(--)?workspaces?)(=|$)/;
const QUIET = /^(-s|-q|--silent|--quiet|--if-present|--(no-)?color|--loglevel=\w+)$/;
/** A script of the same name does not replace these. */
const BUILT_IN =
  /^(install|i|ci|add|remove|exec|dlx|x|audit|pack|publish|version|link|rebuild|config|cache|store|global|set|npm|fetch|dedupe|list|ls|why|info|outdated|update|upgrade|workspaces?)$/;
const LIFECYCLE = ['preinstall', 'install', 'postinstall', 'prepare'];

/** To npm `-w` names a package, and to pnpm it means the root. */
const spelledOut = (words: Words): Words =>
  programName(words[0]) === 'npm' ? words.map((word) => (word === '-w' ? '--workspace' : word)) : words;

/** What follows `npm run` and its like, in any package. */
export function packageTask(words: Words): Words | undefined {
  if (!MANAGER.test(programName(words[0]))) return undefined;
  const [verb = '', ...rest] = afterOptions(spelledOut(words).slice(1), TAKES_VALUE);
  if (/^(run|run-script|exec)$/.test(verb)) return afterOptions(rest, TAKES_VALUE);
  return [verb === 't' ? 'test' : verb, ...rest];
}

/** Whether it installs what the manifest lists, as `npm ci` and a bare `yarn` do. */
export function isPlainInstall(words: Words): boolean {
  const [verb = '', ...rest] = operandsOf(spelledOut(words), INSTALL_VALUES);
  if (words.some((word) => /^(-[gvh]|--(global|version|help))$/.test(word))) return false;
  const manager = programName(words[0]);
  return (
    MANAGER.test(manager) &&
    rest.length === 0 &&
    (verb ? /^(install|i|ci|clean-install)$/.test(verb) : manager === 'yarn')
  );
}

const packageFolder = (files: ScriptFiles, directory: string): string | undefined =>
  foldersUpFrom(directory).find((folder) => files.has(path.posix.join(folder, 'package.json')));

const manifestIn = (files: ScriptFiles, folder: string): unknown => readAs(parseJson, files, folder, 'package.json');

/** The scripts of the package.json nearest to a folder. */
export function packageScripts(files: ScriptFiles, directory: string): Map<string, string> {
  const scripts = entriesOf(valueAt(manifestIn(files, packageFolder(files, directory) ?? '.'), 'scripts'));
  return new Map(scripts.filter((entry): entry is [string, string] => typeof entry[1] === 'string'));
}

/** The packages below a folder that the options name, or all if that cannot be told. */
function membersOf(files: ScriptFiles, directory: string, selectors: Words): string[] {
  const all = (files.paths ?? [])
    .filter((file) => file.endsWith('/package.json') && (directory === '.' || file.startsWith(`${directory}/`)))
    .map((file) => path.posix.dirname(file))
    .filter((folder) => folder !== directory && !/fixture|example|node_modules/.test(folder))
    .slice(0, MAX_MEMBERS);
  const folders = selectors.flatMap((selector) => folderAt(directory, selector) ?? []);
  const isNamed = (folder: string): boolean =>
    selectors.some((selector) => selector === valueAt(manifestIn(files, folder), 'name'));
  const named = [...all.filter(isNamed), ...folders.filter((folder) => files.has(`${folder}/package.json`))];
  return named.length > 0 ? [...new Set(named)] : all;
}

/** A script with its `pre` and `post` scripts, which Yarn has not run since version 2. */
function withHooks(name: string, passed: number, manager: string, directory: string, files: ScriptFiles): TaskScript[] {
  const scripts = packageScripts(files, directory);
  const isModernYarn =
    manager === 'yarn' &&
    (/^yarn@(?!1\.)/.test(String(valueAt(manifestIn(files, directory), 'packageManager'))) ||
      foldersUpFrom(directory).some((folder) => files.has(path.posix.join(folder, '.yarnrc.yml'))));
  return (scripts.has(name) ? (isModernYarn ? [name] : [`pre${name}`, name, `post${name}`]) : []).flatMap((key) => {
    const run = scripts.get(key);
    return run ? { run, directory, passed: key === name ? passed : 0 } : [];
  });
}

/** How many last words go to the script, and whether every other word is known to change nothing about it. */
function argumentsOf(words: Words, task: Words): { passed: number; isUnderstood: boolean } {
  const manager = programName(words[0]);
  const [before, args] = [words.slice(1, -task.length), task.slice(1)];
  // npm reads its own options after the script's name too. pnpm passes `--` on, and the others drop it.
  const lastOption = args.findLastIndex(
    (word, at) => word.startsWith('-') || /^(-[wC]|--(prefix|workspace))$/.test(args[at - 1] ?? ''),
  );
  const own = manager === 'npm' ? args.slice(0, args.includes('--') ? args.indexOf('--') : lastOption + 1) : [];
  const passed = args.length - own.length - (args[own.length] === '--' && manager !== 'pnpm' ? 1 : 0);
  const isKnown = (word: string, at: number, all: Words): boolean =>
    QUIET.test(word) ||
    /^run(-script)?$/.test(word) ||
    [word.split('=')[0], all[at - 1]].some((option) => FOLDER.test(option ?? ''));
  return { passed, isUnderstood: [...before, ...own].every(isKnown) };
}

export const scriptsOfMembers = (names: Words, directory: string, files: ScriptFiles): TaskScript[] =>
  membersOf(files, directory, []).flatMap((folder) =>
    names.flatMap((name) => withHooks(name, 0, 'npm', folder, files)),
  );

/** With these files, the expander follows package scripts and nothing else. */
export const onlyPackageScripts = (files: ScriptFiles): ScriptFiles => ({
  paths: files.paths,
  has: (file) => files.has(file),
  read: (file) => (programName(file) === 'package.json' ? files.read(file) : undefined),
});

/** The script's name with its arguments, and the words that are the manager's own. */
function splitCommand(words: Words): { task: Words; own: Words } | undefined {
  const manager = programName(words[0]);
  let task = packageTask(words);
  if (manager === 'node' && words[1] === '--run') task = words.slice(2);
  if (manager === 'yarn' && words[1] === 'workspaces' && /^(foreach|run)$/.test(words[2] ?? ''))
    task = afterOptions(words.slice(words.includes('run') ? words.indexOf('run') + 1 : 3), TAKES_VALUE);
  if (!task) return undefined;
  const end = manager === 'npm' ? words.indexOf('--') : words.length - task.length;
  return { task, own: spelledOut(end > 0 && task[0] ? words.slice(0, end) : words) };
}

function lifecycleScripts(words: Words, directory: string, files: ScriptFiles): TaskScript[] {
  if (words.some((word) => /^--(ignore-scripts(=true)?|mode=skip-build)$/.test(word))) return [];
  const scripts = packageScripts(files, directory);
  return LIFECYCLE.flatMap((name) => scripts.get(name) ?? []).map((run) => ({ run }));
}

function isBuiltIn(manager: string, name: string): boolean {
  if (manager === 'npm') return !/^(test|start)$/.test(name);
  return BUILT_IN.test(name) || (manager === 'bun' && /^(test|build)$/.test(name));
}

export const findPackageScripts: TaskFinder = (words, from, files) => {
  const { task, own } = splitCommand(words) ?? {};
  if (!task || !own) return undefined;
  const [manager, name = ''] = [programName(words[0]), task[0]];
  const start = folderAt(from, optionValue(own, FOLDER) ?? '.');
  const directory = packageFolder(files, start ?? from) ?? start ?? from;
  if (isPlainInstall(words)) return { names: [], directory, scripts: lifecycleScripts(words, directory, files) };
  const isRun = own.some((word) => /^(run|run-script|--run)$/.test(word));
  const isExec = own.includes('exec');
  if (!name || (isBuiltIn(manager, name) && !isRun && !isExec)) return undefined;

  const inMembers = manager === 'lerna' || own.some((word) => IN_MEMBERS.test(word));
  const selectors = optionValues(own, /^(-F|--(filter|scope)|(--)?workspace)$/);
  const folders = inMembers ? membersOf(files, directory, selectors) : [directory];
  const { passed, isUnderstood } = argumentsOf(words, task);
  const isAbove = (file: string): boolean =>
    foldersUpFrom(start ?? from).some((folder) => files.has(path.posix.join(folder, file)));
  // With Plug'n'Play only Yarn itself can find a program. `yarn check` is Yarn's own in version 1.
  const isExact =
    isUnderstood && !inMembers && start !== undefined && !isAbove('.pnp.cjs') && (isRun || name !== 'check');
  const scripts = isExec ? [] : folders.flatMap((folder) => withHooks(name, passed, manager, folder, files));
  if (scripts.length > 0) return { names: [name], scripts, directory, isExact };
  if (/^(npm|lerna|node)$/.test(manager) && !isExec) return { names: [name], directory };
  // `yarn tsc` runs a program, unless it is a script that is out of sight.
  const isInstalled = isAbove(`node_modules/.bin/${name}`);
  const names = isInstalled || isExec ? [] : [name];
  return { names, scripts: [{ run: [name], passed }], directory, isExact: isExact && isInstalled };
};

/** `run-s lint "test:*"`, and `concurrently "npm:test:*" "tsc -w"`. */
export const findScriptLists: TaskFinder = (words, directory, files) => {
  const program = programName(words[0]);
  if (!/^(npm-run-all2?|run-[sp]|concurrently)$/.test(program)) return undefined;
  const takesValue =
    program === 'concurrently' ? /^(-[ncpsm]|--(names|prefix(-colors)?|success))$/ : /^--max-parallel$/;
  const items = words.slice(1).filter((word, at) => !word.startsWith('-') && !takesValue.test(words[at] ?? ''));
  const scripts = items.flatMap((item): TaskScript[] => {
    if (program === 'concurrently' && !/^(npm|pnpm|yarn|bun):/.test(item)) return [{ run: item }];
    const [pattern = '', ...args] = (program === 'concurrently' ? item.replace(/^\w+:/, '') : item).split(' ');
    const names = pattern.includes('*')
      ? [...packageScripts(files, directory).keys()].filter(globMatcher(pattern))
      : [];
    return (names.length > 0 ? names : [pattern]).map((name) => ({ run: ['npm', 'run', name, ...args] }));
  });
  const isExact = /^(run-s|npm-run-all2?)$/.test(program) && words.slice(1).every((word) => /^\w[\w:.-]*$/.test(word));
  return { names: [], scripts, isExact };
};
