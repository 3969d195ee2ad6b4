import fs from 'node:fs';

/** Written whole or not at all, so that a kill cannot leave half a file. */
export function writeJson(file: string, data: unknown): void {
  fs.writeFileSync(`${file}.new`, JSON.stringify(data, null, 1));
  fs.renameSync(`${file}.new`, file);
}
