// Decides what of a proposal may leave the runner. It reads trees and raw blobs, and runs nothing of the repository's.
import { changedFiles, type ChangedFile } from '../git/changed-files.js';
import { nulSeparated } from '../git/git.js';
import { SUBMODULE_MODE, type Difference, type Store } from '../git/store.js';
import type { Redactor } from '../redact/redactor.js';
import type { PathTest } from '../settings/protected-paths.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { addedSecret } from './added-secret.js';
import { applyChange, describeChange, PART_OF_A_MOVE } from './change.js';
import { hasConflictMarkers } from './conflict-markers.js';
import { markerlessConflicts, type MarkerlessConflict } from './markerless.js';
import type { Proposal } from './proposal.js';
import { treeWithSettings } from './setup.js';

export interface Inspected {
  /** Without the withheld files, and naming them. */
  proposal: Proposal;
  /** What the change is measured from: the base, or git's merge. */
  origin: string;
  tree: string;
  files: ChangedFile[];
  /** Files of a merge that are still in conflict. */
  unresolved: string[];
  /** Only in a merge. */
  markerless?: MarkerlessConflict[];
}

export interface Inspector {
  store: Store;
  redactor: Redactor;
  isProtected: PathTest;
}

/** The `filter` attribute of each path, before or after the change. A filter's program is never run. */
async function filtersOf(store: Store, from: string, to: string, files: Difference[]): Promise<Map<string, string>> {
  const filters = new Map<string, string>();
  if (files.length === 0) return filters;
  const paths = files.map(({ path }) => path);
  for (const tree of paths.some((path) => path.endsWith('.gitattributes')) ? [from, to] : [from]) {
    const fields = await store.withIndexOf(tree, (git) =>
      git.fields(['check-attr', '--cached', '-z', '--stdin', 'filter'], { input: nulSeparated(paths) }),
    );
    for (let index = 0; index < fields.length; index += 3) {
      const [path = '', , filter = ''] = fields.slice(index, index + 3);
      if (filter !== 'unspecified' && filter !== 'unset') filters.set(path, filter);
    }
  }
  return filters;
}

function objectionToPlace(file: Difference, filter: string | undefined, isProtected: PathTest): string | undefined {
  if (isProtected(file.path)) return 'it is protected';
  if (file.before?.mode === SUBMODULE_MODE || file.path.toLowerCase() === '.gitmodules')
    return 'it changes a submodule';
  if (filter === 'lfs') return 'it is stored with Git LFS, and Patchbay uploads no LFS objects';
  return filter && `it needs the git filter "${filter}", and Patchbay runs no filters`;
}

function objectionToContent(file: ChangedFile, earlier: string, redactor: Redactor): string | undefined {
  const secret = file.after && addedSecret(file, earlier, redactor);
  return secret && `it adds what looks like a secret (${secret})`;
}

/** Half a rename would delete or duplicate a file, and a file in a folder's place would delete what is in it. */
function dependsOn(file: ChangedFile, other: string): boolean {
  const isNested = other.startsWith(`${file.path}/`) || file.path.startsWith(`${other}/`);
  return isNested || other === file.renamedFrom || other === file.renamedTo;
}

/** The files that differ between two trees, and why any of them may not be published. */
export async function objectionsTo(
  origin: string,
  whole: string,
  { store, redactor, isProtected }: Inspector,
): Promise<{ all: ChangedFile[]; reasons: Map<string, string> }> {
  const all = whole === origin ? [] : await changedFiles(store, origin, whole);
  const filters = await filtersOf(store, origin, whole, all);

  const byPath = new Map(all.map((file) => [file.path, file]));
  const reasons = new Map<string, string>();
  for (const file of all) {
    const earlier = byPath.get(file.renamedFrom ?? file.path)?.oldText ?? '';
    const reason =
      objectionToPlace(file, filters.get(file.path), isProtected) ?? objectionToContent(file, earlier, redactor);
    if (reason) reasons.set(file.path, reason);
  }
  for (const path of reasons.keys()) {
    for (const file of all.filter((other) => !reasons.has(other.path) && dependsOn(other, path))) {
      reasons.set(file.path, PART_OF_A_MOVE);
    }
  }
  return { all, reasons };
}

export async function inspect(proposal: Proposal, inspector: Inspector): Promise<Inspected> {
  const { store, redactor } = inspector;
  const merged = proposal.merge ? await store.merge(proposal.base, proposal.merge) : undefined;
  const origin = merged?.tree ?? (await store.treeOf(proposal.base));
  const whole = proposal.files.length > 0 ? await applyChange(store, origin, proposal.files) : origin;
  const { all, reasons } = await objectionsTo(origin, whole, inspector);
  const files = all.filter(({ path }) => !reasons.has(path));
  const tree = reasons.size > 0 ? await store.treeWith(origin, files) : whole;
  const withheld = [...reasons].map(([path, reason]) => ({ path: redactor.redact(path), reason }));
  const publishable = {
    ...proposal,
    files: proposal.files.filter(({ path }) => !reasons.has(path)),
    withheld: [...proposal.withheld, ...withheld],
  };
  const unresolved = merged ? await unresolvedIn(store, tree, merged.conflicts, files) : [];
  const sides = { branch: proposal.base, base: proposal.merge ?? proposal.base, tree };
  const markerless = merged && (await markerlessConflicts(store, merged, sides));
  return { proposal: publishable, origin, tree, files, unresolved, markerless };
}

/** The one change that may touch the settings file. It is written here, from the accepted commands and nothing else. */
export async function inspectSetup(proposal: Proposal, inspector: Inspector): Promise<Inspected> {
  const { store } = inspector;
  const { base, setup } = proposal;
  const tree = setup?.accepted ? await treeWithSettings(store, base, setup.accepted.settings) : base;
  const written = { ...proposal, merge: undefined, ...(await describeChange(store, base, tree)) };
  return inspect(written, { ...inspector, isProtected: (path) => path !== SETTINGS_FILE });
}

/**
 * The tree that the change makes of `tip`, or nothing on a conflict. A rebase follows renames and meets new attributes,
 * so an edit can land where the inspection would have withheld it. That counts as a conflict.
 */
export async function rebase(
  { proposal, origin, tree, files }: Inspected,
  tip: string,
  { store, isProtected }: Pick<Inspector, 'store' | 'isProtected'>,
): Promise<string | undefined> {
  // Newer commands replace those of an earlier search, with which their lines would always conflict.
  if (proposal.setup?.accepted)
    return treeWithSettings(store, tip, proposal.setup.accepted.settings).catch(() => undefined);
  const rebased = await store.replay(proposal.base, tree, tip);
  if (!rebased) return undefined;
  // What a merge brings from the base branch is not the model's work, and may be protected.
  const merged = new Set((await store.differences(proposal.base, origin)).map(({ path }) => path));
  for (const { path } of files) merged.delete(path);
  const landed = (await store.differences(tip, rebased)).filter(({ path }) => !merged.has(path));
  const filters = await filtersOf(store, tip, rebased, landed);
  return landed.some((file) => objectionToPlace(file, filters.get(file.path), isProtected)) ? undefined : rebased;
}

async function unresolvedIn(store: Store, tree: string, conflicts: string[], files: ChangedFile[]): Promise<string[]> {
  const copied = files.filter((file) => hasConflictMarkers(file.newText) && !hasConflictMarkers(file.oldText));
  const unresolved = new Set(copied.map(({ path }) => path));
  for (const path of conflicts) {
    if (hasConflictMarkers((await store.fileAt(tree, path))?.toString('latin1') ?? '')) unresolved.add(path);
  }
  return [...unresolved];
}
