// A finding names its code by quoting it. Models miscount lines, and a quote still finds code that has moved.
import type { LineRange } from '../git/hunks.js';
import type { Store } from '../git/store.js';
import { applyEdit } from '../workspace/edit.js';
import { objectionsTo, type Inspector } from './inspect.js';
import type { Raised, ReviewFinding } from './review.js';

export interface CodeLocation extends LineRange {
  /** What the first line has before the quote, and the last line after it. */
  before: string;
  after: string;
}

const MAX_PLACES = 8;

const linesIn = (text: string): number => text.split('\n').length;

export const overlap = (one: LineRange, other: LineRange): boolean =>
  one.first <= other.last && other.first <= one.last;

export async function textAt(store: Store, tree: string, path: string): Promise<string | undefined> {
  const bytes = await store.fileAt(tree, path);
  return bytes && new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
}

/** The first few. */
export function placesOf(text: string, quote: string): CodeLocation[] {
  const places: CodeLocation[] = [];
  for (let at = text.indexOf(quote); at >= 0 && places.length < MAX_PLACES; at = text.indexOf(quote, at + 1)) {
    const [head, tail] = [text.slice(0, at), text.slice(at + quote.length)];
    const first = linesIn(head);
    const before = head.slice(head.lastIndexOf('\n') + 1);
    places.push({ first, last: first + linesIn(quote) - 1, before, after: tail.split('\n', 1)[0] ?? '' });
  }
  return places;
}

/** Whether `quote` is on some of these lines, however it has been indented or wrapped since. */
export function isQuotedAt(text: string, quote: string, { first, last }: LineRange): boolean {
  const squeezed = (part: string): string => part.replace(/\s+/g, '');
  const lines = text.split('\n');
  const offsetOf = (line: number): number => squeezed(lines.slice(0, line).join('')).length;
  const wanted = squeezed(quote);
  const at = squeezed(text).indexOf(wanted, offsetOf(first - 1) - wanted.length + 1);
  return at >= 0 && at < offsetOf(last);
}

/** Whether an earlier review raised this code: in this file, or in one that is gone and may have become this. */
export async function wasRaised(
  store: Store,
  tree: string,
  { path, text, place }: { path: string; text: string; place: LineRange },
  earlier: readonly Raised[],
): Promise<boolean> {
  for (const raised of earlier.filter(({ quote }) => isQuotedAt(text, quote, place)))
    if (raised.path === path || !(await store.fileAt(tree, raised.path))) return true;
  return false;
}

/** The tree with the suggestion applied, or why a push of it would have been withheld. */
export async function withSuggestion(
  inspector: Inspector,
  tree: string,
  { path, quote, suggestion = '' }: ReviewFinding,
): Promise<{ tree: string; objection?: string }> {
  const { store } = inspector;
  const entry = await store.entryAt(tree, path);
  const [source] = entry ? await store.readBlobs([entry.oid]) : [];
  if (!source || !entry?.mode.startsWith('100')) return { tree, objection: 'it is not an ordinary file' };
  let edited: Buffer;
  try {
    edited = applyEdit(source, { oldText: quote, newText: suggestion, all: false }).bytes;
  } catch {
    return { tree, objection: 'it changes nothing, or the quote is not UTF-8 in the file' };
  }
  const [oid = ''] = await store.writeBlobs([edited]);
  const changed = await store.treeWith(tree, [{ path, after: { ...entry, oid } }]);
  return { tree: changed, objection: (await objectionsTo(tree, changed, inspector)).reasons.get(path) };
}
