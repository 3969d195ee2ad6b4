// The harmless part of pip's, uv's and Go's settings. Without it, set-up would not find the machine's mirror.
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { isInherited, isRegistryVariable } from './variable-lists.js';

/** Also without the query, where a signed address has its token. A password may hold a comma or an @. */
export const withoutLogins = (text: string): string =>
  text.replace(/\/\/[^/<\s]*@/g, '//').replace(/(:\/\/[^\s?<"']*)\?[^\s,|<"']*/g, '$1');

const ADDRESS_PATH = /(?<=:\/\/[^/\s]+)\/[^\s,|<"']*/g;

/** As Gemfury and Cloudsmith have them: a long part of the path that is no words joined by dashes. */
const isToken = (part: string): boolean =>
  part.length >= 16 &&
  part
    .split(/[-_.]/)
    .some(
      (word) =>
        word.length >= 8 &&
        /\d[a-z]+\d|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]|\d{6}/.test(word.replace(/(?<=\d)[A-Z]/g, 'x')),
    );

export const pathTokensIn = (text: string): string[] =>
  (text.match(ADDRESS_PATH) ?? []).flatMap((path) => path.split('/').filter(isToken));

export const withoutPathTokens = (text: string): string =>
  pathTokensIn(text).reduce((rest, token) => rest.replaceAll(token, 'hidden'), text);

const PIP_KEY =
  /^(index.url|extra.index.url|find.links|trusted.host|no.index|cert|break.system.packages|(default.)?timeout|retries)\s*[=:]/;
const UV_KEY = /^((extra-)?index-url|index-strategy|find-links|no-index|native-tls|python-[\w-]+|link-mode|index|pip)$/;
const UV_INDEX_KEY = /^(name|url|default|explicit|format)$/;

export function sanitizedPipConfig(text: string): string {
  // An indented line continues the value above it.
  const entries = text.replace(/^\uFEFF/, '').split(/\r?\n(?![ \t]+[^\s#;])/);
  const harmless = entries.filter((entry) => /^\[\w+\]\s*$/.test(entry) || PIP_KEY.test(entry));
  return harmless.map((entry) => `${withoutLogins(entry)}\n`).join('');
}

function harmlessToml(value: unknown, keys: RegExp): unknown {
  if (typeof value === 'string') return withoutLogins(value);
  if (Array.isArray(value)) return value.map((item) => harmlessToml(item, keys));
  if (typeof value !== 'object' || value === null) return value;
  const kept = Object.entries(value).filter(([key]) => keys.test(key));
  return Object.fromEntries(
    kept.map(([key, item]) => [key, harmlessToml(item, key === 'index' ? UV_INDEX_KEY : keys)]),
  );
}

export function sanitizedUvConfig(text: string): string {
  try {
    return stringifyToml(harmlessToml(parseToml(text.replace(/^\uFEFF/, '')), UV_KEY));
  } catch {
    return '';
  }
}

/** The file that `go env -w` writes. */
export function sanitizedGoEnv(text: string): string {
  const harmless = text.split(/\r?\n/).filter((line) => {
    const name = /^(C?GO\w+)=/.exec(line)?.[1] ?? '';
    return isRegistryVariable(name) || (isInherited(name) && !/^GO(ROOT|PATH|BIN|(MOD)?CACHE)$/.test(name));
  });
  return harmless.map((line) => `${withoutLogins(line)}\n`).join('');
}
