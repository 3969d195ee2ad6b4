import { createHash } from 'node:crypto';
import { jsonPieces } from './json-pieces.js';

export function sha256(data: string | Uint8Array): string {
  return sha256OfPieces([data]);
}

export function sha256OfPieces(pieces: Iterable<string | Uint8Array>): string {
  const hash = createHash('sha256');
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

function withSortedKeys(value: unknown): unknown {
  return value && typeof value === 'object' && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** JSON with sorted keys, so that equal values have equal text. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) => withSortedKeys(inner));
}

/** The SHA-256 of `canonicalJson(value)`, without ever holding that text. */
export function checksumOf(value: unknown): string {
  return sha256OfPieces(jsonPieces(value, withSortedKeys));
}
