// Reads a file that the code under test could have replaced with a link, a pipe or something huge.
import fs from 'node:fs';
import path from 'node:path';

/** Of one file, and of all the reports or logs of one runner together. */
export const MOST_BYTES = 64 * 1024 * 1024;

/** Nothing unless it is a regular file within the limit. */
export function readPlainFile(root: string, file: string, maxBytes = MOST_BYTES): string | undefined {
  let descriptor: number | undefined;
  try {
    const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;
    descriptor = fs.openSync(path.join(root, file), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || stats.size > maxBytes) return undefined;
    const bytes = Buffer.alloc(stats.size);
    const length = fs.readSync(descriptor, bytes);
    return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8', 0, length);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
