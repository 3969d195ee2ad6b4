// Between a tree in the store and the files of a proposal.
import { isUtf8 } from 'node:buffer';
import { SUBMODULE_MODE, type Difference, type Store } from '../git/store.js';
import { isPublishablePath, MOST_FILES, type Proposal, type ProposedFile, type Withheld } from './proposal.js';

const LARGEST_FILE_MB = 25;
const LARGEST_CHANGE_MB = 40;

export const PART_OF_A_MOVE = 'it is part of a move that involves a withheld file';

export function contentOf(file: ProposedFile): Buffer | undefined {
  if ('deleted' in file) return undefined;
  return 'text' in file ? Buffer.from(file.text) : Buffer.from(file.base64, 'base64');
}

function proposedFile({ path, after }: Difference, content: Buffer | undefined): ProposedFile {
  if (!after || !content) return { path, deleted: true };
  const mode = after.mode as '100644' | '100755' | '120000';
  const text = isUtf8(content) ? content.toString() : undefined;
  const isPlain = text !== undefined && !/(?![\t\r\n])\p{Cc}/u.test(text);
  return isPlain ? { path, mode, text } : { path, mode, base64: content.toString('base64') };
}

/** The change from one tree to another, less what a proposal cannot carry. */
export async function describeChange(
  store: Store,
  from: string,
  to: string,
): Promise<Pick<Proposal, 'files' | 'withheld'>> {
  const differences = await store.differences(from, to);
  const blobs = differences.flatMap(({ after }) => (after && after.mode !== SUBMODULE_MODE ? after.oid : []));
  const sizes = new Map((await store.sizesOf(blobs)).map((size, index) => [blobs[index], size]));
  const sizeOf = ({ after }: Difference): number => sizes.get(after?.oid) ?? 0;

  const fitting: Difference[] = [];
  const withheld: Withheld[] = [];
  let total = 0;
  const objection = (difference: Difference): string | undefined => {
    if (!isPublishablePath(difference.path)) return 'its name is not valid UTF-8, or is reserved by git';
    if (difference.after?.mode === SUBMODULE_MODE) return 'it is a submodule';
    if (sizeOf(difference) > LARGEST_FILE_MB * 2 ** 20) return `it is larger than ${LARGEST_FILE_MB} MB`;
    const isFull = total + sizeOf(difference) > LARGEST_CHANGE_MB * 2 ** 20 || fitting.length >= MOST_FILES;
    return isFull ? `the change is past its limit of ${LARGEST_CHANGE_MB} MB or ${MOST_FILES} files` : undefined;
  };
  // Edits to existing files come first, so that a flood of new ones cannot crowd them out.
  for (const difference of differences.toSorted((a, b) => Number(!a.before) - Number(!b.before))) {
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

  const contents = await store.readBlobs(carried.flatMap(({ after }) => after?.oid ?? []));
  let next = 0;
  return {
    files: carried.map((difference) => proposedFile(difference, difference.after && contents[next++])),
    withheld,
  };
}

/** The tree that `files` make of `origin`. */
export async function applyChange(store: Store, origin: string, files: readonly ProposedFile[]): Promise<string> {
  const oids = await store.writeBlobs(files.flatMap((file) => contentOf(file) ?? []));
  let next = 0;
  const differences = files.map((file) => ({
    path: file.path,
    after: 'deleted' in file ? undefined : { mode: file.mode, oid: oids[next++] ?? '' },
  }));
  return store.treeWith(origin, differences);
}
