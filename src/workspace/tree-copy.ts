// The trial and the checks have a tree of their own, so that they can run while the model edits, and see nothing that
// its commands left. A file keeps its time until it changes, so a compiler's cache stays good for it.
import fs from 'node:fs';
import path from 'node:path';
import { copyIndex } from '../git/checkout.js';
import type { Git } from '../git/git.js';
import { SUBMODULE_MODE } from '../git/store.js';
import { copyFiles } from './copy-files.js';
import type { Worktree } from './worktree.js';

/** The index describes the real files, of which the copies have only the size and the time. */
const BY_SIZE_AND_TIME = [
  ['core.checkStat', 'minimal'],
  ['core.trustctime', 'false'],
] as const;

export class TreeCopy {
  readonly root: string;
  readonly git: Git;
  #tree: string | undefined;

  private constructor(
    /** Holds the index. */
    readonly folder: string,
    worktree: Worktree,
  ) {
    this.root = path.join(folder, 'files');
    fs.mkdirSync(this.root);
    this.git = worktree.git.with({ GIT_WORK_TREE: this.root, GIT_INDEX_FILE: path.join(folder, 'index') }, this.root);
  }

  /**
   * To be called before the model has changed anything. `mayLink` says that nothing writes to leftovers in place: the
   * file tools refuse to, and commands have a layer.
   */
  static async of(worktree: Worktree, parent: string, mayLink: boolean): Promise<TreeCopy> {
    const copy = new TreeCopy(fs.mkdtempSync(path.join(parent, 'tree-')), worktree);
    copyIndex(worktree.store.directory, copy.folder);
    const [entries, others] = await Promise.all([
      worktree.git.rawFields(['ls-files', '-z', '--stage']),
      // Without the rules for ignoring, and with empty folders, which an earlier step may have made for the checks.
      worktree.git.rawFields(['ls-files', '-z', '--others', '--directory']),
    ]);
    const pathsOf = (isSubmodule: boolean): string[] =>
      entries
        .filter((entry) => entry.startsWith(SUBMODULE_MODE) === isSubmodule)
        .map((entry) => entry.replace(/^[^\t]*\t/, ''));
    await copyFiles(worktree.root, copy.root, pathsOf(false));
    const leftovers = [...pathsOf(true), ...others.map((file) => file.replace(/\/$/, ''))];
    await copyFiles(worktree.root, copy.root, leftovers, { mayLink });
    return copy;
  }

  async layOut(tree: string): Promise<void> {
    if (tree === this.#tree) return;
    this.#tree = undefined;
    await this.git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree], { config: BY_SIZE_AND_TIME });
    this.#tree = tree;
  }
}
