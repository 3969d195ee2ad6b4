// Which direct packages a tree has, and how two trees differ in them. All of it is read from the files.
import { posix } from 'node:path';
import type { Store } from '../../git/store.js';
import { foldersUpFrom } from '../../shell/folders.js';
import { decoded } from '../../text/manifests.js';
import { filesAt } from '../files.js';
import { isInFolder } from '../steps.js';
import { declaredIn, toolchainOfManifest, type DeclaredPackage } from './declared.js';
import { lockNames, lookupIn, toolchainOfLock, type Lookup } from './locked.js';

export interface DirectPackage extends DeclaredPackage {
  manifest: string;
  /** The one that is locked, or else the range. */
  version: string;
}

export interface PackageChange {
  name: string;
  manifest: string;
  /** Absent where it is added, or removed. */
  before?: string;
  after?: string;
}

/** Lock files can be larger than what `filesAt` reads. */
export async function wholeText(store: Store, tree: string, file: string): Promise<string> {
  return decoded((await store.fileAt(tree, file))?.toString('latin1') ?? '');
}

export async function directPackages(
  store: Store,
  tree: string,
  manifests: readonly string[],
): Promise<DirectPackage[]> {
  const files = await filesAt(store, tree);
  const present = new Set(files.paths);
  const lookups = new Map<string, Promise<Lookup | undefined>>();
  const ofManifest = async (manifest: string): Promise<DirectPackage[]> => {
    const toolchain = toolchainOfManifest(manifest);
    const folder = posix.dirname(manifest);
    const names = toolchain && !manifest.endsWith('.txt') ? lockNames(toolchain) : [];
    const lock = foldersUpFrom(folder)
      .flatMap((above) => names.map((name) => posix.join(above, name)))
      .find((file) => present.has(file));
    if (lock && !lookups.has(lock))
      lookups.set(
        lock,
        wholeText(store, tree, lock).then((text) => lookupIn(lock, text)),
      );
    const [lookup, text = ''] = await Promise.all([lookups.get(lock ?? ''), files.read(manifest)]);
    const member = posix.relative(`/${posix.dirname(lock ?? manifest)}`, `/${folder}`);
    return declaredIn(manifest, text.replaceAll('\r\n', '\n')).map((declared) => ({
      ...declared,
      manifest,
      version: lookup?.(declared, member) ?? (declared.range.replace(/^==(?=[^,]*$)/, '') || 'any version'),
    }));
  };
  return (await Promise.all(manifests.map(ofManifest))).flat();
}

/** Those of `also` count even where Go takes them for indirect, as it does until a file imports them. */
export async function packageChanges(
  store: Store,
  from: string,
  to: string,
  also: readonly string[] = [],
): Promise<PackageChange[]> {
  const changed = (await store.differences(from, to)).map(({ path }) => path);
  const locks = changed.filter(toolchainOfLock);
  const isLocked = (file: string): boolean =>
    locks.some((lock) => toolchainOfLock(lock) === toolchainOfManifest(file) && isInFolder(file, posix.dirname(lock)));
  const locked = locks.length > 0 ? (await filesAt(store, to)).paths.filter(isLocked) : [];
  const manifests = [...new Set([...changed.filter(toolchainOfManifest), ...locked])];
  if (manifests.length === 0) return [];
  const [before, after] = await Promise.all([
    directPackages(store, from, manifests),
    directPackages(store, to, manifests),
  ]);
  const direct = [...before, ...after].filter(({ name, isIndirect }) => !isIndirect || also.includes(name));
  const keyOf = ({ manifest, name }: DirectPackage): string => `${manifest}\0${name}`;
  const [old, current] = [before, after].map((all) => new Map(all.toReversed().map((one) => [keyOf(one), one])));
  return [...new Map(direct.map((one) => [keyOf(one), one]))].flatMap(([key, { name, manifest }]) => {
    const [was, is] = [old?.get(key), current?.get(key)];
    if (was?.version !== is?.version) return { name, manifest, before: was?.version, after: is?.version };
    return was?.range === is?.range ? [] : { name, manifest, before: was?.range, after: is?.range };
  });
}
