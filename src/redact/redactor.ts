import { findTokenShapes, type SecretMatch } from './token-shapes.js';

export const REDACTED = '[REDACTED]';

/** Shorter values, such as `1` or `yes`, would blank out ordinary text. */
const MIN_VALUE_LENGTH = 4;
const MIN_FRAGMENT_LENGTH = 12;
const MAX_TOKEN = 512;
/** Shorter keys of an object are the names of our own fields, which a secret such as `path` must not rename. */
const MIN_SECRET_KEY_LENGTH = 20;

/** Base64 of a value differs with its offset in the encoded text. These are the three stable middles. */
function base64Forms(value: string): string[] {
  return [0, 1, 2].map((offset) => {
    const bytes = Buffer.from('x'.repeat(offset) + value);
    return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
  });
}

/** The encodings that tools such as `base64` and `xxd -p` print in lines of a fixed width. */
function encodings(value: string): string[] {
  const base64 = base64Forms(value);
  const urlSafe = base64.map((form) => form.replaceAll('+', '-').replaceAll('/', '_'));
  const hex = Buffer.from(value).toString('hex');
  return [...base64, ...urlSafe, hex, hex.toUpperCase()].filter((form) => form.length >= MIN_FRAGMENT_LENGTH);
}

function spellings(value: string): string[] {
  const lines = value.split(/\r?\n/).map((line) => line.trim());
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value.toWellFormed()),
    new URLSearchParams({ '': value }).toString().slice(1),
    ...lines.filter((line) => line.length >= MIN_FRAGMENT_LENGTH),
  ];
}

/** Each stretch of `text` that is `form` once its line breaks are taken out. */
function wrappedCopies(text: string, form: string): string[] {
  const copies: string[] = [];
  const start = [...form.slice(0, MIN_FRAGMENT_LENGTH)].map((character) => `[${character}]`).join('[\\r\\n]{0,2}');
  for (const { index } of text.matchAll(new RegExp(`(?=${start})`, 'g'))) {
    let [at, matched] = [index, 0];
    for (; matched < form.length; at++) {
      if (text[at] === form[matched]) matched++;
      else if (text[at] !== '\n' && text[at] !== '\r') break;
    }
    if (matched === form.length) copies.push(text.slice(index, at));
  }
  return copies;
}

/** Marks every character that is part of one of `values`, which may overlap. */
function placesOf(text: string, values: ReadonlySet<string>): Uint8Array {
  // One search for each beginning, not for each value: a log can hold thousands of tokens of one kind.
  const lengthsByStart = new Map<string, Set<number>>();
  const places = new Uint8Array(text.length);
  for (const value of values) {
    if (value.length > MAX_TOKEN) {
      // Comparing so long a value at every place that begins like it would be the slower way.
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
        places.fill(1, at, at + value.length);
      continue;
    }
    const start = value.slice(0, MIN_VALUE_LENGTH);
    lengthsByStart.set(start, (lengthsByStart.get(start) ?? new Set<number>()).add(value.length));
  }
  for (const [start, lengths] of lengthsByStart) {
    for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      for (const length of lengths) if (values.has(text.slice(at, at + length))) places.fill(1, at, at + length);
    }
  }
  return places;
}

/** Finds the run's own secrets, in their common encodings, and anything shaped like a token. */
export class Redactor {
  readonly #known = new Set<string>();
  readonly #encoded = new Set<string>();

  constructor(secrets: Iterable<string | undefined> = []) {
    for (const secret of secrets) this.add(secret);
  }

  add(secret: string | undefined): void {
    const value = secret?.trim() ?? '';
    if (value.length < MIN_VALUE_LENGTH) return;
    for (const spelling of spellings(value)) this.#known.add(spelling);
    for (const form of encodings(value)) this.#encoded.add(form);
  }

  findKnown(text: string): SecretMatch[] {
    const plain = [...this.#known].filter((value) => text.includes(value));
    const unwrapped = text.replace(/[\r\n]/g, '');
    const encoded = [...this.#encoded].flatMap((form) => (unwrapped.includes(form) ? wrappedCopies(text, form) : []));
    return [...new Set([...plain, ...encoded])].map((value) => ({ value, kind: 'run secret' }));
  }

  find(text: string, filePath?: string): SecretMatch[] {
    return text.length < MIN_VALUE_LENGTH ? [] : [...this.findKnown(text), ...findTokenShapes(text, filePath)];
  }

  /** Keeps the number of lines, so that line numbers stay right. */
  redact(text: string): string {
    const values = new Set(this.find(text).map(({ value }) => value));
    if (values.size === 0) return text;
    const secret = placesOf(text, values);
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
    const keyOf = (key: string): string => (key.length < MIN_SECRET_KEY_LENGTH ? key : this.redact(key));
    return Object.fromEntries(Object.entries(data).map(([key, value]) => [keyOf(key), this.redactData(value)])) as Data;
  }
}
