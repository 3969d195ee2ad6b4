import path from 'node:path';
import { statIfPresent } from '../sandbox/paths.js';
import type { PathTest } from '../settings/protected-paths.js';
import type { Worktree } from './worktree.js';

/** Every file that the test picks out, ignored ones too. */
export async function pathsMatching(worktree: Worktree, test: PathTest): Promise<string[]> {
  const files = await worktree.git.fields(['ls-files', '-z', '--cached', '--others']);
  return files.map((file) => file.replace(/\/$/, '')).filter(test);
}

/**
 * Finds what the sandbox must cover in the workspace. Without `everywhere` only what earlier steps left is looked at,
 * which spares a walk of the whole tree.
 */
export function hiddenFinder(worktree: Worktree, isHidden: PathTest, everywhere: boolean): () => Promise<string[]> {
  const outermost = (file: string): string =>
    file.includes('/') && isHidden(path.posix.dirname(file)) ? outermost(path.posix.dirname(file)) : file;
  const find = async (): Promise<string[]> => {
    const leftovers = worktree.leftovers;
    const matches = everywhere ? await pathsMatching(worktree, isHidden) : leftovers.filter(isHidden);
    const paths = [...new Set(matches.map(outermost))].map((file) => path.join(worktree.root, file));
    return paths.filter((file) => statIfPresent(file));
  };
  let found: { leftovers: number; paths: Promise<string[]> } | undefined;
  // Setup may add more, and nothing else can: what a command makes, it has seen.
  return () => {
    if (found?.leftovers !== worktree.leftoverCount) found = { leftovers: worktree.leftoverCount, paths: find() };
    return found.paths;
  };
}
