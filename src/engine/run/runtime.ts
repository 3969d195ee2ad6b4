import type { Environment } from '../../git/git.js';
import type { Journal } from '../../journal/journal.js';
import type { Worktree } from '../../workspace/worktree.js';
import type { RunFolder } from './run-folder.js';

/** Where a run takes place. The Action and the command line each make one. */
export interface Runtime {
  worktree: Worktree;
  /** If the worktree is a copy, the original's path. The sandbox shows the copy there too. */
  originalRoot?: string;
  folder: RunFolder;
  journal: Journal;
  env: Environment;
  /** Where the built action is. */
  distDir: string;
  fetch: typeof fetch;
  /** Aborts with a `Stopped` when someone cancels the run. */
  cancelled: AbortSignal;
}
