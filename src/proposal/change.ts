// Between a tree in the store and the files of a proposal.
import { isUtf8 } from 'node:buffer';
import { SUBMODULE_MODE, type BlobSource, type Difference, type Store } from '../git/store.js';
import { piecesOf } from '../text/json-pieces.js';
import { isPublishablePath, MAX_FILES, type Proposal, type ProposedFile, type Withheld } from './proposal.js';

const MAX_FILE_MB = 25;
const MAX_CHANGE_MB = 40;

export const PART_OF_A_MOVE = 'it is part of a move that involves a withheld file';

type Content = { text: string } | { base64: string };

/** By the blob that each was read from. */
type Contents = Map<string, Content>;

/** A change is described at every checkpoint. A blob that has not changed since the last one is not read again. */
const lastContents = new WeakMap<Store, Contents>();

/** Files that were read from a store need not be written to it. */
const storedAs = new WeakMap<ProposedFile, { store: Store; oid: string }>();

const CONTROL_CHARACTER = /(?![\t\r\n])\p{Cc}/u;

function contentOf(blob: Buffer): Content {
  const text = !blob.includes(0) && isUtf8(blob) ? blob.toString() : undefined;
  return text === undefined || CONTROL_CHARACTER.test(text) ? { base64: blob.toString('base64') } : { text };
}

async function proposedFiles(store: Store, differences: Difference[]): Promise<ProposedFile[]> {
  const oids = new Set(differences.flatMap(({ after }) => after?.oid ?? []));
  const contents: Contents = new Map([...(lastContents.get(store) ?? [])].filter(([oid]) => oids.has(oid)));
  const missing = [...oids].filter((oid) => !contents.has(oid));
  await store.convertBlobs(missing, (blob, index) => contents.set(missing[index] ?? '', contentOf(blob)));
  lastContents.set(store, contents);
  return differences.map(({ path, after }) => {
    const content = after && contents.get(after.oid);
    if (!content) return { path, deleted: true };
    const file = { path, mode: after.mode as '100644' | '100755' | '120000', ...content };
    storedAs.set(file, { store, oid: after.oid });
    return file;
  });
}

function sourceOf(file: Exclude<ProposedFile, { deleted: true }>): BlobSource | Buffer {
  if ('text' in file) return { length: Buffer.byteLength(file.text), pieces: piecesOf(file.text) };
  const { base64 } = file;
  // Padding anywhere but at the end would make the length wrong, and git would read the rest as commands.
  const padding = base64.indexOf('=');
  if (base64.length % 4 !== 0 || (padding >= 0 && !/^==?$/.test(base64.slice(padding))))
    return Buffer.from(base64, 'base64');
  function* pieces(): Generator<Buffer> {
    for (const piece of piecesOf(base64)) yield Buffer.from(piece, 'base64');
  }
  return { length: Buffer.byteLength(base64, 'base64'), pieces: pieces() };
}

/** The change from one tree to another, less what a proposal cannot carry and what is `refused` already. */
export async function describeChange(
  store: Store,
  from: string,
  to: string,
  refused: readonly Withheld[] = [],
): Promise<Pick<Proposal, 'files' | 'withheld'>> {
  const differences = await store.differences(from, to);
  const blobs = differences.flatMap(({ after }) => (after && after.mode !== SUBMODULE_MODE ? after.oid : []));
  const sizes = new Map((await store.sizesOf(blobs)).map((size, index) => [blobs[index], size]));
  const sizeOf = ({ after }: Difference): number => sizes.get(after?.oid) ?? 0;

  const fitting: Difference[] = [];
  const withheld = [...refused];
  const refusedPaths = new Set(refused.map(({ path }) => path));
  let total = 0;
  const objection = (difference: Difference): string | undefined => {
    if (!isPublishablePath(difference.path)) return 'its name is not valid UTF-8, or is reserved by git';
    if (difference.after?.mode === SUBMODULE_MODE) return 'it is a submodule';
    if (sizeOf(difference) > MAX_FILE_MB * 2 ** 20) return `it is larger than ${MAX_FILE_MB} MB`;
    const isFull = total + sizeOf(difference) > MAX_CHANGE_MB * 2 ** 20 || fitting.length >= MAX_FILES;
    return isFull ? `the change is past its limit of ${MAX_CHANGE_MB} MB or ${MAX_FILES} files` : undefined;
  };
  // Edits to existing files come first, so that a flood of new ones cannot crowd them out.
  for (const difference of differences.toSorted((a, b) => Number(!a.before) - Number(!b.before))) {
    if (refusedPaths.has(difference.path)) continue;
    const reason = objection(difference);
    if (reason) withheld.push({ path: difference.path, reason });
    else {
      fitting.push(difference);
      total += sizeOf(difference);
    }
  }
  // Half a move would delete the file, or duplicate it.
  const left = new Set(withheld.map(({ path }) => path));
  const moves = left.size > 0 ? await store.renames(from, to) : [];
  const halves = new Set(moves.filter((move) => move.some((path) => left.has(path))).flat());
  const carried = fitting.filter(({ path }) => !halves.has(path));
  for (const path of halves) if (!left.has(path)) withheld.push({ path, reason: PART_OF_A_MOVE });

  return { files: await proposedFiles(store, carried), withheld };
}

/** The tree that `files` make of `origin`. */
export async function applyChange(store: Store, origin: string, files: readonly ProposedFile[]): Promise<string> {
  const oidOf = (file: ProposedFile): string | undefined => {
    const stored = storedAs.get(file);
    return stored?.store === store ? stored.oid : undefined;
  };
  const oids = await store.writeBlobs(
    files.flatMap((file) => ('deleted' in file || oidOf(file) ? [] : sourceOf(file))),
  );
  let next = 0;
  const differences = files.map((file) => ({
    path: file.path,
    after: 'deleted' in file ? undefined : { mode: file.mode, oid: oidOf(file) ?? oids[next++] ?? '' },
  }));
  return store.treeWith(origin, differences);
}
