// File names need not be UTF-8, so a raw path has one character for each byte.
import fs from 'node:fs';
import { statIfPresent } from './paths.js';

export const raw = (file: string): string => Buffer.from(file).toString('latin1');
export const readable = (file: string): string => Buffer.from(file, 'latin1').toString();

/** For `fs`: a raw path below an ordinary one. */
export const below = (folder: string, file: string): Buffer =>
  Buffer.concat([Buffer.from(folder), Buffer.from(file && `/${file}`, 'latin1')]);

/** Outermost first. */
export const foldersOf = (file: string): string[] => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));

/** The raw paths of what is in `folder`, which is empty for the root itself. */
export function childrenOf(root: string, folder: string): string[] {
  return fs.readdirSync(below(root, folder), 'latin1').map((name) => (folder ? `${folder}/${name}` : name));
}

export function statBelow(root: string, file: string): fs.Stats | undefined {
  return statIfPresent(below(root, file));
}

/** A command may have left a folder that its owner cannot list or change. */
export function unlock(root: string, folder: string, { mode }: fs.Stats): void {
  if ((mode & 0o700) !== 0o700) fs.chmodSync(below(root, folder), mode | 0o700);
}

/** Follows no link. */
export function removeBelow(root: string, file: string): void {
  const stats = statBelow(root, file);
  if (!stats) return;
  if (!stats.isDirectory()) return fs.unlinkSync(below(root, file));
  unlock(root, file, stats);
  for (const child of childrenOf(root, file)) removeBelow(root, child);
  fs.rmdirSync(below(root, file));
}

/** Some files and folders, each with all that is in it. */
export class PathSet {
  readonly #paths: Set<string>;
  readonly #folders: Set<string>;

  constructor(paths: readonly string[]) {
    this.#paths = new Set(paths.map((file) => file.replace(/\/$/, '')));
    this.#folders = new Set([...this.#paths].flatMap(foldersOf));
  }

  covers(file: string): boolean {
    return this.#paths.has(file) || foldersOf(file).some((folder) => this.#paths.has(folder));
  }

  hasAnyIn(folder: string): boolean {
    return this.#folders.has(folder);
  }
}
