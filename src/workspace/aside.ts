// What is taken out of the workspace or the store for the length of a run. The list is on disk, for the post step.
import fs from 'node:fs';
import path from 'node:path';
import type { Difference } from '../git/store.js';
import { below, foldersOf, PathSet, raw, readable, removeBelow, statBelow } from '../sandbox/raw-paths.js';
import { codeOf } from '../text/errors.js';
import { writeJson } from '../text/json-file.js';
import { copyFiles } from './copy-files.js';

/** No link leads to it. */
const isReallyIn = (root: string, file: string): boolean =>
  foldersOf(file).every((folder) => statBelow(root, folder)?.isDirectory());

/** The leftovers that git would destroy to make room for these files. One in a plain file's very place is kept as a blob. */
export function displacedLeftovers(
  root: string,
  leftovers: readonly string[],
  arriving: readonly Difference[],
): string[] {
  const added = arriving.flatMap(({ path: file, before, after }) => (after && !before ? raw(file) : []));
  const [set, places] = [new PathSet(leftovers), new PathSet(added)];
  const inside = added.flatMap((file) => {
    const blocker =
      [...foldersOf(file), file].find((part) => part === file || !statBelow(root, part)?.isDirectory()) ?? file;
    const stats = statBelow(root, blocker);
    return stats && set.covers(blocker) && !(blocker === file && stats.isFile()) ? blocker : [];
  });
  const beneath = leftovers.map((entry) => entry.replace(/\/$/, '')).filter((entry) => places.covers(entry));
  return [...new Set([...inside, ...beneath])];
}

async function move(from: string, to: string, file: string): Promise<void> {
  if (!isReallyIn(from, file)) throw new Error(`${readable(file)} lies behind a link, and was not moved.`);
  fs.mkdirSync(below(to, path.posix.dirname(file)), { recursive: true });
  removeBelow(to, file);
  try {
    fs.renameSync(below(from, file), below(to, file));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    // It has its name only once it is whole, since the post step puts back whatever it finds.
    const partial = fs.mkdtempSync(path.join(to, '.patchbay-'));
    await copyFiles(from, partial, [file]);
    fs.renameSync(below(partial, file), below(to, file));
    removeBelow(partial, '');
    removeBelow(from, file);
  }
}

export class Aside {
  readonly #list: string;

  constructor(
    private readonly root: string,
    /** Holds the files under the paths that they had. */
    readonly folder: string,
  ) {
    this.#list = `${folder}.json`;
  }

  /** Raw paths from the root. */
  get files(): string[] {
    return fs.existsSync(this.#list) ? (JSON.parse(fs.readFileSync(this.#list, 'utf8')) as string[]) : [];
  }

  /** A file that was taken before keeps its first version. */
  async take(files: readonly string[]): Promise<void> {
    if (files.length === 0) return;
    const known = new Set(this.files);
    writeJson(this.#list, [...new Set([...known, ...files])]);
    for (const file of files) {
      if (known.has(file)) removeBelow(this.root, file);
      else await move(this.root, this.folder, file);
    }
  }

  async putBack(): Promise<void> {
    // A file may have been taken from a folder that was taken after it.
    for (const file of this.files.toReversed()) {
      // The run may have left a link in the place of a folder on the way.
      for (const folder of foldersOf(file))
        if (!statBelow(this.root, folder)?.isDirectory()) removeBelow(this.root, folder);
      if (statBelow(this.folder, file)) await move(this.folder, this.root, file);
    }
    fs.rmSync(this.#list, { force: true });
  }
}
