// What `npm test` and its like would run.
import path from 'node:path';
import { globMatcher } from '../../text/glob.js';
import { entriesOf, parseJson, valueAt } from '../../text/manifests.js';
import { folderAt, foldersUpFrom } from '../folders.js';
import { afterOptions, operandsOf, optionValue, optionValues, programName, type Words } from '../words.js';
import { readAs, type Finder, type ScriptFiles, type TaskScript } from './finder.js';

const MAX_MEMBERS = 100;
const MANAGER = /^(npm|pnpm|yarn|bun|lerna)$/;
const TAKES_VALUE = /^(-[CF]|--(prefix|filter|dir|cwd|workspace|scope)|workspace)$/;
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
  const [verb = '', ...rest] = operandsOf(
    spelledOut(words),
    new RegExp(
      `${TAKES_VALUE.source}|^--(omit|include|registry|cache(-folder)?|network-timeout|mode|loglevel|reporter)$`,
    ),
  );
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
function argumentsOf(words: Words, task: Words): { passed: number; isExact: boolean } {
  const manager = programName(words[0]);
  const [before, args] = [words.slice(1, -task.length), task.slice(1)];
  const dashes = args.indexOf('--');
  // npm reads its own options after the script's name too. pnpm passes `--` on, and the others drop it.
  const own =
    manager === 'npm'
      ? args.slice(
          0,
          dashes < 0
            ? args.findLastIndex((word, at) => word.startsWith('-') || FOLDER.test(args[at - 1] ?? '')) + 1
            : dashes,
        )
      : [];
  const passed = args.length - own.length - (args[own.length] === '--' && manager !== 'pnpm' ? 1 : 0);
  const isExact = [...before, ...own].every(
    (word, at, all) =>
      QUIET.test(word) ||
      /^run(-script)?$/.test(word) ||
      FOLDER.test(word.split('=')[0] ?? '') ||
      FOLDER.test(all[at - 1] ?? ''),
  );
  return { passed, isExact };
}

export const findPackageScripts: Finder = (words, from, files) => {
  const manager = programName(words[0]);
  const inEach = /^yarn workspaces (foreach|run) /.test([manager, ...words.slice(1, 4)].join(' '));
  const task =
    manager === 'node' && words[1] === '--run'
      ? words.slice(2)
      : inEach
        ? (afterOptions(words.slice(3), /^(run|exec|-j|--(jobs|from|include|exclude))$/).length > 0 &&
            packageTask(['yarn', ...words.slice(3)])) ||
          undefined
        : packageTask(words);
  if (!task) return undefined;
  const [name = ''] = task;
  const own = spelledOut(
    manager === 'npm'
      ? words.slice(0, words.includes('--') ? words.indexOf('--') : undefined)
      : words.slice(0, -task.length || undefined),
  );
  const start = folderAt(from, optionValue(own, FOLDER) ?? '.');
  const directory = packageFolder(files, start ?? from) ?? start ?? from;
  if (isPlainInstall(words)) {
    const scripts = words.some((word) => /^--(ignore-scripts(=true)?|mode=skip-build)$/.test(word))
      ? undefined
      : packageScripts(files, directory);
    return {
      names: [],
      directory,
      scripts: LIFECYCLE.flatMap((key) => scripts?.get(key) ?? []).map((run) => ({ run })),
    };
  }
  const isRun = own.some((word) => /^(run|run-script|--run)$/.test(word));
  const isBuiltIn =
    manager === 'npm'
      ? !/^(test|start)$/.test(name)
      : BUILT_IN.test(name) ||
        (manager === 'bun' && /^(test|build)$/.test(name)) ||
        (manager === 'yarn' && name === 'check' && !packageScripts(files, directory).has(name));
  if (!name || (isBuiltIn && !isRun && !own.includes('exec'))) return undefined;

  const inMembers = manager === 'lerna' || own.some((word) => IN_MEMBERS.test(word));
  const folders = inMembers
    ? membersOf(files, directory, optionValues(own, /^(-F|--(filter|scope)|(--)?workspace)$/))
    : [directory];
  const { passed, isExact: isUnderstood } = argumentsOf(words, task);
  const above = (file: string): boolean =>
    foldersUpFrom(start ?? from).some((folder) => files.has(path.posix.join(folder, file)));
  // With Plug'n'Play only Yarn itself can find a program. `yarn check` is Yarn's own in version 1.
  const isExact =
    isUnderstood && !inMembers && start !== undefined && !above('.pnp.cjs') && (isRun || name !== 'check');
  const scripts = own.includes('exec')
    ? []
    : folders.flatMap((folder) => withHooks(name, passed, manager, folder, files));
  if (scripts.length > 0) return { names: [name], scripts, directory, isExact };
  if (/^(npm|lerna|node)$/.test(manager) && !own.includes('exec')) return { names: [name], directory };
  // `yarn tsc` runs a program, unless it is a script that is out of sight.
  const isInstalled = above(`node_modules/.bin/${name}`);
  return {
    names: isInstalled || own.includes('exec') ? [] : [name],
    scripts: [{ run: [name], passed }],
    directory,
    isExact: isExact && isInstalled,
  };
};

/** `run-s lint "test:*"`, and `concurrently "npm:test:*" "tsc -w"`. */
export const findScriptLists: Finder = (words, directory, files) => {
  const program = programName(words[0]);
  if (!/^(npm-run-all2?|run-[sp]|concurrently)$/.test(program)) return undefined;
  const items = words
    .slice(1)
    .filter(
      (word, at) =>
        !word.startsWith('-') &&
        !(
          program === 'concurrently' ? /^(-[ncpsm]|--(names|prefix(-colors)?|success))$/ : /^--(max-parallel|npm-path)$/
        ).test(words[at] ?? ''),
    );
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
