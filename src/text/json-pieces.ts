import { randomUUID } from 'node:crypto';

type Replacer = (value: unknown) => unknown;

const LONG_STRING = 1024;
const PIECE = 32 * 1024;

/** `text` in parts of at most about `size`, none of which splits a surrogate pair. */
export function* piecesOf(text: string, size = PIECE): Generator<string> {
  for (let start = 0, end: number; start < text.length; start = end) {
    end = start + size + Number((text.codePointAt(start + size - 1) ?? 0) > 0xffff);
    yield text.slice(start, end);
  }
}

/** The text of `JSON.stringify`, a piece at a time, so that a long string in `data` is never copied whole. */
export function* jsonPieces(data: unknown, replace: Replacer = (value) => value, indent?: number): Generator<string> {
  const standIn = randomUUID();
  const long: string[] = [];
  const shorten = (_key: string, value: unknown): unknown => {
    if (typeof value !== 'string' || value.length < LONG_STRING) return replace(value);
    long.push(value);
    return standIn;
  };
  for (const [index, part] of JSON.stringify(data, shorten, indent).split(standIn).entries()) {
    yield part;
    for (const piece of piecesOf(long[index] ?? '')) yield JSON.stringify(piece).slice(1, -1);
  }
}
