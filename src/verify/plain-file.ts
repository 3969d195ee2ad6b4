// Reads a file that the code under test could have replaced with a link, a pipe or something huge.
import fs from 'node:fs';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';

/** Of one file, and of all the reports or logs of one runner together. */
export const MAX_BYTES = 64 * 1024 * 1024;

const FLAGS = fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW | fs.constants.O_NONBLOCK;

const encodingOf = (start: Buffer): BufferEncoding => (start[0] === 0xff && start[1] === 0xfe ? 'utf16le' : 'utf8');

/** Nothing unless it is a regular file within the limit. */
export function readPlainFile(root: string, file: string, maxBytes = MAX_BYTES): string | undefined {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(path.join(root, file), FLAGS);
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || stats.size > maxBytes) return undefined;
    const bytes = Buffer.alloc(stats.size);
    const length = fs.readSync(descriptor, bytes);
    return bytes.toString(encodingOf(bytes), 0, length);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}

/** The text of a file's first `length` bytes, piece by piece. It throws unless that is a regular file. */
export async function* streamPlainFile(root: string, file: string, length: number): AsyncGenerator<string> {
  const handle = await fs.promises.open(path.join(root, file), FLAGS);
  try {
    if (!(await handle.stat()).isFile()) throw new Error(`${file} is not a regular file.`);
    if (length === 0) return;
    let decoder: StringDecoder | undefined;
    for await (const bytes of handle.createReadStream({ end: length - 1, autoClose: false }) as AsyncIterable<Buffer>) {
      decoder ??= new StringDecoder(encodingOf(bytes));
      yield decoder.write(bytes);
    }
  } finally {
    await handle.close();
  }
}
