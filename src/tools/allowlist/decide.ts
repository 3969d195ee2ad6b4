// The wide allowlist, which holds inside the sandbox: whether a simple command is one that an engineer would type here.
import path from 'node:path';
import { listOf, type Program, type Toolchain } from '../../programs/program.js';
import { isPublishCommand, isPublishScript } from '../../programs/publishing.js';
import { isDevelopmentTool, purposeOfName } from '../../programs/purpose.js';
import { hasVerb, isNeverAllowed, offeredPrograms, rowOf, withoutVersion } from '../../programs/table.js';
import { isPublishName } from '../../programs/task-names.js';
import type { ScriptFiles } from '../../shell/expand.js';
import { folderAt, foldersUpFrom } from '../../shell/folders.js';
import { commandText, type Word } from '../../shell/grammar.js';
import { packageScripts, packageTask } from '../../shell/tasks/package-scripts.js';
import { isAssignment, operandsOf, programName, type Words } from '../../shell/words.js';
import { leadingWrapper } from '../../shell/wrappers.js';
import { programFolders } from '../../workspace/search-path.js';
import { everydayVerdict } from './everyday.js';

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
  /** For the scripts of package.json. */
  files: ScriptFiles;
  /** Whether the narrow list, with the repository's patterns, allows this text. */
  isListed(command: string): boolean;
}

export interface AllowlistContext extends Installation {
  /** Where the command runs. */
  directory: string;
}

const MAX_WRAPPERS = 32;
/** With these, an allowed program would start another. */
const REDIRECTING_VARIABLE = /^(PATH|LD_PRELOAD|BASH_ENV|ENV|GIT_\w+)=/;
const SHELL_BUILTIN = /^(type|command|test|printf|echo|pwd|true|false)$/;
const OTHER_PACKAGE = /^(-[rwFC]|--(recursive|filter|workspaces?|ws|prefix|dir|cwd)|workspaces?)(=|$)/;
/** These bring an environment whose programs need not be in the workspace. */
const OWN_ENVIRONMENT = /^(uv|poetry|pipenv|pdm|hatch|rye|pixi|bundle)$/;

const isInstalled = (program: string, context: AllowlistContext): boolean =>
  /^\w[\w.+-]*$/.test(program) &&
  programFolders(context.directory).some((folder) => context.exists(`${folder}/${program}`));

export const isAvailable = (program: string, context: AllowlistContext): boolean =>
  SHELL_BUILTIN.test(program) || isInstalled(program, context) || context.isOnPath(program);

/** The programs of the project's toolchains and task runners, whether or not the machine has them. */
export function projectPrograms(context: AllowlistContext): string[] {
  const has = (file: string): boolean =>
    foldersUpFrom(context.directory).some((folder) => context.exists(path.posix.join(folder, file)));
  return offeredPrograms(context.toolchains, has);
}

function isInWorkspace(file: string, context: AllowlistContext): boolean {
  const found = path.isAbsolute(file)
    ? folderAt('.', path.relative(context.root, file))
    : folderAt(context.directory, file);
  return found !== undefined && context.exists(found);
}

function allowsVerb(words: Words, { verbs, networkVerbs }: Program, context: AllowlistContext): boolean {
  return hasVerb(words, [...listOf(verbs), ...(context.canInstall ? listOf(networkVerbs) : [])]);
}

/** What looks like the verb may be the value of an option that is not known here, as in `npm --tag ls publish`. */
function mayHideVerb(words: Words, { networkVerbs }: Program, context: AllowlistContext): boolean {
  const certain = words.findIndex((word, at) => at > 0 && !word.startsWith('-') && !words[at - 1]?.startsWith('-'));
  const possible = words.slice(1, certain < 0 ? undefined : certain + 1);
  return possible.some((verb) => verb === 'publish' || (!context.canInstall && listOf(networkVerbs).includes(verb)));
}

/** A script or an installed program, through npm, pnpm, yarn or bun. */
function allowsPackageTask(words: Words, task: Words, context: AllowlistContext): boolean {
  const [name = ''] = task;
  const manager = programName(words[0]);
  const before = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined);
  const isRun = before.some((word) => /^run(-script)?$/.test(word));
  const scripts = packageScripts(context.files, context.directory);
  // `npm run` alone lists the scripts.
  if (!name) return isRun || (manager === 'bun' && /^(-[ep]|--(eval|print))$/.test(words[1] ?? ''));
  // A script named `install` does not replace the manager's own command.
  if (!isRun && (listOf(rowOf(words)?.networkVerbs).includes(name) || /^(login|version|link)$/.test(name)))
    return false;
  if (scripts.has(name)) return !isPublishScript(name, context.directory, context.files);
  if (isNeverAllowed(name) || isPublishCommand(task)) return false;
  if (isInstalled(name, context) || name === 'node') return allowsArguments(task, context);
  if (manager === 'bun' && isInWorkspace(name, context)) return true;
  const isElsewhere = before.some((word) => OTHER_PACKAGE.test(word));
  return isElsewhere && (isRun || isDevelopmentTool(name) || purposeOfName(name) !== undefined);
}

