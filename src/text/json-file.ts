import fs from 'node:fs';
import { jsonPieces } from './json-pieces.js';

/** Written whole or not at all, so that a kill cannot leave half a file. */
export function writeJson(file: string, data: unknown): void {
  const descriptor = fs.openSync(`${file}.new`, 'w');
  try {
    for (const piece of jsonPieces(data, undefined, 1)) fs.writeFileSync(descriptor, piece, 'utf8');
  } finally {
    fs.closeSync(descriptor);
  }
  fs.renameSync(`${file}.new`, file);
}
