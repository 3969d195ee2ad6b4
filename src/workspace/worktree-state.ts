import fs from 'node:fs';
import path from 'node:path';
import { foldersOf } from '../sandbox/raw-paths.js';
import { writeJson } from '../text/json-file.js';
import { Byproducts, type Writer } from './byproducts.js';
import type { Unstorable } from './unstorable.js';

/** A command that is running, and the tree that it began with. */
export interface Running {
  writer: Writer;
  tree: string;
}

interface Progress {
  /** The tracked files as they were found, edits by earlier steps included. */
  found: string;
  /** The commit or tree that was laid out. */
  target: string;
  /** The files as the run began with them. The change is measured from here. */
  baseline: string;
  /** The blobs of the exact bytes of files that were found modified, whose line ends git might convert. */
  foundBytes: Record<string, string>;
  borrowedAtMs: number;
  running?: Running;
}

interface Saved extends Progress {
  leftovers: string[];
  byproducts: Record<string, string | undefined>;
  unstorable: [string, Unstorable][];
}

/** All that another process needs to carry on with a borrowed checkout. Paths are in `raw` form. */
export class WorktreeState {
  /** Untracked files and ignored folders that the run did not make. */
  leftovers: Set<string>;
  readonly byproducts: Byproducts;
  readonly unstorable: Map<string, Unstorable>;
  #progress: Progress;
  readonly #file: string;

  constructor(folder: string, root: string, head: string) {
    this.#file = path.join(folder, 'worktree.json');
    const saved = this.isSaved ? (JSON.parse(fs.readFileSync(this.#file, 'utf8')) as Saved) : undefined;
    this.#progress = saved ?? { found: head, target: head, baseline: head, foundBytes: {}, borrowedAtMs: Date.now() };
    this.leftovers = new Set(saved?.leftovers);
    this.byproducts = new Byproducts(root, saved?.byproducts ?? {});
    this.unstorable = new Map(saved?.unstorable);
  }

  get isSaved(): boolean {
    return fs.existsSync(this.#file);
  }

  get current(): Readonly<Progress> {
    return this.#progress;
  }

  /** Whether it is a leftover, or in a folder that is one. */
  isLeftover(file: string): boolean {
    const folders = foldersOf(file).map((folder) => `${folder}/`);
    return [file, ...folders].some((entry) => this.leftovers.has(entry));
  }

  save(changes?: Partial<Progress>): void {
    this.#progress = { ...this.#progress, ...changes };
    writeJson(this.#file, {
      ...this.#progress,
      leftovers: [...this.leftovers],
      byproducts: this.byproducts.toJSON(),
      unstorable: [...this.unstorable],
    } satisfies Saved);
  }

  remove(): void {
    fs.rmSync(this.#file);
  }
}
