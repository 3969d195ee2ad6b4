// Edits work on bytes, one character for each, so that whatever is not named stays exactly as it was.
import { isUtf8 } from 'node:buffer';
import { distance } from 'fastest-levenshtein';
import { UserError } from '../text/errors.js';

export interface Edit {
  oldText: string;
  newText: string;
  all: boolean;
}

export interface Edited {
  bytes: Buffer;
  replacements: number;
  /** Where the first one begins, from 1. */
  line: number;
}

const MAX_COUNTED = 100;
const BOM = '\xEF\xBB\xBF';

/** The gutter has no tab, so that it cannot be mistaken for the file's own indentation. */
export function numbered(lines: readonly string[], first: number): string {
  return lines.map((line, index) => `${first + index}|${line}`).join('\n');
}

export function decodedLines(bytes: Buffer): string[] {
  const lines = new TextDecoder().decode(bytes).split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

const asBytes = (text: string): string => Buffer.from(text).toString('latin1').replaceAll('\r\n', '\n');
const lineAt = (source: string, index: number): number => source.slice(0, index).split('\n').length;

function usualLineEnd(source: string): string | undefined {
  const all = source.split('\n').length - 1;
  return all === 0 ? undefined : (source.split('\r\n').length - 1) * 2 > all ? '\r\n' : '\n';
}

/**
 * Places of `needle` in `source`, where an LF in the needle matches either line end: `all` that can be replaced
 * together, or else the first few, overlapping ones too, since those also make an edit ambiguous.
 */
function matchesOf(source: string, needle: string, all: boolean): [start: number, end: number][] {
  const flat = source.replaceAll('\r\n', '\n');
  const droppedAt: number[] = [];
  for (let at = source.indexOf('\r\n'); at >= 0; at = source.indexOf('\r\n', at + 2))
    droppedAt.push(at - droppedAt.length);
  const restorer = (): ((index: number) => number) => {
    let dropped = 0;
    return (index) => {
      while ((droppedAt[dropped] ?? Infinity) < index) dropped++;
      return index + dropped;
    };
  };
  const [restoreStart, restoreEnd] = [restorer(), restorer()];
  const matches: [number, number][] = [];
  for (let at = flat.indexOf(needle); at >= 0; at = flat.indexOf(needle, at + (all ? needle.length : 1))) {
    matches.push([restoreStart(at), restoreEnd(at + needle.length)]);
    if (!all && matches.length > MAX_COUNTED) break;
  }
  return matches;
}

/** Lines that the edit leaves in place keep their own ends, which matters in a file that mixes them. */
function withLineEnds(replacement: string, replaced: string, fallback: string): string {
  if (!replacement.includes('\n')) return replacement;
  const old = replaced.split(/(\r?\n)/);
  const ends = old.filter((_, index) => index % 2 === 1);
  const endsByLine = new Map<string | undefined, string[]>();
  for (let index = ends.length - 1; index >= 0; index--) {
    const later = endsByLine.get(old[index * 2]) ?? [];
    later.push(ends[index] ?? fallback);
    endsByLine.set(old[index * 2], later);
  }
  const lines = replacement.split('\n');
  const last = lines.pop() ?? '';
  const ended = lines.map(
    (line, index) => line + (endsByLine.get(line)?.pop() ?? ends[index] ?? ends.at(-1) ?? fallback),
  );
  return ended.join('') + last;
}

function nearestLines(bytes: Buffer, wanted: string): string {
  const lines = decodedLines(bytes);
  const wantedLines = wanted.split('\n').map((line) => line.trim().slice(0, 200));
  const anchor = wantedLines.reduce((longest, line) => (line.length > longest.length ? line : longest));
  let best = { index: 0, score: Infinity };
  for (const [index, line] of lines.slice(0, 50_000).entries()) {
    const score = line.includes(anchor) ? 0 : distance(line.trim().slice(0, 200), anchor);
    if (score < best.score) best = { index, score };
  }
  const first = Math.max(0, best.index - wantedLines.indexOf(anchor) - 2);
  const shown = lines.slice(first, first + Math.min(wantedLines.length, 30) + 4);
  const tabs = shown.some((line) => line.startsWith('\t')) ? ' They are indented with tabs.' : '';
  const legacy = isUtf8(bytes) ? '' : ' The file is not UTF-8: leave the characters shown as \uFFFD out of old_string.';
  return `The nearest lines follow.${tabs}${legacy}\n${numbered(shown, first + 1)}`;
}

/** Replaces an exact match. A near match is shown, never applied. */
export function applyEdit(bytes: Buffer, { oldText, newText, all }: Edit): Edited {
  const source = bytes.toString('latin1');
  const [needle, replacement] = [asBytes(oldText), asBytes(newText)];
  if (!needle) throw new UserError('old_string is empty. Name the text to replace, or use write_file for a new file.');
  if (needle === replacement) throw new UserError('old_string and new_string are the same, so nothing would change.');
  const matches = matchesOf(source, needle, all);
  const [first] = matches;
  if (!first) throw new UserError(`old_string was not found. It must match exactly. ${nearestLines(bytes, oldText)}`);
  if (matches.length > 1 && !all) {
    const lines = matches.slice(0, 8).map(([start]) => lineAt(source, start));
    const places = matches.length > MAX_COUNTED ? `over ${MAX_COUNTED}` : matches.length;
    throw new UserError(
      `old_string matches ${places} places (lines ${lines.join(', ')}). Include more of the text around it, or set replace_all.`,
    );
  }
  const usual = usualLineEnd(source) ?? '\n';
  let [result, position, lineEnd] = ['', 0, source.indexOf('\n')];
  for (const [start, end] of matches) {
    // Searching anew for every match would take minutes on a minified file.
    if (lineEnd >= 0 && lineEnd < end) lineEnd = source.indexOf('\n', end);
    const local = lineEnd < 0 ? usual : source[lineEnd - 1] === '\r' ? '\r\n' : '\n';
    result += source.slice(position, start) + withLineEnds(replacement, source.slice(start, end), local);
    position = end;
  }
  return {
    bytes: Buffer.from(result + source.slice(position), 'latin1'),
    replacements: matches.length,
    line: lineAt(source, first[0]),
  };
}

/** New content for an existing file, in that file's line ends and with its byte-order mark. */
export function rewritten(existing: Buffer, content: string): Buffer {
  if (!isUtf8(existing)) {
    throw new UserError('The file is not UTF-8, and rewriting it would damage its other characters. Use edit_file.');
  }
  const source = existing.toString('latin1');
  const lineEnd = usualLineEnd(source);
  if (!lineEnd && !source.startsWith(BOM)) return Buffer.from(content);
  const mark = source.startsWith(BOM) ? BOM : '';
  const endOf = new Map([...source.slice(mark.length).matchAll(/^([^\r\n]*)(\r?\n)/gm)].map((m) => [m[1], m[2]]));
  const text = asBytes(content.replace(/^\uFEFF/, '')).replace(
    /^([^\n]*)\n/gm,
    (_, line: string) => line + ((line.trim() && endOf.get(line)) || (lineEnd ?? '\n')),
  );
  return Buffer.from(mark + text, 'latin1');
}

/** git's own test. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}
