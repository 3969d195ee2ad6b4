// Reads the formats that manifests and settings come in. Each reader throws on text that it cannot parse.
import { parse as parseJsonc, type ParseError } from 'jsonc-parser';

export { parse as parseToml } from 'smol-toml';

/** The text of a file that was read with one character for each byte, without a byte-order mark or CRLF. */
export function decoded(bytes: string): string {
  const encoding = bytes.startsWith('\xff\xfe') ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(Buffer.from(bytes, 'latin1')).replaceAll('\r\n', '\n');
}

export function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const data: unknown = parseJsonc(text, errors, { allowTrailingComma: true });
  if (errors.length > 0) throw new Error('The text is not JSON.');
  return data;
}

export const entriesOf = (data: unknown): [string, unknown][] =>
  typeof data === 'object' && data !== null ? Object.entries(data) : [];

/** The value at a dotted path. A `*` stands for every key or item. */
export function valueAt(data: unknown, path: string): unknown {
  if (path === '') return data;
  const [key, ...rest] = path.split('.');
  if (key === '*') return entriesOf(data).map(([, value]) => valueAt(value, rest.join('.')));
  return valueAt(entriesOf(data).find(([name]) => name === key)?.[1], rest.join('.'));
}

/** The values at several paths, which are separated by spaces. */
export const pick = (data: unknown, paths: string): Record<string, unknown> =>
  Object.fromEntries(paths.split(' ').map((path) => [path, valueAt(data, path)]));

/** Lines that say something, without comments and indentation. */
export const linesOf = (text: string): string[] =>
  text.split('\n').flatMap((line) => line.replace(/(^|\s)(#|\/\/).*/, '').trim() || []);

/** The lines of each key in each section, as Python's configparser continues them. */
export function parseIni(text: string): Record<string, Record<string, string[]>> {
  const sections = text.split(/^\[(?=.+\])/m).slice(1);
  const keysOf = (section: string): [string, string[]][] =>
    [...section.matchAll(/^([\w.-]+)[ \t]*[=:](.*(?:\n(?:[ \t#].*|$))*)/gm)].map(([, key = '', value = '']) => [
      key,
      linesOf(value),
    ]);
  return Object.fromEntries(sections.map((part) => [part.split(']')[0] ?? '', Object.fromEntries(keysOf(part))]));
}

/** The elements with these names, without comments or white space. */
export const xmlElements = (text: string, names: string): string[] =>
  [
    ...text
      .replace(/<!--[^]*?(-->|$)/g, '')
      .matchAll(new RegExp(`<(${names})(?=[\\s/>])(?:[^>]*/>|[^]*?(?:</\\1>|$))`, 'g')),
  ].map(([element]) => element.replace(/\s+/g, ''));

/** Equal for data that differs only in order or in empty members. */
function canonical(data: unknown): string {
  if (typeof data !== 'object' || data === null) return data === undefined ? '' : JSON.stringify(data);
  const members = entriesOf(data).flatMap(([key, value]) => {
    const text = canonical(value);
    return text ? `${Array.isArray(data) ? '' : key}:${text}` : [];
  });
  return members.length > 0 ? `{${members.sort().join()}}` : '';
}

/** Whether two versions of a file differ in what `read` takes from them. Those that cannot be read differ. */
export function differIn(read: (text: string) => unknown, before: string, after: string): boolean {
  if (before === after) return false;
  try {
    return canonical(before ? read(before) : undefined) !== canonical(after ? read(after) : undefined);
  } catch {
    return true;
  }
}
