// The wide allowlist, which holds inside the sandbox: whether a simple command is one that an engineer would type here.
import path from 'node:path';
import type { Toolchain } from '../project.js';
import { commandText, type Word } from '../../shell/grammar.js';
import { packageTask } from '../../workspace/command-purpose.js';
import { folderAt, foldersUpFrom } from '../../workspace/package-scripts.js';
import { isDevelopmentTool, operandsOf, purposeOfName } from '../../workspace/programs.js';
import { programFolders } from '../../workspace/search-path.js';
import { isAssignment, leadingWrapper, programName } from '../../shell/wrappers.js';
import { everydayVerdict } from './everyday.js';
import { isNeverAllowed, isShippingName, scriptShips, ships } from './shipping.js';
import { programNamed, TASK_RUNNERS, TOOLCHAINS, withoutVersion, type Program } from './toolchains.js';

/** All that the decision knows. Files and folders are given from the root. */
export interface Installation {
  root: string;
  toolchains: readonly Toolchain[];
  /** The programs that the checks start, such as `mypy`. */
  checkPrograms: readonly string[];
  /** Whether `allowed_domains` names a host. */
  canInstall: boolean;
  /** On the machine's PATH, or in the user's bin folders. */
  isOnPath(program: string): boolean;
  exists(file: string): boolean;
  /** Of the nearest package.json. */
  scriptsIn(directory: string): ReadonlyMap<string, string>;
  /** Whether the narrow list, with the repository's patterns, allows this text. */
  isListed(command: string): boolean;
}

export interface Place extends Installation {
  /** Where the command runs. */
  directory: string;
}

type Words = readonly string[];

const MOST_WRAPPERS = 32;
/** With these, an allowed program would start another. */
const REDIRECTING_VARIABLE = /^(PATH|LD_PRELOAD|BASH_ENV|ENV|GIT_\w+)=/;
const SHELL_BUILTIN = /^(type|command|test|printf|echo|pwd|true|false)$/;
const OTHER_PACKAGE = /^(-[rwFC]|--(recursive|filter|workspaces?|ws|prefix|dir|cwd)|workspaces?)(=|$)/;
/** These bring an environment whose programs need not be in the workspace. */
const OWN_ENVIRONMENT = /^(uv|poetry|pipenv|pdm|hatch|rye|pixi|bundle)$/;

const isInstalled = (program: string, place: Place): boolean =>
  /^\w[\w.+-]*$/.test(program) &&
  programFolders(place.directory).some((folder) => place.exists(`${folder}/${program}`));

export const isAvailable = (program: string, place: Place): boolean =>
  SHELL_BUILTIN.test(program) || isInstalled(program, place) || place.isOnPath(program);

/** The programs of the project's toolchains and task runners, whether or not the machine has them. */
export function projectPrograms(place: Place): string[] {
  const has = (file: string): boolean =>
    foldersUpFrom(place.directory).some((folder) => place.exists(path.posix.join(folder, file)));
  const runners = Object.entries(TASK_RUNNERS).flatMap(([name, files]) => (files.some(has) ? name : []));
  return [...new Set([...place.toolchains.flatMap((toolchain) => Object.keys(TOOLCHAINS[toolchain])), ...runners])];
}

function isInWorkspace(file: string, place: Place): boolean {
  const found = path.isAbsolute(file)
    ? folderAt('.', path.relative(place.root, file))
    : folderAt(place.directory, file);
  return found !== undefined && place.exists(found);
}

function allowsVerb(words: Words, { verbs = [], installs = [] }: Program, place: Place): boolean {
  const operands = operandsOf(words);
  const allowed = place.canInstall ? [...verbs, ...installs] : verbs;
  return allowed.some((verb) => verb.split(' ').every((word, index) => operands[index] === word));
}

/** What looks like the verb may be the value of an option that is not known here, as in `npm --tag ls publish`. */
function mayHideVerb(words: Words, { installs = [] }: Program, place: Place): boolean {
  const certain = words.findIndex((word, at) => at > 0 && !word.startsWith('-') && !words[at - 1]?.startsWith('-'));
  const possible = words.slice(1, certain < 0 ? undefined : certain + 1);
  return possible.some((verb) => verb === 'publish' || (!place.canInstall && installs.includes(verb)));
}

