import fs from 'node:fs';
import path from 'node:path';
import { copyIfPresent, type Checkout } from '../git/checkout.js';
import type { Git } from '../git/git.js';
import { SUBMODULE_MODE, type Store } from '../git/store.js';
import { writeJson } from '../text/json-file.js';
import { isBehindLink, statIfPresent } from './paths.js';

/** All that another process needs to carry on with a borrowed checkout. Paths are in `raw` form. */
interface SavedState {
  /** The tracked files as they were found, edits by earlier steps included. */
  found: string;
  /** The commit or tree that was laid out. */
  target: string;
  /** The files as the run began with them. The change is measured from here. */
  baseline: string;
  /** Untracked files and ignored folders that the run did not make. */
  leftovers: string[];
  /** New files that a check left behind. */
  byproducts: string[];
  /** A check is running, so any file that is new since the last snapshot is its by-product. */
  isChecking?: boolean;
}

// File names need not be UTF-8, so they pass through here one character for each byte.
const raw = (file: string): string => Buffer.from(file).toString('latin1');
const readable = (file: string): string => Buffer.from(file, 'latin1').toString();
const LARGEST_FILTERED_COPY = 16 * 1024 * 1024;

/**
 * The checkout's files, borrowed for a run. Their state is kept in the store's own index: the user's index, refs
 * and configuration are never touched. Snapshots are git trees, so they keep modes, links and deletions.
 */
