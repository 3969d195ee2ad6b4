import { SUBMODULE_MODE, type Difference, type Store } from './store.js';

export interface ChangedFile extends Difference {
  /** The content before and after, one character for each byte. Empty where there is no file. */
  oldText: string;
  newText: string;
  renamedFrom?: string;
  renamedTo?: string;
}

type Texts = Map<string | undefined, string | undefined>;

/** One change is read for the checks, the inspection and the report. They share one copy of each blob. */
const lastTexts = new WeakMap<Store, Texts>();

export async function changedFiles(store: Store, origin: string, tree: string): Promise<ChangedFile[]> {
  const [differences, renames] = await Promise.all([store.differences(origin, tree), store.renames(origin, tree)]);
  const entries = differences.flatMap(({ before, after }) => [before, after]);
  const oids = [...new Set(entries.flatMap((entry) => (entry && entry.mode !== SUBMODULE_MODE ? entry.oid : [])))];
  const known = lastTexts.get(store);
  const missing = oids.filter((oid) => !known?.has(oid));
  const read = new Map(await store.convertBlobs(missing, (blob, index) => [missing[index], blob.toString('latin1')]));
  const texts: Texts = new Map(oids.map((oid) => [oid, known?.get(oid) ?? read.get(oid)]));
  lastTexts.set(store, texts);
  const [targets, sources] = [new Map(renames), new Map(renames.map(([from, to]) => [to, from]))];
  return differences.map((difference) => ({
    ...difference,
    oldText: texts.get(difference.before?.oid) ?? '',
    newText: texts.get(difference.after?.oid) ?? '',
    renamedFrom: sources.get(difference.path),
    renamedTo: targets.get(difference.path),
  }));
}
