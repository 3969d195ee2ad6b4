import { setImmediate } from 'node:timers/promises';
import type { Store } from '../git/store.js';
import type { RepositoryFiles } from './project.js';

const LARGEST_MANIFEST = 4 * 1024 * 1024;

/** Reads that are asked for together go to git together, since starting it costs more than reading. */
export async function filesAt(store: Store, commit: string): Promise<RepositoryFiles> {
  const entries = new Map<string, { mode: string; oid: string }>();
  for (const line of await store.git.fields(['ls-tree', '-r', '-z', commit])) {
    const [mode = '', type, oid = ''] = line.slice(0, line.indexOf('\t')).split(' ');
    if (type === 'blob') entries.set(line.slice(line.indexOf('\t') + 1), { mode, oid });
  }

  const texts = new Map<string, Promise<string | undefined>>();
  let batch: { oids: string[]; blobs: Promise<Buffer[]> } | undefined;
  const textOf = async (oid: string): Promise<string | undefined> => {
    const oids: string[] = [];
    batch ??= { oids, blobs: setImmediate().then(() => ((batch = undefined), store.readBlobs(oids))) };
    const index = batch.oids.push(oid) - 1;
    const blob = (await batch.blobs)[index];
    return blob && blob.length <= LARGEST_MANIFEST ? new TextDecoder().decode(blob) : undefined;
  };
  return {
    paths: [...entries.keys()],
    isExecutable: (file) => entries.get(file)?.mode === '100755',
    read(file) {
      const entry = entries.get(file);
      if (!entry || entry.mode === '120000') return Promise.resolve(undefined);
      if (!texts.has(file)) texts.set(file, textOf(entry.oid));
      return texts.get(file) as Promise<string | undefined>;
    },
  };
}
