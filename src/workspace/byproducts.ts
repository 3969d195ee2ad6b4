// By-products are the files that a check or a build made. They stay on disk for later commands, but out of the change.
import path from 'node:path';
import { statOf } from '../sandbox/paths.js';
import type { Purpose } from '../programs/purpose.js';
import { onDisk, removeFromDisk } from './worktree-index.js';

/** The commands that write more than was meant. */
export type Writer = Exclude<Purpose, 'edit'>;

const CACHE_OR_REPORT =
  /(^|\/)(__pycache__|node_modules|htmlcov|test-results|\.nyc_output|\.\w*_?cache)\/|^coverage\/|(^|\/)(\.coverage|\.eslintcache|coverage\.(txt|xml|out|json)|lcov\.info|junit\.xml)$|\.(log|pyc|tsbuildinfo)$/;
const SNAPSHOT = /(^|\/)__(\w+_)?snapshots__\/|-snapshots\/|\.(snap|snapshot|golden|ambr)$/;
const OUTPUT_FOLDER = /^(.*?\/)??(dist|out|generated|build)\//;

/** Nobody means to commit these, whichever command wrote them. */
export const isCacheOrReport = (file: string): boolean => CACHE_OR_REPORT.test(file);
export const isSnapshotOutput = (file: string): boolean => SNAPSHOT.test(file);
export const outputFolderOf = (file: string): string | undefined => OUTPUT_FOLDER.exec(file)?.[0];

/**
 * Whether a build's new file belongs with output that the repository commits, as a hashed chunk does. `rebuilt` are
 * the tracked files that the build changed or deleted, and `tracked` holds at least those of the file's output folder.
 */
export function isCommittedOutput(file: string, rebuilt: readonly string[], tracked: readonly string[]): boolean {
  if (isCacheOrReport(file)) return false;
  const isAlike = (other: string): boolean => path.extname(other) === path.extname(file);
  if (rebuilt.some((other) => isAlike(other) && file.startsWith(`${path.posix.dirname(other)}/`))) return true;
  const folder = outputFolderOf(file);
  if (!folder) return false;
  if (rebuilt.some((other) => other.startsWith(folder))) return true;
  // A `build/` that the build left alone may hold its scripts.
  return !folder.endsWith('build/') && tracked.some((other) => other.startsWith(folder) && isAlike(other));
}

/** The by-products on disk, by `raw` path, each with a stamp that shows whether it was written since. */
export class Byproducts {
  readonly #stamps: Map<string, string | undefined>;

  constructor(
    private readonly root: string,
    saved: Record<string, string | undefined>,
  ) {
    this.#stamps = new Map(Object.entries(saved));
  }

  get files(): string[] {
    return [...this.#stamps.keys()];
  }

  toJSON(): Record<string, string | undefined> {
    return Object.fromEntries(this.#stamps);
  }

  has(file: string): boolean {
    return this.#stamps.has(file);
  }

  add(files: readonly string[]): void {
    for (const file of files) this.#stamps.set(file, this.#stampOf(file));
  }

  /** Returns whether any of them was a by-product. */
  release(files: readonly string[]): boolean {
    return files.filter((file) => this.#stamps.delete(file)).length > 0;
  }

  /** Those that were written or removed since they were added. */
  touched(): string[] {
    return this.files.filter((file) => !file.endsWith('/') && this.#stampOf(file) !== this.#stamps.get(file));
  }

  removeFromDisk(): void {
    for (const file of this.files) removeFromDisk(this.root, file);
    this.#stamps.clear();
  }

  #stampOf(file: string): string | undefined {
    const stats = statOf(onDisk(this.root, file));
    return stats && `${stats.mtimeMs} ${stats.size}`;
  }
}
