// The packages that a manifest names itself.
import { parse as parseYaml } from 'yaml';
import { entriesOf, linesOf, parseJson, parseToml, valueAt } from '../../text/manifests.js';

export interface DeclaredPackage {
  name: string;
  /** Such as `^1.2.0`. Empty if any version will do. */
  range: string;
  /** Where the manifest has it, as a dotted path. */
  section: string;
  /** Go lists what its dependencies need too. */
  isIndirect?: boolean;
}

export type PackageToolchain = 'node' | 'python' | 'rust' | 'go';

/** The name, its extras, and the range before any marker. */
export const REQUIREMENT = /^([A-Za-z\d][\w.-]*)(\s*\[[^\]]*\])?\s*(\([^)]*\)|[<>=!~][^;#\\]*?)?(?=\s*(?:[;#\\]|--|$))/;
const REQUIREMENTS_FILE = /(^|\/)(requirements\/[^/]+|([^/]*[-_.])?requirements([-_.][^/]*)?)\.txt$/;

/** As Python's registries compare names. */
export const normalisedName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Every table or list whose dotted path matches. */
function sectionsOf(data: unknown, pattern: RegExp, at = ''): [section: string, items: [string, unknown][]][] {
  if (pattern.test(at)) return [[at, entriesOf(data)]];
  return entriesOf(data).flatMap(([key, value]) => sectionsOf(value, pattern, at ? `${at}.${key}` : key));
}

function fromTables(data: unknown, pattern: RegExp): DeclaredPackage[] {
  return sectionsOf(data, pattern).flatMap(([section, items]) =>
    items.flatMap(([name, value]) => {
      const range = typeof value === 'string' ? value : valueAt(value, 'version');
      return typeof range === 'string' && !valueAt(value, 'path') ? { name, range, section } : [];
    }),
  );
}

function fromRequirement(text: unknown, section: string): DeclaredPackage[] {
  const [, name, , range = ''] = (typeof text === 'string' && REQUIREMENT.exec(text.trim())) || [];
  return name ? [{ name, range: range.replace(/[()\s]/g, ''), section }] : [];
}

function fromPyproject(text: string): DeclaredPackage[] {
  const data = parseToml(text);
  const lists =
    /^(project\.(dependencies|optional-dependencies\..+)|dependency-groups\..+|tool\.uv\.dev-dependencies)$/;
  const tables = /^tool\.poetry\.(dev-|group\.[^.]+\.)?dependencies$/;
  return [
    ...sectionsOf(data, lists).flatMap(([section, items]) =>
      items.flatMap(([, item]) => fromRequirement(item, section)),
    ),
    ...fromTables(data, tables).filter(({ name }) => name !== 'python'),
  ];
}

function fromGoMod(text: string): DeclaredPackage[] {
  const lines = [...text.matchAll(/^require\s*(?:\(([^]*?)^\)|(.*))/gm)].flatMap(([, block, line]) =>
    (block ?? line ?? '').split('\n'),
  );
  return lines.flatMap((line) => {
    const [, name, range = ''] = /^\s*"?([^\s"/][^\s"]*)"?\s+(v\S+)/.exec(line) ?? [];
    return name ? { name, range, section: 'require', isIndirect: /\/\/\s*indirect/.test(line) } : [];
  });
}

const READERS: [file: RegExp, toolchain: PackageToolchain, read: (text: string) => DeclaredPackage[]][] = [
  [/(^|\/)package\.json$/, 'node', (text) => fromTables(parseJson(text), /^(d|devD|optionalD|peerD)ependencies$/)],
  [/(^|\/)pnpm-workspace\.yaml$/, 'node', (text) => fromTables(parseYaml(text), /^(catalog|catalogs\..+)$/)],
  [/(^|\/)pyproject\.toml$/, 'python', fromPyproject],
  [REQUIREMENTS_FILE, 'python', (text) => linesOf(text).flatMap((line) => fromRequirement(line, ''))],
  [
    /(^|\/)Cargo\.toml$/,
    'rust',
    (text) => fromTables(parseToml(text), /^(workspace\.|target\..+\.)?(dev-|build-)?dependencies$/),
  ],
  [/(^|\/)go\.mod$/, 'go', fromGoMod],
];

/** Nothing unless it is a manifest whose packages Patchbay can change. */
export const toolchainOfManifest = (file: string): PackageToolchain | undefined =>
  READERS.find(([pattern]) => pattern.test(file))?.[1];

/** A manifest that cannot be parsed names none. */
export function declaredIn(file: string, text: string): DeclaredPackage[] {
  try {
    return READERS.find(([pattern]) => pattern.test(file))?.[2](text) ?? [];
  } catch {
    return [];
  }
}

export const isSamePackage = (file: string, one: string, other: string): boolean =>
  toolchainOfManifest(file) === 'python' ? normalisedName(one) === normalisedName(other) : one === other;
