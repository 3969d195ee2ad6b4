// Keeps paths that the model may not read out of the output of its commands. The sandbox covers the files themselves.
// This deals with git's copies of them, and with a run that has no sandbox.
import path from 'node:path';
import type { SimpleCommand } from '../shell/grammar.js';
import { foldersOf } from '../sandbox/raw-paths.js';
import type { PathTest } from '../settings/protected-paths.js';
import { UserError } from '../text/errors.js';
import { unwrapped } from '../shell/wrappers.js';
import { pathsMatching } from './hidden.js';
import { confine } from './paths.js';
import type { Worktree } from './worktree.js';
import { programName } from '../shell/words.js';

const LOG_OPTION =
  /^(-\d+|-n\d*|--(oneline|graph|decorate|reverse|no-merges|no-color|all)|--(format|pretty|date|author|since|until|grep|max-count)=.*)$/s;
/** Not HEAD: during a merge the index differs from it in files that are unreadable. */
const DIFF_OPTION = /^(-U\d+|-w|--(stat|name-only|name-status|no-color|check))$/;
/** To these, -r and -d do not mean a walk through folders. */
const NEVER_RECURSIVE = ['cut', 'echo', 'nl', 'sort', 'tr', 'uniq'];

export class UnreadablePaths {
  #isStale = false;

  private constructor(
    private readonly root: string,
    /** Absolute paths, for the sandbox to cover. */
    public paths: readonly string[],
    private readonly limitsGit: boolean,
    private readonly isSandboxed: boolean,
    private readonly findPaths: () => Promise<string[]>,
  ) {}

  static none(root: string): UnreadablePaths {
    return new UnreadablePaths(root, [], false, true, () => Promise.resolve([]));
  }

  /** `inLayer` lists the files that only the model's commands see. */
  static async of(
    worktree: Worktree,
    mayRead: PathTest,
    { isSandboxed, isInHistory }: { isSandboxed: boolean; isInHistory: boolean },
    inLayer: () => string[],
  ): Promise<UnreadablePaths> {
    const findPaths = async (): Promise<string[]> => {
      const files = [...(await pathsMatching(worktree, () => true)), ...inLayer()];
      return coversFor(files, mayRead).map((file) => path.join(worktree.root, file));
    };
    const paths = await findPaths();
    const limitsGit = isInHistory || (!isSandboxed && paths.length > 0);
    return new UnreadablePaths(worktree.root, paths, limitsGit, isSandboxed, findPaths);
  }

  /** Code has run, and may have written a file that must be covered too, such as a log. */
  expire(): void {
    this.#isStale = true;
  }

  async refresh(): Promise<void> {
    if (!this.#isStale) return;
    this.paths = await this.findPaths();
    this.#isStale = false;
  }

  /** Throws if the command could print something that is unreadable. */
  check({ words }: SimpleCommand, cwd: string): void {
    const [program = '', ...args] = words.map(({ text }) => text);
    this.checkArguments(args, cwd);
    const [inner, ...innerArgs] = unwrapped([program, ...args]);
    if (programName(inner) === 'git' && this.limitsGit && !showsNoContent(innerArgs)) {
      throw new UserError(
        'Some files may not be read, so git is limited to status, a plain diff, and log without patches.',
      );
    }
    if (this.isSandboxed || this.paths.length === 0 || program === 'git') return;
    const walksFolders =
      words.some(({ isGlob }) => isGlob) ||
      ['find', 'diff'].includes(program) ||
      args.some((arg) => /^--(rec|dere|dir|fil)/.test(arg)) ||
      (!NEVER_RECURSIVE.includes(program) && args.some((arg) => /^-[^-]*[rRd]/.test(arg)));
    if (walksFolders) {
      throw new UserError(
        'Some files may not be read, so commands must name their files one by one. Use search or list_files.',
      );
    }
  }

  /** Throws if one of them names something that is unreadable, also as an option's value. */
  checkArguments(args: readonly string[], cwd: string): void {
    if (this.paths.length === 0) return;
    const named = args
      .flatMap((arg) => [arg, arg.replace(/^-[^=]*=|^-[a-zA-Z]*?f/, '')])
      .find((arg) => this.#isUnreadable(arg, cwd));
    if (named) throw new UserError(`${named} may not be read.`);
  }

  #isUnreadable(argument: string, cwd: string): boolean {
    try {
      const file = path.join(
        this.root,
        confine(this.root, path.isAbsolute(argument) ? argument : `${cwd}/${argument}`),
      );
      return this.paths.some((cover) => file === cover || file.startsWith(cover + path.sep));
    } catch {
      return false;
    }
  }
}

/** Where it can, it covers a whole folder, which also hides the names in it. */
function coversFor(files: string[], mayRead: PathTest): string[] {
  const denied = new Set(files.filter((file) => !mayRead(file)));
  const open = new Set(files.filter((file) => !denied.has(file)).flatMap(foldersOf));
  const isAllUnreadable = (folder: string): boolean => !open.has(folder) && !mayRead(`${folder}/\u0001`);
  return [...new Set([...denied].map((file) => foldersOf(file).find(isAllUnreadable) ?? file))];
}

function showsNoContent([subcommand, ...args]: string[]): boolean {
  const options = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  if (subcommand === 'status')
    return options.every((arg) => /^(-s|-b|-sb|--short|--branch|--porcelain)$|^[^-]/.test(arg));
  if (subcommand === 'log') return options.every((arg) => !arg.startsWith('-') || LOG_OPTION.test(arg));
  return (
    subcommand === 'diff' &&
    options.every((arg) => DIFF_OPTION.test(arg)) &&
    !args.some((arg) => path.isAbsolute(arg) || arg.includes('..'))
  );
}
