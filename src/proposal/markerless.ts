// Conflicts that leave no markers: in a binary file, a link or a submodule, or over a deletion, a move or a mode.
// git leaves one side in place, so a merge would settle them even if nobody had looked.
import type { Merge, Store } from '../git/store.js';
import { hasConflictMarkers } from './conflict-markers.js';

export interface MarkerlessConflict {
  path: string;
  /** Whose version of the path the tree has. */
  side: 'branch' | 'base' | 'neither';
  isPresent: boolean;
}

/** How `tree` settles each of them, in the merge of `base` into `branch`. */
export async function markerlessConflicts(
  store: Store,
  merged: Merge,
  { branch, base, tree }: { branch: string; base: string; tree: string },
): Promise<MarkerlessConflict[]> {
  const conflicts: MarkerlessConflict[] = [];
  for (const path of merged.conflicts) {
    const isMarked = hasConflictMarkers((await store.fileAt(merged.tree, path))?.toString('latin1') ?? '');
    if (isMarked && !merged.beyondContent.includes(path)) continue;
    const [kept, ours, theirs] = await Promise.all(
      [tree, branch, base].map((side) => store.git.text(['ls-tree', side, '--', path])),
    );
    const side = ours === theirs ? 'neither' : kept === ours ? 'branch' : kept === theirs ? 'base' : 'neither';
    conflicts.push({ path, side, isPresent: Boolean(kept) });
  }
  return conflicts;
}
