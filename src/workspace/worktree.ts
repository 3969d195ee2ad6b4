import fs from 'node:fs';
import path from 'node:path';
import { copyIfPresent, type Checkout } from '../git/checkout.js';
import type { Git } from '../git/git.js';
import type { Store } from '../git/store.js';
import { raw, readable } from '../sandbox/raw-paths.js';
import { writeJson } from '../text/json-file.js';
import { Byproducts, isCacheOrReport, isCommittedOutput, isSnapshot, outputFolderOf } from './byproducts.js';
import { statIfPresent } from './paths.js';
import type { Purpose } from './programs.js';
import type { Strays } from './strays.js';
import { onDisk, WorktreeIndex } from './worktree-index.js';

/** The commands that write more than was meant. */
type Writer = Exclude<Purpose, 'edit'>;

/** What a command wrote that is not part of the change. */
export interface Dropped {
  /** New files, which stay on disk. */
  created: string[];
  /** Tracked files, which are back as they were. */
  restored: string[];
}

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
  /** The blobs of the exact bytes of files that were found modified, whose line ends git might convert. */
  foundBytes: Record<string, string>;
  byproducts: Record<string, string | undefined>;
  /** The command that is running, and the tree that it began with. */
  running?: { writer: Writer; tree: string };
}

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
  /** Files that a tool made inside a leftover folder. They are neither published nor leftovers. */
  readonly addedToLeftovers = new Set<string>();
  #state: SavedState;
  #leftovers: Set<string>;
  readonly #byproducts: Byproducts;
  readonly #index: WorktreeIndex;
  #queue: Promise<unknown> = Promise.resolve();

  /** Also picks up where a killed process left off. */
  constructor(
    readonly store: Store,
    readonly checkout: Checkout,
  ) {
    this.root = checkout.root;
    this.#index = new WorktreeIndex(store, this.root);
    this.git = this.#index.git;
    this.#state = this.isBorrowed
      ? (JSON.parse(fs.readFileSync(this.#stateFile, 'utf8')) as SavedState)
      : {
          found: checkout.head,
          target: checkout.head,
          baseline: checkout.head,
          leftovers: [],
          foundBytes: {},
          byproducts: {},
        };
    this.#leftovers = new Set(this.#state.leftovers);
    this.#byproducts = new Byproducts(this.root, this.#state.byproducts);
  }

  get isBorrowed(): boolean {
    return fs.existsSync(this.#stateFile);
  }

  /** As of the last snapshot. */
  get isAtBaseline(): boolean {
    return this.#index.knownTree === this.baseline;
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
      this.#index.status(),
      this.#index.filteredFiles(),
      this.store.treeOf(target),
      target === head ? [] : this.store.differences(head, target),
    ]);
    const inTheWay = arriving.filter((d) => !d.before && statIfPresent(path.join(this.root, d.path))?.isFile());
    const unsaved = [...status.changed, ...filtered, ...inTheWay.map((d) => raw(d.path))];
    // A filtered file differs on disk from its blob, and no filter may run, so its bytes are stored as they are.
    await this.#index.remove(filtered);
    await this.#index.stage(unsaved, head);
    const isAsCommitted = target === head && unsaved.length === 0;
    const found = isAsCommitted ? targetTree : await this.#index.tree();

    const unmoved = new Set(filtered.map(readable));
    for (const difference of arriving) unmoved.delete(difference.path);
    const smudged = unmoved.size ? (await this.store.differences(head, found)).filter((d) => unmoved.has(d.path)) : [];
    const baseline = smudged.length > 0 ? await this.store.treeWith(target, smudged) : targetTree;
    this.#leftovers = new Set(status.untracked);
    for (const difference of inTheWay) this.#leftovers.delete(raw(difference.path));
    this.#save({ found, target, baseline, foundBytes: await this.#storeBytes(status.changed) });
    this.#index.knownTree = baseline;
    if (baseline !== found) await this.#index.layOut(baseline);
  }

  /** The tree of a commit as it would lie in this checkout, where filtered files differ from their blobs. */
  async asLaidOut(commit: string): Promise<string> {
    const { target } = this.#state;
    return this.store.treeWith(this.baseline, await this.store.differences(target, commit));
  }

  /** Lays out another commit or tree, and measures the change from there. */
  async moveBaseline(to: string): Promise<void> {
    if (to === this.#state.target) return;
    const baseline = await this.asLaidOut(to);
    await this.#index.layOut(baseline);
    this.#save({ target: to, baseline });
  }

  /** Whatever has appeared so far is not the run's work, and tracked files go back to the baseline. */
  async forgetChanges(): Promise<void> {
    await this.#index.layOut(this.baseline);
    this.#leftovers = new Set((await this.#index.status()).untracked);
    this.#byproducts.release(this.#byproducts.files);
    this.#save();
  }

  /** What earlier steps left: files, and whole folders, which end in `/`. */
  get leftovers(): string[] {
    return [...this.#leftovers].map(readable);
  }

  get rawLeftovers(): string[] {
    return [...this.#leftovers];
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
    if ([this.#leftovers.delete(raw(file)), this.#byproducts.release([raw(file)])].includes(true)) this.#save();
    if (!force && this.isLeftover(file)) this.addedToLeftovers.add(raw(file));
    else this.addedToLeftovers.delete(raw(file));
    if (force) await this.#queued(() => this.#index.stage([raw(file)], this.baseline));
  }

  /** The tree of the files as they are now. */
  snapshot(): Promise<string> {
    return this.#queued(() => this.#snapshot());
  }

  /** Runs a check. Its new files become by-products, and the tracked files that it wrote go back to what they were. */
  async withByproducts<Result>(run: (tree: string) => Promise<Result>): Promise<Result> {
    return (await this.keepingWhatWasMeant('check', run)).result;
  }

  /** Runs a command, and keeps out of the change what such a command writes by the way. */
  keepingWhatWasMeant<Result>(
    writer: Writer,
    run: (tree: string) => Promise<Result>,
  ): Promise<{ result: Result; dropped: Dropped }> {
    return this.#queued(async () => {
      const running = { writer, tree: await this.#snapshot() };
      this.#save({ running });
      const result = await run(running.tree).catch(async (error: unknown) => {
        await this.#sortOutput(running);
        throw error;
      });
      return { result, dropped: await this.#sortOutput(running) };
    });
  }

  /** While `use` runs, the workspace holds `tree` and the leftovers, and nothing else. Then all is as it was. */
  withTree<Result>(tree: string, strays: Strays, use: () => Promise<Result>): Promise<Result> {
    return this.#queued(async () => {
      const own = await this.#snapshot();
      const arriving = tree === own ? [] : (await this.store.differences(own, tree)).filter((d) => !d.before);
      // To `recover`, another tree's files are as those that a check wrote.
      this.#save({ running: { writer: 'check', tree: own } });
      const putBack = await strays.setAside(arriving.map((d) => raw(d.path)).filter((file) => this.#isLeftover(file)));
      try {
        if (tree !== own) await this.#index.layOut(tree);
        return await use();
      } finally {
        await this.#index.layOut(own);
        await strays.remove();
        putBack();
        this.#save({ running: undefined });
      }
    });
  }

  /** Tidies what a killed process left half done. */
  async recover(): Promise<void> {
    fs.rmSync(path.join(this.store.directory, 'index.lock'), { force: true });
    if (this.#state.running) await this.#sortOutput(this.#state.running);
  }

  /** Makes the files those of `tree`, with no by-products among them. */
  switchTo(tree: string): Promise<void> {
    return this.#queued(async () => {
      await this.#snapshot();
      this.#byproducts.removeFromDisk();
      if (tree !== this.#index.knownTree) await this.#index.layOut(tree);
    });
  }

  /** Leaves the tracked files as they were found, and removes what the run added. */
  async giveBack(): Promise<void> {
    if (!this.isBorrowed) return;
    await this.switchTo(this.#state.found);
    const found = Object.entries(this.#state.foundBytes);
    const blobs = await this.store.readBlobs(found.map(([, oid]) => oid));
    for (const [index, [file]] of found.entries()) {
      const bytes = blobs[index];
      if (bytes && this.#index.contentOf(file)?.equals(bytes) === false)
        fs.writeFileSync(onDisk(this.root, file), bytes);
    }
    fs.rmSync(this.#stateFile);
  }

  get #stateFile(): string {
    return path.join(this.store.directory, 'worktree.json');
  }

  #save(changes?: Partial<SavedState>): void {
    this.#state = {
      ...this.#state,
      ...changes,
      leftovers: [...this.#leftovers],
      byproducts: this.#byproducts.toJSON(),
    };
    writeJson(this.#stateFile, this.#state);
  }

  async #storeBytes(files: string[]): Promise<Record<string, string>> {
    const copies = files.flatMap((file) => {
      const bytes = this.#index.contentOf(file);
      return bytes ? [{ file, bytes }] : [];
    });
    const oids = await this.store.writeBlobs(copies.map(({ bytes }) => bytes));
    return Object.fromEntries(copies.map(({ file }, index) => [file, oids[index] ?? '']));
  }

  /** Divides what a command wrote between the change and the by-products. */
  async #sortOutput({ writer, tree }: NonNullable<SavedState['running']>): Promise<Dropped> {
    await this.#index.stage(await this.#index.modified(), this.baseline);
    const now = await this.#index.tree();
    const rewritten = now === tree ? [] : (await this.store.differences(tree, now)).map((d) => d.path);
    if (writer === 'check' && now !== tree) await this.#index.layOut(tree);

    const created = await this.#newFiles();
    const written = [...created, ...this.#byproducts.touched()];
    let meant: string[] = [];
    if (writer === 'update') {
      // A runner does not write a snapshot again if an earlier, plain run already got it right.
      meant = [...written.filter((file) => !isCacheOrReport(file)), ...this.#byproducts.files.filter(isSnapshot)];
    } else if (writer === 'build') {
      const tracked = await this.#index.trackedIn([...new Set(written.flatMap((file) => outputFolderOf(file) ?? []))]);
      const rebuilt = rewritten.map(raw);
      meant = written.filter((file) => isCommittedOutput(file, rebuilt, tracked));
    }
    this.#byproducts.add(written);
    this.#byproducts.release(meant);
    this.#save({ running: undefined });
    return {
      created: created.filter((file) => this.#byproducts.has(file)).map(readable),
      restored: writer === 'check' ? rewritten : [],
    };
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

  async #newFiles(): Promise<string[]> {
    return (await this.#index.untracked()).filter((file) => !this.#isLeftover(file) && !this.#byproducts.has(file));
  }

  async #snapshot(): Promise<string> {
    // No check or build is running, so whatever has rewritten a by-product meant to.
    if (this.#byproducts.release(this.#byproducts.touched().filter((file) => !isCacheOrReport(file)))) this.#save();
    const [modified, added] = await Promise.all([this.#index.modified(), this.#newFiles()]);
    for (const folder of added.filter((file) => file.endsWith('/'))) this.newRepositories.add(readable(folder));
    const files = [...modified, ...added.filter((file) => !file.endsWith('/'))];
    await this.#index.stage(files, this.baseline);
    if (files.some((file) => file.endsWith('.gitignore'))) await this.#index.dropNewlyIgnored(this.baseline);
    return this.#index.tree();
  }
}
