// The version that a lock file gives to a package of a manifest's.
import { posix } from 'node:path';
import { parse as parseYaml } from 'yaml';
import { entriesOf, parseJson, parseToml, valueAt } from '../../text/manifests.js';
import { normalisedName, type DeclaredPackage, type PackageToolchain } from './declared.js';

/** `member` is the way from the lock file's folder to the manifest's, and empty if they are the same. */
export type Lookup = (declared: DeclaredPackage, member: string) => string | undefined;

const textAt = (data: unknown, ...keys: string[]): string | undefined => {
  const value = keys.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], data);
  return typeof value === 'string' ? value : undefined;
};

function npmLock(text: string): Lookup {
  const lock = parseJson(text);
  return ({ name }, member) =>
    textAt(lock, 'packages', `${member}/node_modules/${name}`, 'version') ??
    textAt(lock, 'packages', `node_modules/${name}`, 'version') ??
    textAt(lock, 'dependencies', name, 'version');
}

function pnpmLock(text: string): Lookup {
  // Newer ones hold a document about pnpm itself first.
  const lock: unknown = parseYaml(text.split(/^---\n/m).at(-1) ?? '');
  return ({ name, section }, member) => {
    const at = [...(valueAt(lock, 'importers') ? ['importers', member || '.'] : []), section, name];
    return (textAt(lock, ...at, 'version') ?? textAt(lock, ...at))?.replace(/[(_].*/, '');
  };
}

function yarnLock(text: string): Lookup {
  const versions = new Map(
    [...text.matchAll(/^(\S.*):\n {2}version:? "?([^"\n]+)/gm)].flatMap(([, keys = '', version]) =>
      keys.split(', ').map((key) => [key.replaceAll('"', ''), version] as const),
    ),
  );
  return ({ name, range }) => versions.get(`${name}@${range}`) ?? versions.get(`${name}@npm:${range}`);
}

/** Every package of uv's, Poetry's or Cargo's lock file. */
export function lockedPackages(text: string): { name: string; version: string }[] {
  return entriesOf(parseToml(text).package).flatMap(([, entry]) => {
    const [name, version] = [textAt(entry, 'name'), textAt(entry, 'version')];
    return name && version ? { name: normalisedName(name), version } : [];
  });
}

function pythonLock(text: string): Lookup {
  const all = lockedPackages(text);
  // There may be a version for each platform.
  return ({ name }) =>
    all.flatMap((each) => (each.name === normalisedName(name) ? each.version : [])).join(' and ') || undefined;
}

function cargoLock(text: string): Lookup {
  const all = lockedPackages(text);
  // Cargo locks one version for each first number that is not zero.
  const seriesOf = (version: string): string | undefined => /(0\.)*\d+/.exec(version)?.[0];
  return ({ name, range }) => {
    const versions = all.flatMap((each) => (each.name === normalisedName(name) ? each.version : []));
    return versions.length === 1 ? versions[0] : versions.find((version) => seriesOf(version) === seriesOf(range));
  };
}

const LOCKS: Record<PackageToolchain, Record<string, ((text: string) => Lookup) | undefined>> = {
  node: {
    'pnpm-lock.yaml': pnpmLock,
    'yarn.lock': yarnLock,
    'npm-shrinkwrap.json': npmLock,
    'package-lock.json': npmLock,
  },
  python: { 'uv.lock': pythonLock, 'poetry.lock': pythonLock },
  rust: { 'Cargo.lock': cargoLock },
  // go.mod has the versions itself.
  go: { 'go.sum': undefined },
};

export const lockNames = (toolchain: PackageToolchain): string[] => Object.keys(LOCKS[toolchain]);

export const toolchainOfLock = (file: string): PackageToolchain | undefined =>
  (Object.keys(LOCKS) as PackageToolchain[]).find((toolchain) => lockNames(toolchain).includes(posix.basename(file)));

/** A lock file that cannot be parsed gives no versions. */
export function lookupIn(file: string, text: string): Lookup | undefined {
  const toolchain = toolchainOfLock(file);
  try {
    return toolchain && LOCKS[toolchain][posix.basename(file)]?.(text);
  } catch {
    return undefined;
  }
}