export class Worktree {
  readonly root: string;
  /** Git on the checkout's files and the store's index. */
  readonly git: Git;
  /** Folders with a repository of their own that appeared during the run. */
  readonly newRepositories = new Set<string>();
  #state: SavedState;
  #leftovers: Set<string>;
  #byproducts: Set<string>;
  /** The tree of the index, while it is known. */
  #tree: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  /** Also picks up where a killed process left off. */
  constructor(
    readonly store: Store,
    readonly checkout: Checkout,
  ) {
    this.root = checkout.root;
    this.git = store.git.with({ GIT_WORK_TREE: this.root }, this.root);
    this.#state = this.isBorrowed
      ? (JSON.parse(fs.readFileSync(this.#stateFile, 'utf8')) as SavedState)
      : { found: checkout.head, target: checkout.head, baseline: checkout.head, leftovers: [], byproducts: [] };
    this.#leftovers = new Set(this.#state.leftovers);
    this.#byproducts = new Set(this.#state.byproducts);
  }

  get isBorrowed(): boolean {
    return fs.existsSync(this.#stateFile);
  }

  /** As of the last snapshot. */
  get isAtBaseline(): boolean {
    return this.#tree === this.baseline;
  }

  get baseline(): string {
    return this.#state.baseline;
  }

  /** Sets aside what earlier steps changed, and lays out `target`, a commit or a tree. */
  async borrow(target: string): Promise<void> {
    const { head, gitDir } = this.checkout;
    const indexes = fs.readdirSync(gitDir).filter((name) => /^(index|sharedindex\.\w+)$/.test(name));
    copyIfPresent(gitDir, this.store.directory, indexes);
    const [status, filtered, targetTree, arriving] = await Promise.all([
      this.#status(),
      this.#filteredFiles(),
      this.store.treeOf(target),
      target === head ? [] : this.store.differences(head, target),
    ]);
    const inTheWay = arriving.filter((d) => !d.before && statIfPresent(path.join(this.root, d.path))?.isFile());
    const unsaved = [...status.changed, ...filtered, ...inTheWay.map((d) => raw(d.path))];
    // A filtered file differs on disk from its blob, and no filter may run, so its bytes are stored as they are.
    await this.#updateIndex(['--force-remove'], filtered);
    await this.#updateIndex(['--add', '--remove', '--replace'], unsaved);
    const isAsCommitted = target === head && unsaved.length === 0;
    const found = isAsCommitted ? targetTree : await this.git.text(['write-tree', '--missing-ok']);

    const unmoved = new Set(filtered.map(readable));
    for (const difference of arriving) unmoved.delete(difference.path);
    const smudged = unmoved.size ? (await this.store.differences(head, found)).filter((d) => unmoved.has(d.path)) : [];
    const baseline = smudged.length > 0 ? await this.store.treeWith(target, smudged) : targetTree;
    this.#leftovers = new Set(status.untracked);
    for (const difference of inTheWay) this.#leftovers.delete(raw(difference.path));
    this.#save({ found, target, baseline });
    this.#tree = baseline;
    if (baseline !== found) await this.#layOut(baseline);
  }

  /** The tree of a commit as it would lie in this checkout, where filtered files differ from their blobs. */
  async asLaidOut(commit: string): Promise<string> {
    const { target } = this.#state;
    return this.store.treeWith(this.baseline, await this.store.differences(target, commit));
  }

  /** Applies the difference between two trees to the files and to the baseline alike. */
  async moveBaseline(from: string, to: string): Promise<void> {
    const baseline = await this.store.treeWith(this.baseline, await this.store.differences(from, to));
    await this.#layOut(baseline);
    this.#save({ target: to, baseline });
  }

  /** Whatever has appeared so far is not the run's work, and tracked files go back to the baseline. */
  async forgetChanges(): Promise<void> {
    await this.#layOut(this.baseline);
    this.#leftovers = new Set((await this.#status()).untracked);
    this.#byproducts.clear();
    this.#save();
  }

  /** What earlier steps left: files, and whole folders, which end in `/`. */
  get leftovers(): string[] {
    return [...this.#leftovers].map(readable);
  }

  get leftoverCount(): number {
    return this.#leftovers.size;
  }

  /** Whether an earlier step, rather than the repository or this run, put this file here. */
  isLeftover(file: string): boolean {
    return this.#isLeftover(raw(file));
  }

  /** Makes a file part of the change even if it was a leftover, a by-product or ignored. */
  async adopt(file: string, force = false): Promise<void> {
    if ([this.#leftovers.delete(raw(file)), this.#byproducts.delete(raw(file))].includes(true)) this.#save();
    if (force) await this.#queued(() => this.#updateIndex(['--add', '--replace'], [raw(file)]));
  }

  /** The tree of the files as they are now. */
  snapshot(): Promise<string> {
    return this.#queued(() => this.#snapshot());
  }

  /** Runs a check, and keeps the new files that it leaves out of the change. */
  withByproducts<Result>(run: (tree: string) => Promise<Result>): Promise<Result> {
    return this.#queued(async () => {
      const tree = await this.#snapshot();
      this.#save({ isChecking: true });
      try {
        return await run(tree);
      } finally {
        await this.#collectByproducts();
      }
    });
  }

  /** Tidies what a killed process left half done. */
  async recover(): Promise<void> {
    fs.rmSync(path.join(this.store.directory, 'index.lock'), { force: true });
    if (this.#state.isChecking) await this.#collectByproducts();
  }

  /** Makes the files those of `tree`, with no by-products among them. */
  switchTo(tree: string): Promise<void> {
    return this.#queued(async () => {
      await this.#snapshot();
      const prefix = Buffer.from(this.root + path.sep);
      for (const file of this.#byproducts) {
        const absolute = Buffer.concat([prefix, Buffer.from(file.replace(/\/$/, ''), 'latin1')]);
        if (!isBehindLink(this.root, readable(file))) fs.rmSync(absolute, { force: true, recursive: true });
      }
      this.#byproducts.clear();
      if (tree !== this.#tree) await this.#layOut(tree);
    });
  }

  /** Leaves the tracked files as they were found, and removes what the run added. */
  async giveBack(): Promise<void> {
    if (!this.isBorrowed) return;
    await this.switchTo(this.#state.found);
    fs.rmSync(this.#stateFile);
  }

  get #stateFile(): string {
    return path.join(this.store.directory, 'worktree.json');
  }

  #save(changes?: Partial<SavedState>): void {
    this.#state = { ...this.#state, ...changes, leftovers: [...this.#leftovers], byproducts: [...this.#byproducts] };
    writeJson(this.#stateFile, this.#state);
  }

  async #collectByproducts(): Promise<void> {
    for (const file of await this.#newFiles()) this.#byproducts.add(file);
    this.#save({ isChecking: false });
  }

  #queued<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  #isLeftover(file: string): boolean {
    const folders = [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
    return [file, ...folders].some((entry) => this.#leftovers.has(entry));
  }

  async #names(args: string[], env = {}): Promise<string[]> {
    return (await this.git.bytes(args, { env })).toString('latin1').split('\0').slice(0, -1);
  }

  async #updateIndex(options: string[], files: string[]): Promise<void> {
    if (files.length === 0) return;
    this.#tree = undefined;
    const input = Buffer.from(`${files.join('\0')}\0`, 'latin1');
    await this.git.text(['update-index', ...options, '-z', '--stdin'], { input });
  }

  async #layOut(tree: string): Promise<void> {
    await this.git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    this.#tree = tree;
  }

  async #status(): Promise<{ changed: string[]; untracked: string[] }> {
    const options = ['--porcelain', '-z', '-uall', '--ignored=matching', '--ignore-submodules=all', '--no-renames'];
    const entries = await this.#names(['status', ...options]);
    const paths = (code: RegExp): string[] => entries.filter((line) => code.test(line)).map((line) => line.slice(3));
    return { changed: paths(/^[^?!]/), untracked: paths(/^[?!]/) };
  }

  async #filteredFiles(): Promise<string[]> {
    const files = await this.#names(['ls-files', '-z', ':(exclude,attr:!filter)'], { GIT_LITERAL_PATHSPECS: '0' });
    const sizeOf = (file: string): number => statIfPresent(path.join(this.root, readable(file)))?.size ?? Infinity;
    return files.filter((file) => sizeOf(file) <= LARGEST_FILTERED_COPY);
  }

  async #newFiles(): Promise<string[]> {
    const files = await this.#names(['ls-files', '-z', '--others', '--exclude-standard']);
    return files.filter((file) => !this.#isLeftover(file) && !this.#byproducts.has(file));
  }

  async #snapshot(): Promise<string> {
    const [stale, added] = await Promise.all([this.#names(['ls-files', '-z', '--modified']), this.#newFiles()]);
    const modified = await this.#withoutSubmodules(stale);
    for (const folder of added.filter((file) => file.endsWith('/'))) this.newRepositories.add(readable(folder));
    const files = added.filter((file) => !file.endsWith('/'));
    // git will not look past a link that has taken the place of a folder, so such a file is removed by force.
    const isGone = (file: string): boolean => isBehindLink(this.root, readable(file));
    await this.#updateIndex(['--force-remove'], modified.filter(isGone));
    await this.#updateIndex(['--add', '--remove', '--replace'], [...modified.filter((f) => !isGone(f)), ...files]);
    if ([...modified, ...files].some((file) => file.endsWith('.gitignore'))) await this.#dropNewlyIgnored();
    this.#tree ??= await this.git.text(['write-tree', '--missing-ok']);
    return this.#tree;
  }

  /** A submodule that stands at another commit than the target's is no change of the run's. */
  async #withoutSubmodules(files: string[]): Promise<string[]> {
    const folders = files.map(readable).filter((file) => statIfPresent(path.join(this.root, file))?.isDirectory());
    const entries = folders.length > 0 ? await this.#names(['ls-files', '-z', '--stage', '--', ...folders]) : [];
    return files.filter(
      (file) => !entries.some((entry) => entry.startsWith(SUBMODULE_MODE) && entry.endsWith(`\t${file}`)),
    );
  }

  /** An earlier snapshot may hold build output that the run has since told git to ignore. */
  async #dropNewlyIgnored(): Promise<void> {
    const ignored = new Set(await this.#names(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
    const added = await this.#names(['diff-index', '-z', '--cached', '--name-only', '--diff-filter=A', this.baseline]);
    await this.#updateIndex(
      ['--force-remove'],
      added.filter((file) => ignored.has(file)),
    );
  }
}
