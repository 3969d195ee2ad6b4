// Keeps paths that the model may not read out of the output of its commands. The sandbox covers the files themselves.
// This deals with git's copies of them, and with a run that has no sandbox.
import path from 'node:path';
import type { SimpleCommand } from '../sandbox/grammar.js';
import type { PathTest } from '../settings/protected-paths.js';
import { Problem } from '../text/problem.js';
import { confine } from './paths.js';
import type { Worktree } from './worktree.js';

const LOG_OPTION =
  /^(-\d+|-n\d*|--(oneline|graph|decorate|reverse|no-merges|no-color|all)|--(format|pretty|date|author|since|until|grep|max-count)=.*)$/s;
const DIFF_OPTION = /^(HEAD|-U\d+|-w|--(stat|name-only|name-status|no-color|check))$/;

export class Concealment {
  private constructor(
    private readonly root: string,
    /** Absolute paths, for the sandbox to cover. */
    readonly paths: readonly string[],
    private readonly isInHistory: boolean,
    private readonly isSandboxed: boolean,
  ) {}

  static none(root: string): Concealment {
    return new Concealment(root, [], false, true);
  }

  static async of(worktree: Worktree, gitView: string, mayRead: PathTest, isSandboxed: boolean): Promise<Concealment> {
    const entries = await worktree.git.fields(['ls-files', '-z', '-t', '--cached', '--others']);
    const files = entries.map((entry) => ({
      file: entry.slice(2).replace(/\/$/, ''),
      isTracked: !entry.startsWith('?'),
    }));
    const denied = files.filter(({ file }) => !mayRead(file));
    const open = new Set(files.filter(({ file }) => mayRead(file)).flatMap(({ file }) => foldersOf(file)));
    // Covering a folder also hides the names in it.
    const covers = denied.map(
      ({ file }) => foldersOf(file).find((folder) => !open.has(folder) && !mayRead(`${folder}/\u0001`)) ?? file,
    );
    const tracked = denied.filter(({ isTracked }) => isTracked).map(({ file }) => `${file}\0`);
    // Otherwise git would see a covered file as emptied, and print what it held.
    const view = worktree.git.with({ GIT_INDEX_FILE: path.join(gitView, 'index') });
    if (tracked.length > 0)
      await view.text(['update-index', '--skip-worktree', '-z', '--stdin'], { input: tracked.join('') });
    const paths = [...new Set(covers)].map((file) => path.join(worktree.root, file));
    return new Concealment(worktree.root, paths, tracked.length > 0, isSandboxed);
  }

  /** Throws if the command could print something that is concealed. */
  check({ words }: SimpleCommand, cwd: string): void {
    if (this.paths.length === 0) return;
    const [program = '', ...args] = words.map(({ text }) => text);
    const named = args.flatMap((arg) => [arg, arg.replace(/^-[^=]*=/, '')]).find((arg) => this.#isConcealed(arg, cwd));
    if (named) throw new Problem(`${named} may not be read.`);
    if (program === 'git' && (this.isInHistory || !this.isSandboxed) && !showsNoContent(args)) {
      throw new Problem(
        'Some files may not be read, so git is limited to status, a plain diff, and log without patches.',
      );
    }
    const wanders =
      words.some(({ isGlob }) => isGlob) ||
      ['find', 'diff'].includes(program) ||
      args.some((arg) => /^-[^-]*[rRd]|^--(rec|dere|dir|files0)/.test(arg));
    if (!this.isSandboxed && program !== 'git' && wanders) {
      throw new Problem(
        'Some files may not be read, so commands must name their files one by one. Use search or list_files.',
      );
    }
  }

  #isConcealed(argument: string, cwd: string): boolean {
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

/** Outermost first. */
function foldersOf(file: string): string[] {
  return [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));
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
