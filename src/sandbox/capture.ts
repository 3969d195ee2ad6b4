import { stripVTControlCharacters } from 'node:util';

const HEAD_BYTES = 32 * 1024;
const TAIL_BYTES = 128 * 1024;

/** Holds the start and the end of a stream, so that memory stays flat however much a command prints. */
export class Capture {
  #head = Buffer.alloc(0);
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #dropped = 0;

  add(chunk: Buffer): void {
    const room = HEAD_BYTES - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, chunk.subarray(0, room)]);
    const rest = chunk.subarray(room);
    if (rest.length === 0) return;
    this.#tail.push(rest);
    this.#tailBytes += rest.length;
    while (this.#tailBytes - (this.#tail[0]?.length ?? 0) >= TAIL_BYTES) {
      const oldest = this.#tail.shift()?.length ?? 0;
      this.#tailBytes -= oldest;
      this.#dropped += oldest;
    }
  }

  text(): string {
    if (this.#dropped === 0) return plainText(Buffer.concat([this.#head, ...this.#tail]).toString());
    // Redaction comes later and would miss half a secret, so the word at each cut goes too.
    const start = this.#head.toString();
    const head = start.slice(0, -4096) + start.slice(-4096).replace(/\S+$/, '');
    const tail = Buffer.concat(this.#tail)
      .toString()
      .replace(/^\S{1,4096}/, '');
    return plainText(`${head}\n[… about ${this.#dropped} bytes left out …]\n${tail}`);
  }
}

/** Without colours and control characters, which could also split a secret so that redaction misses it. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output)
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '');
}
