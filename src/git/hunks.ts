import type { Store } from './store.js';

/** From 1, with both ends. */
export interface LineRange {
  first: number;
  last: number;
}

/** The lines of `path` in `to` that its diff shows, with three lines of context, as GitHub's does. */
export async function hunksOf(store: Store, from: string, to: string, path: string): Promise<LineRange[]> {
  const source = (await store.renames(from, to)).find(([, target]) => target === path)?.[0] ?? path;
  const [before, after] = await Promise.all([store.entryAt(from, source), store.entryAt(to, path)]);
  if (!after) return [];
  const old = before?.oid ?? (await store.writeBlobs([Buffer.alloc(0)]))[0] ?? '';
  const diff = await store.git.text(['diff', '--no-ext-diff', '--no-textconv', '-U3', old, after.oid]);
  return [...diff.matchAll(/(?<=\n)@@ \S+ \+(\d+)(?:,(\d+))? @@/g)]
    .map(([, first, length = 1]) => ({ first: Number(first), last: Number(first) + Number(length) - 1 }))
    .filter(({ first, last }) => first <= last);
}
