// What is taken out of the workspace or the store for the length of a run. The list is on disk, for the post step.
import fs from 'node:fs';
import path from 'node:path';
import { below, foldersOf, removeBelow, statBelow } from '../sandbox/raw-paths.js';
import { codeOf } from '../text/errors.js';
import { writeJson } from '../text/json-file.js';
import { copyFiles } from './copy-files.js';

async function move(from: string, to: string, file: string): Promise<void> {
  fs.mkdirSync(below(to, path.posix.dirname(file)), { recursive: true });
  removeBelow(to, file);
  try {
    fs.renameSync(below(from, file), below(to, file));
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    await copyFiles(from, to, [file]);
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
    for (const file of this.files) {
      // The run may have left a link in the place of a folder on the way.
      for (const folder of foldersOf(file))
        if (!statBelow(this.root, folder)?.isDirectory()) removeBelow(this.root, folder);
      if (statBelow(this.folder, file)) await move(this.folder, this.root, file);
    }
    fs.rmSync(this.#list, { force: true });
  }
}