/** A script or an installed program, through npm, pnpm, yarn or bun. */
function allowsPackageTask(words: Words, task: Words, place: Place): boolean {
  const [name = ''] = task;
  const manager = programName(words[0]);
  const before = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  const isRun = before.some((word) => /^run(-script)?$/.test(word));
  const scripts = place.scriptsIn(place.directory);
  // `npm run` alone lists the scripts.
  if (!name) return isRun || (manager === 'bun' && /^(-[ep]|--(eval|print))$/.test(words[1] ?? ''));
  // A script named `install` does not replace the manager's own command.
  if (!isRun && (programNamed(manager)?.installs?.includes(name) || /^(login|version|link)$/.test(name))) return false;
  if (scripts.has(name)) return !scriptShips(name, scripts);
  if (isNeverAllowed(name) || ships(task)) return false;
  if (isInstalled(name, place) || name === 'node') return allowsArguments(task, place);
  if (manager === 'bun' && isInWorkspace(name, place)) return true;
  const isElsewhere = before.some((word) => OTHER_PACKAGE.test(word));
  return isElsewhere && (isRun || isDevelopmentTool(name) || purposeOfName(name) !== undefined);
}

/** The program is one of the project's. This decides on what it is asked to do. */
function allowsArguments(words: Words, place: Place): boolean {
  const name = withoutVersion(programName(words[0]));
  const program = programNamed(name);
  if (program?.verbs && mayHideVerb(words, program, place)) return false;
  const task = program && packageTask(words);
  if (task) return allowsVerb(words, program, place) || allowsPackageTask(words, task, place);
  const module = name === 'python' ? words.indexOf('-m') : -1;
  if (module > 0 && operandsOf(words)[0] === words[module + 1]) {
    const inner = words.slice(module + 1);
    return !isNeverAllowed(inner[0] ?? '') && allowsArguments(inner, place);
  }
  if (ships(words)) return false;
  if (program?.verbs) return allowsVerb(words, program, place);
  if (!program?.hasTasks) return true;
  // Maven's `install` only fills the local cache.
  const installs = (task: string): boolean => task === 'install' && !name.startsWith('mvn') && !place.canInstall;
  return !operandsOf(words).some((task) => isShippingName(task) || installs(task));
}

function allowsProgram(command: readonly Word[], place: Place, hasOwnEnvironment: boolean): boolean {
  const words = command.map(({ text }) => text);
  const [first = '', ...args] = words;
  const name = programName(first);
  if (isNeverAllowed(name) && words.join(' ') !== 'env') return false;
  const isPath = first.includes('/');
  if (isPath ? isInWorkspace(first, place) : hasOwnEnvironment && isInWorkspace(first, place) && name.endsWith('.py'))
    return everydayVerdict(name, command) ?? allowsArguments(words, place);
  if (isPath && !/^(\/usr(\/local)?)?\/bin\/[^/]+$/.test(first)) return false;
  if (!isAvailable(name, place) && !(hasOwnEnvironment && /^[\w.-]+$/.test(name))) return false;
  if (args.length === 1 && /^--?version$/.test(args[0] ?? '')) return true;

  const everyday = everydayVerdict(name, command);
  if (everyday !== undefined) return everyday;
  if (/^(ba)?sh$/.test(name)) {
    const script = args.slice(args.findIndex((arg) => !/^-[eunxv]+$/.test(arg)));
    return isInWorkspace(script[0] ?? '-', place) && allowsArguments(script, place);
  }
  const isOwn =
    isInstalled(name, place) ||
    isDevelopmentTool(name) ||
    [...projectPrograms(place), ...place.checkPrograms].includes(withoutVersion(name));
  const isInEnvironment = hasOwnEnvironment && !place.isOnPath(name);
  return (isOwn || isInEnvironment) && allowsArguments(words, place);
}

export function allowsCommand(whole: readonly Word[], place: Place): boolean {
  let command = whole;
  let hasOwnEnvironment = false;
  for (let depth = 0; depth < MOST_WRAPPERS && command[0] && !command[0].isGlob; depth++) {
    const words = command.map(({ text }) => text);
    const wrapper = leadingWrapper(words, { inAnyFolder: true });
    if (!wrapper) {
      // A read-only command is listed with any options, which are looked at only where it comes first.
      const isListed =
        everydayVerdict(words[0] ?? '', command) ??
        place.isListed(commandText({ words: [...command], redirections: [] }));
      return (depth > 0 && isListed && words[0] !== 'cd') || allowsProgram(command, place, hasOwnEnvironment);
    }
    const own = words.slice(0, wrapper.length);
    const name = programName(own[0]);
    if (isAssignment(own[0]) ? REDIRECTING_VARIABLE.test(own[0] ?? '') : !isAvailable(name, place)) return false;
    hasOwnEnvironment ||= OWN_ENVIRONMENT.test(name);
    command = command.slice(wrapper.length);
    // Another package of the workspace has programs of its own.
    if (own.some((word) => OTHER_PACKAGE.test(word)) && isDevelopmentTool(command[0]?.text ?? '')) return true;
  }
  return false;
}
