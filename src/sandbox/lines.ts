import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { plainText } from './capture.js';

const MAX_LINE = 16 * 1024;

/** Passes on each line without its colours, and only the start of a very long one. Call the result at the end. */
export function readLines(stream: Readable, onLine: (line: string) => void): () => void {
  const decoder = new StringDecoder();
  let pending = '';
  const flush = (): void => {
    // Redaction comes later and would miss half a secret, so the word at the cut goes too.
    const whole = pending.length > MAX_LINE ? pending.slice(0, pending.lastIndexOf(' ') + 1) : pending;
    pending = '';
    for (const line of plainText(whole.replace(/\r+$/, '')).split('\n')) onLine(line);
  };
  stream.on('data', (chunk: Buffer) => {
    for (const [index, piece] of decoder.write(chunk).split('\n').entries()) {
      if (index > 0) flush();
      pending += piece.slice(0, MAX_LINE + 1 - pending.length);
    }
  });
  return () => {
    if (pending) flush();
  };
}
