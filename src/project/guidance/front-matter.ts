import { parse as parseYaml } from 'yaml';

interface Document {
  fields: Record<string, unknown>;
  body: string;
}

/** For what people write and YAML refuses: an unquoted colon, or a glob that begins with a star. */
function looseFields(header: string): Document['fields'] {
  const unquoted = (value: string): string => value.trim().replace(/^(["'])(.*)\1$/s, '$2');
  const fields = header.split(/\n(?=[\w-]+:)/).map((field): [string, unknown] => {
    const [name = '', ...rest] = field.split(':');
    const value = rest.join(':').trim();
    if (value.startsWith('- ')) return [name, value.split(/^[ \t]*- /m).map(unquoted)];
    if (/^\[.*\]$/s.test(value)) return [name, value.slice(1, -1).replace(/["']/g, '')];
    return [name, unquoted(value.replace(/^[>|][+-]?\n/, ''))];
  });
  return Object.fromEntries(fields);
}

function fieldsOf(header: string): Document['fields'] {
  try {
    const parsed: unknown = parseYaml(header, { logLevel: 'error' });
    return typeof parsed === 'object' ? { ...parsed } : {};
  } catch {
    return looseFields(header);
  }
}

/** Front matter that is never closed counts as text. */
export function splitFrontMatter(text: string): Document {
  const match = /^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)/s.exec(text);
  return match
    ? { fields: fieldsOf(match[1] ?? ''), body: text.slice(match[0].length).trim() }
    : { fields: {}, body: text };
}

/** A field that is a list, or a string with commas. A comma between braces belongs to its glob. */
export function listInField(field: unknown): string[] {
  return [field]
    .flat()
    .flatMap((value) => (typeof value === 'string' ? (value.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []) : []))
    .map((item) => item.trim())
    .filter(Boolean);
}
