import { setImmediate } from 'node:timers/promises';
import type { Entry, Store } from '../git/store.js';
import type { ScriptFiles } from '../shell/expand.js';
import type { RepositoryFiles } from './project.js';

const MAX_MANIFEST_BYTES = 4 * 1024 * 1024;

export interface CommitFiles extends RepositoryFiles {
  entryOf(file: string): Entry | undefined;
  isLink: (file: string) => boolean;
  readLink(file: string): Promise<string | undefined>;
}

const listings = new WeakMap<Store, Map<string, Promise<CommitFiles>>>();

/** `commit` is the ID of a commit or tree, which is listed once however many ask. */
export function filesAt(store: Store, commit: string): Promise<CommitFiles> {
  const known = listings.get(store) ?? new Map<string, Promise<CommitFiles>>();
  const files = known.get(commit) ?? listFiles(store, commit);
  listings.set(store, known.set(commit, files));
  return files;
}

/** Reads that are asked for together go to git together, since starting it costs more than reading. */
async function listFiles(store: Store, commit: string): Promise<CommitFiles> {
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
    return blob && blob.length <= MAX_MANIFEST_BYTES ? new TextDecoder().decode(blob) : undefined;
  };
  const isLink = (file: string): boolean => entries.get(file)?.mode === '120000';
  const contentOf = (file: string): Promise<string | undefined> => {
    const entry = entries.get(file);
    if (entry && !texts.has(file)) texts.set(file, textOf(entry.oid));
    return texts.get(file) ?? Promise.resolve(undefined);
  };
  return {
    paths: [...entries.keys()],
    isExecutable: (file) => entries.get(file)?.mode === '100755',
    entryOf: (file) => entries.get(file),
    isLink,
    read: (file) => (isLink(file) ? Promise.resolve(undefined) : contentOf(file)),
    readLink: contentOf,
  };
}

/** For pure functions that want their files at once. Each file is read once, however many of them ask. */
export class ScriptReader {
  readonly #present: Set<string>;
  readonly #texts = new Map<string, string | undefined>();

  constructor(private readonly files: RepositoryFiles) {
    this.#present = new Set(files.paths);
  }

  get paths(): readonly string[] {
    return this.files.paths;
  }

  readonly has = (file: string): boolean => this.#present.has(file);

  /** `use` is run again until all that it asks for has been read, so it should be small. */
  async run<Result>(use: (files: ScriptFiles) => Result): Promise<Result> {
    for (;;) {
      const missing = new Set<string>();
      const read = (file: string): string | undefined => {
        if (this.has(file) && !this.#texts.has(file)) missing.add(file);
        return this.#texts.get(file);
      };
      const result = use({ paths: this.paths, has: this.has, read });
      if (missing.size === 0) return result;
      await Promise.all([...missing].map(async (file) => this.#texts.set(file, await this.files.read(file))));
    }
  }
}
