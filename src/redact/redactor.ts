import { findTokenShapes, type Finding } from './token-shapes.js';

export const REDACTED = '[REDACTED]';

/** Shorter values, such as `1` or `yes`, would blank out ordinary text. */
const SHORTEST_VALUE = 4;
const SHORTEST_FRAGMENT = 12;

/** Base64 of a value differs with its offset in the encoded text. These are the three stable middles. */
function base64Forms(value: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from('x'.repeat(offset) + value);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

function spellings(value: string): string[] {
  const encoded = [...base64Forms(value), Buffer.from(value).toString('hex'), ...value.split(/\r?\n/)];
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    ...encoded.map((form) => form.trim()).filter((form) => form.length >= SHORTEST_FRAGMENT),
  ];
}

/** Finds the run's own secrets, in their common encodings, and anything shaped like a token. */
export class Redactor {
  readonly #known = new Set<string>();

  constructor(secrets: Iterable<string | undefined> = []) {
    for (const secret of secrets) this.add(secret);
  }

  add(secret: string | undefined): void {
    const value = secret?.trim() ?? '';
    if (value.length >= SHORTEST_VALUE) for (const spelling of spellings(value)) this.#known.add(spelling);
  }

  findKnown(text: string): Finding[] {
    return [...this.#known].filter((value) => text.includes(value)).map((value) => ({ value, kind: 'run secret' }));
  }

  find(text: string, filePath?: string): Finding[] {
    return text.length < SHORTEST_VALUE ? [] : [...this.findKnown(text), ...findTokenShapes(text, filePath)];
  }

  /** Keeps the number of lines, so that line numbers stay right. */
  redact(text: string): string {
    const values = new Set(this.find(text).map(({ value }) => value));
    if (values.size === 0) return text;
    // Secrets may overlap, so mark every place first and replace afterwards.
    const secret = new Uint8Array(text.length);
    for (const value of values) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1))
        secret.fill(1, at, at + value.length);
    }
    let result = '';
    let position = 0;
    for (let start = secret.indexOf(1); start >= 0; start = secret.indexOf(1, position)) {
      const end = secret.indexOf(0, start);
      const hidden = text.slice(start, end < 0 ? undefined : end);
      result += text.slice(position, start) + hidden.replace(/[^\r\n]+/g, REDACTED);
      position = start + hidden.length;
    }
    return result + text.slice(position);
  }

  /** A copy of JSON-like data with every string redacted. */
  redactData<Data>(data: Data): Data {
    if (typeof data === 'string') return this.redact(data) as Data;
    if (Array.isArray(data)) return data.map((item: unknown) => this.redactData(item)) as Data;
    if (!data || typeof data !== 'object') return data;
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, this.redactData(value)])) as Data;
  }
}
