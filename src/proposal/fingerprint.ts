import { isUtf8 } from 'node:buffer';
import { patchCommand, type Store } from '../git/store.js';
import { sha256OfPieces } from '../text/digest.js';

const CHANGE_SIGNS = Buffer.from('+-\\');

/** The parts of `patch` that begin with `header` at the start of a line. */
function partsOf(patch: Buffer, header: string): Buffer[] {
  const starts = patch.toString('latin1', 0, header.length) === header ? [0] : [];
  for (let at = patch.indexOf(`\n${header}`); at >= 0; at = patch.indexOf(`\n${header}`, at + 1)) starts.push(at + 1);
  return starts.map((start, index) => patch.subarray(start, starts[index + 1]));
}

/** Each stretch of added and removed lines, with the line break before it. They are views, not copies. */
function* changedLines(hunks: Buffer): Generator<Buffer> {
  let from: number | undefined;
  for (let at = hunks.indexOf(10); at >= 0; at = hunks.indexOf(10, at + 1)) {
    if (CHANGE_SIGNS.includes(hunks[at + 1] ?? 0)) from ??= at;
    else if (from !== undefined) {
      yield hunks.subarray(from, at);
      from = undefined;
    }
  }
  if (from !== undefined) yield hunks.subarray(from);
}

function* normalised(patch: Buffer): Generator<string | Buffer> {
  const files = partsOf(patch, 'diff --git ').map((file) => {
    const firstHunk = file.indexOf('\n@@') + 1 || file.length;
    const header = file.toString('utf8', 0, firstHunk);
    const binary = firstHunk === file.length ? /^index \w+\.\.(\w{7})/m.exec(header)?.[1] : undefined;
    const name = [header.split('\n')[0], /^new (?:file )?mode .*/m.exec(header)?.[0], binary].join('\n');
    return { name, hunks: file.subarray(firstHunk) };
  });
  for (const [index, { name, hunks }] of files.sort((a, b) => (a.name < b.name ? -1 : 1)).entries()) {
    yield index > 0 ? `\0${name}` : name;
    yield* changedLines(hunks);
  }
}

/** Names a change by its files and its added and removed lines, so that it is the same after the base has moved. */
export function fingerprintOf(patch: string | Buffer): string {
  // GitHub's diffs arrive as text, in which bytes that are not UTF-8 have been replaced.
  const bytes = typeof patch !== 'string' && isUtf8(patch) ? patch : Buffer.from(patch.toString());
  return sha256OfPieces(normalised(bytes)).slice(0, 16);
}

export function fingerprintBetween(store: Store, from: string, to: string): Promise<string> {
  return store.withOutput(patchCommand(from, to), undefined, fingerprintOf);
}