/** The program is one of the project's. This decides on what it is asked to do. */
function allowsArguments(words: Words, context: AllowlistContext): boolean {
  const name = withoutVersion(programName(words[0]));
  const program = rowOf([name]);
  if (program?.verbs && mayHideVerb(words, program, context)) return false;
  const task = packageTask(words);
  if (task && program?.verbs) return allowsVerb(words, program, context) || allowsPackageTask(words, task, context);
  const module = name === 'python' ? words.indexOf('-m') : -1;
  if (module > 0 && operandsOf(words)[0] === words[module + 1]) {
    const inner = words.slice(module + 1);
    return !isNeverAllowed(inner[0] ?? '') && allowsArguments(inner, context);
  }
  if (isPublishCommand(words)) return false;
  if (program?.verbs) return allowsVerb(words, program, context);
  if (program?.takes !== 'tasks') return true;
  // Maven's `install` only fills the local cache.
  const installs = (task: string): boolean => task === 'install' && !name.startsWith('mvn') && !context.canInstall;
  return !operandsOf(words).some((task) => isPublishName(task) || installs(task));
}

function allowsProgram(command: readonly Word[], context: AllowlistContext, hasOwnEnvironment: boolean): boolean {
  const words = command.map(({ text }) => text);
  const [first = '', ...args] = words;
  const name = programName(first);
  if (isNeverAllowed(name) && words.join(' ') !== 'env') return false;
  const isPath = first.includes('/');
  if (
    isPath ? isInWorkspace(first, context) : hasOwnEnvironment && isInWorkspace(first, context) && name.endsWith('.py')
  )
    return everydayVerdict(name, command) ?? allowsArguments(words, context);
  if (isPath && !/^(\/usr(\/local)?)?\/bin\/[^/]+$/.test(first)) return false;
  if (!isAvailable(name, context) && !(hasOwnEnvironment && /^[\w.-]+$/.test(name))) return false;
  if (args.length === 1 && /^--?version$/.test(args[0] ?? '')) return true;

  const everyday = everydayVerdict(name, command);
  if (everyday !== undefined) return everyday;
  if (/^(ba)?sh$/.test(name)) {
    const script = args.slice(args.findIndex((arg) => !/^-[eunxv]+$/.test(arg)));
    return isInWorkspace(script[0] ?? '-', context) && allowsArguments(script, context);
  }
  const isOwn =
    isInstalled(name, context) ||
    isDevelopmentTool(name) ||
    [...projectPrograms(context), ...context.checkPrograms].includes(withoutVersion(name));
  const isInEnvironment = hasOwnEnvironment && !context.isOnPath(name);
  return (isOwn || isInEnvironment) && allowsArguments(words, context);
}

export function allowsCommand(whole: readonly Word[], context: AllowlistContext): boolean {
  let command = whole;
  let hasOwnEnvironment = false;
  for (let depth = 0; depth < MAX_WRAPPERS && command[0] && !command[0].isGlob; depth++) {
    const words = command.map(({ text }) => text);
    const wrapper = leadingWrapper(words, { inAnyFolder: true });
    if (!wrapper) {
      // A read-only command is listed with any options, which are looked at only where it comes first.
      const isListed =
        everydayVerdict(words[0] ?? '', command) ??
        context.isListed(commandText({ words: [...command], redirections: [] }));
      return (depth > 0 && isListed && words[0] !== 'cd') || allowsProgram(command, context, hasOwnEnvironment);
    }
    const own = words.slice(0, wrapper.length);
    const name = programName(own[0]);
    if (isAssignment(own[0]) ? REDIRECTING_VARIABLE.test(own[0] ?? '') : !isAvailable(name, context)) return false;
    hasOwnEnvironment ||= OWN_ENVIRONMENT.test(name);
    command = command.slice(wrapper.length);
    // Another package of the workspace has programs of its own.
    if (own.some((word) => OTHER_PACKAGE.test(word)) && isDevelopmentTool(command[0]?.text ?? '')) return true;
  }
  return false;
}
