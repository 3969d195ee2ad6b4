import path from 'node:path';
import { copyIfPresent, writeGitFolder } from '../git/checkout.js';
import type { Worktree } from './worktree.js';

/**
 * Writes the git folder that commands see. It stands at the commit being worked on, whatever the workflow checked
 * out, and it is made from a list of harmless parts, so no stored credential, hook or driver is in it.
 */
export function writeGitView(worktree: Worktree, directory: string, commit: string, objectFolders: string[]): void {
  const { checkout, store } = worktree;
  writeGitFolder(directory, commit, objectFolders, checkout);
  copyIfPresent(checkout.commonDir, directory, ['packed-refs', 'refs']);
  copyIfPresent(store.directory, directory, ['index', 'shallow']);
}

export function objectFoldersOf({ checkout, store }: Worktree): string[] {
  return [path.join(checkout.commonDir, 'objects'), path.join(store.directory, 'objects')];
}
