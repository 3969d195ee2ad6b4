// Strays are the files in the workspace that are neither in the store's index nor leftovers. All paths are raw.
import fs from 'node:fs';
import path from 'node:path';
import { below, childrenOf, PathSet, removeBelow, statBelow, unlock } from '../sandbox/raw-paths.js';
import { codeOf } from '../text/errors.js';
import type { Git } from '../git/git.js';
import type { Store } from '../git/store.js';

/** What this needs of the worktree, which itself uses strays. */
interface Worktree {
  readonly root: string;
  readonly store: Store;
  readonly git: Git;
  readonly rawLeftovers: readonly string[];
  readonly addedToLeftovers: Iterable<string>;
}

/** A container of an earlier step may have left a folder that belongs to another user. */
function isListable(root: string, folder: string): boolean {
  try {
    fs.accessSync(below(root, folder), fs.constants.R_OK | fs.constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

export class Strays {
  /** git lists no empty folder or socket among the leftovers, but an earlier step may have made one for the checks. */
  readonly #found = new Set<string>();

  private constructor(private readonly worktree: Worktree) {}

  /** To be called before the model has done anything. */
  static async from(worktree: Worktree): Promise<Strays> {
    const strays = new Strays(worktree);
    await strays.#find((file) => Boolean(strays.#found.add(file)));
    return strays;
  }

  /** Needs nothing from the start of the run, so the post step can do it too. git knows every file that was there. */
  static async removeMadeSince(worktree: Worktree, sinceMs: number): Promise<void> {
    const wasThere = (file: string): boolean => {
      const stats = statBelow(worktree.root, file);
      return !stats || (!stats.isFile() && !stats.isSymbolicLink() && stats.birthtimeMs < sinceMs);
    };
    for (const file of await new Strays(worktree).#find(wasThere)) removeBelow(worktree.root, file);
  }

  async remove(): Promise<void> {
    for (const file of await this.#find()) removeBelow(this.worktree.root, file);
  }

  /**
   * Moves them, and the files in `also`, out of the workspace, and returns a function that puts them back.
   * Those that cannot be moved without copying are deleted.
   */
  async setAside(also: readonly string[]): Promise<() => void> {
    const { root, store } = this.worktree;
    const strays = await this.#find();
    const covered = new PathSet(strays);
    const files = [...strays, ...also.filter((file) => !covered.covers(file))];
    if (files.length === 0) return () => undefined;
    const aside = fs.mkdtempSync(path.join(store.directory, 'aside-'));
    const moved = [...files.entries()].filter(([index, file]) => {
      const stats = statBelow(root, file);
      if (!stats) return false;
      if (stats.isDirectory()) unlock(root, file, stats);
      try {
        fs.renameSync(below(root, file), path.join(aside, String(index)));
        return true;
      } catch (error) {
        if (codeOf(error) !== 'EXDEV') throw error;
        if (covered.covers(file)) removeBelow(root, file);
        return false;
      }
    });
    return () => {
      for (const [index, file] of moved) {
        fs.mkdirSync(below(root, path.posix.dirname(file)), { recursive: true });
        removeBelow(root, file);
        fs.renameSync(path.join(aside, String(index)), below(root, file));
      }
      fs.rmdirSync(aside);
    };
  }

  async #find(wasThere = (file: string): boolean => this.#found.has(file)): Promise<string[]> {
    const { root, git, rawLeftovers } = this.worktree;
    const leftovers = new PathSet(rawLeftovers);
    const straysAt = (file: string): string[] => {
      if (leftovers.covers(file)) return [];
      const isOld = wasThere(file);
      if (!statBelow(root, file)?.isDirectory()) return isOld ? [] : [file];
      if (!isOld && !leftovers.hasAnyIn(file)) return [file];
      return isListable(root, file) ? childrenOf(root, file).flatMap(straysAt) : [];
    };
    // Without the rules for ignoring, and without a walk through any folder that has no tracked file.
    const listed = await git.rawFields(['ls-files', '-z', '--others', '--directory']);
    const outside = listed.flatMap((file) => straysAt(file.replace(/\/$/, '')));
    return [...outside, ...this.worktree.addedToLeftovers];
  }
}
