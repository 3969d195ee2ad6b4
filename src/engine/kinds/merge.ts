// The harness merges. The model is needed only for what git could not settle.
import type { Store } from '../../git/store.js';
import { hasConflictMarkers } from '../../proposal/inspect.js';
import type { PathTest } from '../../settings/protected-paths.js';
import { keepsSeparator } from '../../proposal/conflict-markers.js';
import type { Task } from '../task.js';
import { UserError } from '../../text/errors.js';
import type { Files } from '../../workspace/files.js';

export interface Merging {
  /** With conflict markers in it. */
  tree: string;
  /** For `setup`, which could not read a manifest with markers: the branch's own side of each conflict. */
  readableTree: string;
  conflicts: string[];
  /** Each of those as git left it, one character for each byte. */
  conflicted: Map<string, string>;
  /** For the model. */
  facts: string[];
}

export async function startMerge(
  store: Store,
  { start, merge }: Pick<Task, 'start' | 'merge'>,
  isProtected: PathTest,
): Promise<Merging | undefined> {
  if (!merge) return undefined;
  const { tree, conflicts } = await store.merge(start, merge);
  const blocked = conflicts.filter(isProtected);
  if (blocked.length > 0)
    throw new UserError(`The merge conflicts in a protected file: ${blocked.join(', ')}. Merge it by hand.`);
  const ours = (await store.differences(tree, start)).filter(({ path }) => conflicts.includes(path));
  const conflicted = new Map<string, string>();
  for (const path of conflicts) conflicted.set(path, (await store.fileAt(tree, path))?.toString('latin1') ?? '');
  const resolve =
    `These files conflict: ${conflicts.join(', ')}. Between the markers, ${start} is this branch and ${merge} is the base. ` +
    'Keep what both sides meant, and remove every marker. A file without markers is binary, or was deleted or moved on one side.';
  return {
    tree,
    readableTree: await store.treeWith(tree, ours),
    conflicts,
    conflicted,
    facts: [
      'The harness has merged the base branch into these files.',
      conflicts.length > 0 ? resolve : 'There was no conflict.',
    ],
  };
}

export function remainingConflicts({ conflicts, conflicted }: Merging, files: Files): string[] {
  return conflicts.filter((file) => {
    const text = files.kindOf(file) === 'file' ? files.read(file, false).toString('latin1') : '';
    return hasConflictMarkers(text) || keepsSeparator(conflicted.get(file) ?? '', text);
  });
}
