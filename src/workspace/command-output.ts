import type { Store } from '../git/store.js';
import { raw, readable } from '../sandbox/raw-paths.js';
import { isCacheOrReport, isCommittedOutput, isSnapshotOutput, outputFolderOf } from './byproducts.js';
import type { WorktreeIndex } from './worktree-index.js';
import type { Running, WorktreeState } from './worktree-state.js';

/** What a command wrote that is not part of the change. */
export interface Dropped {
  /** New files, which stay on disk. */
  created: string[];
  /** Tracked files, which are back as they were. */
  restored: string[];
}

/** Untracked files that are the run's own work, as far as is known. */
export async function newFiles(index: WorktreeIndex, state: WorktreeState): Promise<string[]> {
  return (await index.untracked()).filter((file) => !state.isLeftover(file) && !state.byproducts.has(file));
}

/** Divides what a command wrote between the change and the by-products. */
export async function sortOutput(
  store: Store,
  index: WorktreeIndex,
  state: WorktreeState,
  { writer, tree }: Running,
): Promise<Dropped> {
  const { byproducts, unstorable } = state;
  const earlier = new Set(unstorable.keys());
  await index.stage(await index.modified(), state.current.baseline);
  const spoilt = [...unstorable.keys()].filter((file) => !earlier.has(file));
  const now = await index.tree();
  const rewritten = now === tree ? [] : (await store.differences(tree, now)).map((d) => d.path);
  if (writer === 'check' && (now !== tree || spoilt.length > 0)) {
    await index.layOut(tree);
    for (const file of spoilt) unstorable.delete(file);
  }

  const created = (await newFiles(index, state)).filter((file) => !earlier.has(file));
  const written = [...created, ...byproducts.touched()];
  let meant: string[] = [];
  if (writer === 'update') {
    // A runner does not write a snapshot again if an earlier, plain run already got it right.
    meant = [...written.filter((file) => !isCacheOrReport(file)), ...byproducts.files.filter(isSnapshotOutput)];
  } else if (writer === 'build') {
    const tracked = await index.trackedIn([...new Set(written.flatMap((file) => outputFolderOf(file) ?? []))]);
    const rebuilt = rewritten.map(raw);
    meant = written.filter((file) => isCommittedOutput(file, rebuilt, tracked));
  }
  byproducts.add(written);
  byproducts.release(meant);
  state.save({ running: undefined });
  return {
    created: created.filter((file) => byproducts.has(file)).map(readable),
    restored: writer === 'check' ? [...rewritten, ...spoilt.map(readable)] : [],
  };
}
