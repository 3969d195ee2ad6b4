import { quote } from '../../shell/grammar.js';
import type { RepositoryFiles } from '../project.js';
import type { DirectPackage, PackageChange } from './changes.js';
import type { PackageToolchain } from './declared.js';
import { withVersion } from './rewrite.js';

/** A package that is asked for. Without a version, the newest is meant. */
export interface Wanted {
  name: string;
  version?: string;
}

/** A copy of the manifests, the lock files and the manager's settings, where commands have the network. */
export interface Resolution {
  /** The folder of the lock file, and the manifests that belong to it. Like every path here, from the root. */
  root: string;
  manifests: readonly string[];
  /** In `folder`, or else in `root`. Throws if the script fails, unless `mayFail` accepts what it printed. */
  run(script: string, folder?: string, mayFail?: (output: string) => boolean): Promise<string>;
  /** Empty if there is no such file. */
  read(file: string): string;
  write(file: string, text: string): void;
  /** As the base branch has it. */
  readBase(file: string): Promise<string>;
}

/** Reads the whole of a file in the tree that is installed, and in the one that is to be. */
export type BothVersions = (file: string) => Promise<[before: string, after: string]>;

/** How one package manager is asked. None of it runs code of a package's or of the project's. */
export interface Manager {
  name: string;
  toolchain: PackageToolchain;
  /** What it takes for a name, and never for an address, a path or an option. */
  packageName: RegExp;
  /** Begins every script. */
  preamble: string;
  /** For the model, with every result. */
  hint?: string;
  /** Files that it needs beside the manifests, made from the sources but without their code. */
  standIns?(files: RepositoryFiles): Promise<[file: string, text: string][]>;
  /** Keeps from the manager a part of a manifest that would make it run code. `unmask` also gets the lock file. */
  mask?(text: string): string;
  unmask?(text: string): string;
  /** By name, for at least those of the packages that have a newer version. */
  newest(at: Resolution, names: readonly string[]): Promise<Map<string, string>>;
  add(at: Resolution, manifest: string, packages: readonly Wanted[], isDev: boolean): Promise<unknown>;
  update(
    at: Resolution,
    packages: readonly DirectPackage[],
    versionOf: (one: DirectPackage) => string,
  ): Promise<unknown>;
  /** Within the ranges that the manifests give: packages that only others need, or with none named, all. */
  refresh(at: Resolution, packages: readonly Wanted[]): Promise<unknown>;
  remove(at: Resolution, one: DirectPackage): Promise<unknown>;
  /** Brings the lock file up to date with the manifests, if `fetch` does not, or if the change is now complete. */
  lock?(at: Resolution): Promise<unknown>;
  /** Downloads what an install without the network will need. */
  fetch(at: Resolution): Promise<unknown>;
  /** A script for what the project's own install would leave undone, or do only with the network. */
  beforeInstall?(root: string, changes: readonly PackageChange[], read: BothVersions): Promise<string>;
}

export const quotedWords = (words: readonly string[]): string => words.map(quote).join(' ');

export const withVersionAfter = (separator: string, packages: readonly Wanted[]): string =>
  quotedWords(packages.map(({ name, version }) => (version ? name + separator + version : name)));

/** `line` has a name and a version as its groups. Some managers fail to say that they found any. */
export async function versionsPrinted(at: Resolution, script: string, line: RegExp): Promise<Map<string, string>> {
  const found = (output: string): [string, string][] =>
    [...output.matchAll(line)].map(([, name = '', version = '']) => [name, version]);
  return new Map(found(await at.run(script, at.root, (output) => found(output).length > 0)));
}

/** Locks the very version, and then widens the manifest's range again, which leaves the lock as it is. */
export const updateByEditing =
  (lock: (at: Resolution) => Promise<unknown>): Manager['update'] =>
  async (at, packages, versionOf) => {
    const originals = new Map(packages.map(({ manifest }) => [manifest, at.read(manifest)]));
    for (const isExact of [true, false]) {
      for (const [file, text] of originals) at.write(file, text);
      for (const one of packages) {
        const version = versionOf(one).replace(/^[~^v]+/, '');
        at.write(one.manifest, withVersion(one.manifest, at.read(one.manifest), one.name, version, isExact));
      }
      await lock(at);
    }
  };
