import { stripVTControlCharacters } from 'node:util';
import { withoutCutEnd, withoutCutStart } from '../redact/cut-edges.js';
import { kindOf } from '../text/output-lines.js';

const KIB = 1024;
const HEAD_BYTES = 32 * KIB;
const TAIL_BYTES = 128 * KIB;
const BUFFER_BYTES = 1024 * KIB;
const SEARCH_BYTES = 64 * KIB;
const BYTES_BEFORE = KIB;
const BYTES_AFTER = 3 * KIB;
/** Each has its own room, so that a flood of logged errors cannot crowd out a failing test. */
const ROOM = { error: 64 * KIB, failure: 256 * KIB };

/** Quick signs, in UTF-8 read as Latin-1, of the few lines that are worth `kindOf`. */
const FAILURE_SIGNS = [
  /FAIL|not ok|\*\*\*[FETN]|____ |---- |panic: |\.\. ERROR|ERROR: test|\[ERROR\] |: error|error(?:\[E| TS| {2})/,
  // The marks ✕ ✖ ✗ ✘ ● and ×, and a numbered list
  /(?:\xE2\x9C[\x95-\x98]|\xE2\x97\x8F|[ m]\xC3\x97)[^\w]|[ \n\d]\d\) /,
].map(({ source }) => source);
const FAILURE_SIGN = new RegExp(FAILURE_SIGNS.join('|'), 'g');
const ANY_SIGN = new RegExp([...FAILURE_SIGNS, 'rror|ERROR|xception|fatal|FATAL|Traceback|panicked'].join('|'), 'g');
/** Several times quicker still, for a stretch that has none of the signs. */
const mayHoldSign = (text: string): boolean =>
  ['FA', 'RROR', 'Traceback', 'xception', '***', '____', '----', ') ', '\xE2', '\xC3'].some((part) =>
    text.includes(part),
  ) || /not ok|rror|panic|fatal/.test(text);
/** After so many lines, the signs of a mere error are too common in this output to be worth the time. */
const MAX_LINES_READ = 20_000;

/** A stretch of the stream, by its place in it. */
interface Piece {
  start: number;
  bytes: Buffer;
}

/** Holds the two ends of a stream and the failures between them, so that memory stays flat however much is printed. */
export class Capture {
  readonly #buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  #length = 0;
  /** Where in the stream the buffer starts. */
  #offset = 0;
  #searched = 0;
  #linesRead = 0;
  readonly #pieces: Piece[] = [];
  readonly #room = { ...ROOM };

  add(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      if (this.#length === BUFFER_BYTES) this.#dropAllButTail();
      const copied = chunk.copy(this.#buffer, this.#length, at);
      this.#length += copied;
      at += copied;
    }
  }

  text(): string {
    if (this.#offset === 0 && this.#length <= HEAD_BYTES + TAIL_BYTES)
      return plainText(this.#buffer.toString('utf8', 0, this.#length));
    this.#dropAllButTail();
    const pieces = joined([...this.#pieces, { start: this.#offset, bytes: this.#buffer.subarray(0, this.#length) }]);
    return pieces
      .map(({ start, bytes }, index) => {
        const next = pieces[index + 1];
        const whole = plainText(bytes.toString());
        const text = index > 0 ? withoutCutStart(whole) : whole;
        return next ? `${withoutCutEnd(text)}\n[… about ${next.start - start - bytes.length} bytes left out …]` : text;
      })
      .join('\n');
  }

  #dropAllButTail(): void {
    if (this.#pieces.length === 0) this.#keep(0, HEAD_BYTES);
    const tailStart = this.#length - TAIL_BYTES + BYTES_BEFORE;
    // A little into the tail, whose first line is lost.
    const end = tailStart + BYTES_AFTER;
    for (let at = this.#searched - this.#offset; at < end && this.#room.failure > 0; at += SEARCH_BYTES)
      this.#search(at, Math.min(at + SEARCH_BYTES, end));
    this.#searched = this.#offset + end;
    const dropped = tailStart - BYTES_BEFORE;
    this.#buffer.copyWithin(0, dropped, this.#length);
    this.#offset += dropped;
    this.#length -= dropped;
  }

  #search(from: number, to: number): void {
    const base = Math.max(0, from - BYTES_BEFORE);
    const text = this.#buffer.toString('latin1', base, to + BYTES_BEFORE);
    if (!mayHoldSign(text)) return;
    for (let at = from - base; this.#room.failure > 0;) {
      const sign = this.#room.error > 0 && this.#linesRead < MAX_LINES_READ ? ANY_SIGN : FAILURE_SIGN;
      sign.lastIndex = at;
      const found = (sign.exec(text)?.index ?? Infinity) + 1;
      if (base + found > to) return;
      const start = text.lastIndexOf('\n', found) + 1;
      at = text.indexOf('\n', found);
      if (at < 0) at = text.length;
      this.#linesRead++;
      const kind = kindOf(plainText(this.#buffer.toString('utf8', base + start, base + at)));
      if ((kind !== 'failure' && kind !== 'error') || this.#room[kind] <= 0) continue;
      const end = Math.min(at, found + BYTES_BEFORE);
      // When failures are many, the second half of the room goes to their names alone.
      const [before, after] = this.#room[kind] > ROOM[kind] / 2 ? [BYTES_BEFORE, BYTES_AFTER] : [1, 1];
      this.#room[kind] -= this.#keep(
        Math.max(0, base + Math.max(start, found - BYTES_BEFORE) - before),
        base + end + after,
      );
    }
  }

  /** Returns the number of bytes that were not kept already. */
  #keep(from: number, to: number): number {
    const last = this.#pieces.at(-1);
    const start = Math.max(from, last ? last.start + last.bytes.length - this.#offset : 0);
    if (start >= to) return 0;
    this.#pieces.push({ start: this.#offset + start, bytes: Buffer.from(this.#buffer.subarray(start, to)) });
    return to - start;
  }
}

/** Pieces that touch or overlap become one. */
function joined(pieces: Piece[]): Piece[] {
  const runs: { start: number; end: number; parts: Buffer[] }[] = [];
  for (const { start, bytes } of pieces.toSorted((a, b) => a.start - b.start)) {
    const run = runs.at(-1);
    if (run && start <= run.end) {
      run.parts.push(bytes.subarray(run.end - start));
      run.end = Math.max(run.end, start + bytes.length);
    } else runs.push({ start, end: start + bytes.length, parts: [bytes] });
  }
  return runs.map(({ start, parts }) => ({ start, bytes: Buffer.concat(parts) }));
}

/** Without colours and control characters, which could also split a secret so that redaction misses it. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output)
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '');
}
