// Edits of a manifest that its manager has no command for. Comments, layout, extras and markers stay as they are.
import { normalisedName, REQUIREMENT } from './declared.js';

/** Changes each key of a TOML file that is part of a table or list of dependencies. `key` is its whole dotted path. */
function inDependencies(text: string, change: (entry: string, key: string) => string): string {
  let table = '';
  const entries = text.split(/^(?=[ \t]*(?:\[.+\][ \t]*(?:#.*)?\r?$|(?:[\w.-]+|"[\w.-]+")[ \t]*=))/m);
  const changed = entries.map((entry) => {
    const [, header, name = ''] = /^\s*(?:\[+(.+?)\]+|"?([\w.-]+))/.exec(entry) ?? [];
    table = header ?? table;
    const key = `${table}.${name}`.replace(/["' ]/g, '');
    return !header && key.includes('dependenc') ? change(entry, key) : entry;
  });
  return changed.join('');
}

/** `change` gets each requirement on the package, such as `six>=1; os_name == "nt"`. Nothing removes it. */
function inRequirements(file: string, text: string, name: string, change: (old: string) => string | undefined): string {
  const isOurs = (requirement: string): boolean =>
    normalisedName(REQUIREMENT.exec(requirement)?.[1] ?? '') === normalisedName(name);
  const replace = (whole: string, before: string, old: string, after: string): string => {
    const requirement = isOurs(old) ? change(old) : old;
    return requirement === old ? whole : requirement === undefined ? '' : before + requirement + after;
  };
  if (file.endsWith('.txt')) return text.replace(/^(\uFEFF?[ \t]*)(.+)(\r?\n|$)/gm, replace);
  const item = /((?:\r?\n)?[ \t]*(["']))((?:(?!\2)[^\\\n]|\\.)*)(\2,?)/g;
  return inDependencies(text, (entry, key) =>
    key.startsWith('tool.poetry.')
      ? entry
      : entry.replace(item, (whole, before: string, _, old: string, after: string) =>
          replace(whole, before, old, after),
        ),
  );
}

/** The range keeps its kind, unless it is to be `isExact`. */
export function withVersion(file: string, text: string, name: string, version: string, isExact: boolean): string {
  const inTables = (whole: string): string =>
    inDependencies(whole, (entry, key) => {
      const [table = '', own = ''] = key.replace(/\.version$/, '').split(/(?<=dependencies)\./);
      if (!table || normalisedName(own) !== normalisedName(name)) return entry;
      const range = /(^[^=]*=\s*|\bversion\s*=\s*)(["'])(\^|~=?|==?|>=)?[^"']*\2/;
      return entry.replace(range, (_, start: string, mark: string, kind: string | undefined) =>
        [start, mark, isExact ? '=' : kind, version, mark].join(''),
      );
    });
  if (file.endsWith('Cargo.toml')) return inTables(text);
  const inLists = inRequirements(file, text, name, (old) =>
    old.replace(REQUIREMENT, (_, own: string, extras: string | undefined, range: string | undefined) => {
      const kind = isExact ? '==' : (/^\(?\s*(==|~=)/.exec(range ?? '')?.[1] ?? '>=');
      return [own, extras, kind, version].join('');
    }),
  );
  return file.endsWith('.txt') ? inLists : inTables(inLists);
}

export const withoutRequirement = (file: string, text: string, name: string): string =>
  inRequirements(file, text, name, () => undefined);

export function withRequirement(file: string, text: string, requirement: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  if (file.endsWith('.txt')) return `${text.replace(/(?<=[^\n])$/, newline)}${requirement}${newline}`;
  return inDependencies(text, (entry, key) =>
    key === 'project.dependencies'
      ? entry.replace(/\[(\r?\n[ \t]+)?/, (_, indent?: string) => `[${indent ?? ''}"${requirement}",${indent ?? ' '}`)
      : entry,
  );
}
