import { SUBMODULE_MODE, type Difference, type Store } from './store.js';

export interface ChangedFile extends Difference {
  /** The content before and after, one character for each byte. Empty where there is no file. */
  oldText: string;
  newText: string;
  renamedFrom?: string;
  renamedTo?: string;
}

export async function changedFiles(store: Store, origin: string, tree: string): Promise<ChangedFile[]> {
  const [differences, renames] = await Promise.all([store.differences(origin, tree), store.renames(origin, tree)]);
  const entries = differences.flatMap(({ before, after }) => [before, after]);
  const oids = [...new Set(entries.flatMap((entry) => (entry && entry.mode !== SUBMODULE_MODE ? entry.oid : [])))];
  const texts = new Map((await store.readBlobs(oids)).map((blob, index) => [oids[index], blob.toString('latin1')]));
  const [targets, sources] = [new Map(renames), new Map(renames.map(([from, to]) => [to, from]))];
  return differences.map((difference) => ({
    ...difference,
    oldText: texts.get(difference.before?.oid) ?? '',
    newText: texts.get(difference.after?.oid) ?? '',
    renamedFrom: sources.get(difference.path),
    renamedTo: targets.get(difference.path),
  }));
}
