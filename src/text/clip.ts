import { stripVTControlCharacters } from 'node:util';

/** A cut can split a surrogate pair, which the model API rejects. */
const withoutHalves = (text: string): string => text.replace(/\p{Surrogate}/gu, '');

export function keepStart(text: string, limit: number): string {
  return text.length <= limit ? text : `${withoutHalves(text.slice(0, Math.max(0, limit - 1)))}…`;
}

/** Keeps a little of the start and most of the end, where a command gives its verdict. */
export function keepEnds(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = Math.floor(limit / 5);
  const tail = Math.max(1, limit - head - 60);
  const gap = `\n[… ${text.length - head - tail} characters left out …]\n`;
  return withoutHalves(text.slice(0, head) + gap + text.slice(-tail));
}

export function clipLines(text: string, limit: number): string {
  const clip = (line: string): string =>
    line.length <= limit
      ? line
      : `${line.slice(0, limit / 2)} [… ${line.length - limit} characters left out …] ${line.slice(-limit / 2)}`;
  return withoutHalves(text.split('\n').map(clip).join('\n'));
}

export function oneLine(text: string, limit: number): string {
  return keepStart(
    stripVTControlCharacters(text)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    limit,
  );
}

/** The leading items whose sizes add up to at most `budget`. */
export function takeWithin<Item>(items: Iterable<Item>, budget: number, sizeOf: (item: Item) => number): Item[] {
  const taken: Item[] = [];
  let left = budget;
  for (const item of items) {
    left -= sizeOf(item);
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}
