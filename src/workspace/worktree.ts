import fs from 'node:fs';
import path from 'node:path';
import { copyIndex, type Checkout } from '../git/checkout.js';
import type { Git } from '../git/git.js';
import type { Store } from '../git/store.js';
import { statIfPresent, statOf } from '../sandbox/paths.js';
import { childrenOf, raw, readable } from '../sandbox/raw-paths.js';
import { messageOf } from '../text/errors.js';
import { Queue } from '../text/promises.js';
import { Aside, displacedLeftovers } from './aside.js';
import { isCacheOrReport, type Writer } from './byproducts.js';
import { newFiles, sortOutput, type Dropped } from './command-output.js';
import { Strays } from './strays.js';
import { NOT_A_FILE, specialFilesBeside, UNREADABLE, type Unstorable } from './unstorable.js';
import { onDisk, removeFromDisk, WorktreeIndex } from './worktree-index.js';
import { WorktreeState, type Running } from './worktree-state.js';

/**
 * The checkout's files, borrowed for a run. Their state is kept in the store's own index: the user's index, refs
 * and configuration are never touched. Snapshots are git trees, so they keep modes, links and deletions.
 */
export class Worktree {
  readonly root: string;
  /** Files that a tool made inside a leftover folder. They are neither published nor leftovers. */
  readonly addedToLeftovers = new Set<string>();
  /** Out of the workspace until it is given back. The trial may see the registries' `logins`. */
  readonly aside: Record<'logins' | 'others', Aside>;
  /** The blobs of what earlier steps wrote to tracked files. Commands can read every object in the store. */
  readonly #editsAside: Aside;
  readonly #state: WorktreeState;
  readonly #droppedPipes = new Set<string>();
  #baselineMs = Date.now();
  readonly #index: WorktreeIndex;
  #damage: Error | undefined;
  readonly #queue = new Queue();

  /** Also picks up where a killed process left off. */
  constructor(
    readonly store: Store,
    readonly checkout: Checkout,
  ) {
    this.root = checkout.root;
    const aside = (root: string, name: string): Aside => new Aside(root, path.join(store.directory, `${name}-aside`));
    this.aside = { logins: aside(this.root, 'logins'), others: aside(this.root, 'others') };
    this.#editsAside = aside(path.join(store.directory, 'objects'), 'edits');
    this.#state = new WorktreeState(store.directory, this.root, checkout.head);
    this.#index = new WorktreeIndex(store, this.root, this.#state.unstorable);
  }

  /** Git on the checkout's files and the store's index. */
  get git(): Git {
    return this.#index.git;
  }

  get isBorrowed(): boolean {
    return this.#state.isSaved;
  }

  /** What the last snapshot lacks of the run's work. */
  get unstorable(): (Unstorable & { path: string })[] {
    return [...this.#state.unstorable].map(([file, record]) => ({ ...record, path: readable(file) }));
  }

  /** As of the last snapshot. */
  get isAtBaseline(): boolean {
    return this.#index.knownTree === this.baseline;
  }

  get baseline(): string {
    return this.#state.current.baseline;
  }

  /**
   * Sets aside what earlier steps changed, and lays out `target`, a commit or a tree. `tidy` comes between, so that
   * `target` has no say in what it finds.
   */
  async borrow(target: string, tidy?: () => Promise<unknown>): Promise<void> {
    const { head, gitDir } = this.checkout;
    copyIndex(gitDir, this.store.directory);
    const [status, filtered, targetTree, arriving] = await Promise.all([
      this.#index.status(),
      this.#index.filteredFiles(),
      this.store.treeOf(target),
      target === head ? [] : this.store.differences(head, target),
    ]);
    const inTheWay = arriving.filter((d) => !d.before && statIfPresent(path.join(this.root, d.path))?.isFile());
    const unsaved = [...status.changed, ...filtered, ...inTheWay.map((d) => raw(d.path))];
    const known = new Set(unsaved.length > 0 ? this.#looseObjects() : []);
    // A filtered file differs on disk from its blob, and no filter may run, so its bytes are stored as they are.
    await this.#index.remove(filtered);
    await this.#index.stage(unsaved, head);
    const isAsCommitted = target === head && unsaved.length === 0;
    const found = isAsCommitted ? targetTree : await this.#index.tree();

    const unmoved = new Set(filtered.map(readable));
    for (const difference of arriving) unmoved.delete(difference.path);
    const smudged = unmoved.size ? (await this.store.differences(head, found)).filter((d) => unmoved.has(d.path)) : [];
    const baseline = smudged.length > 0 ? await this.store.treeWith(target, smudged) : targetTree;
    this.#state.leftovers = new Set(status.untracked);
    for (const difference of inTheWay) this.#state.leftovers.delete(raw(difference.path));
    this.#state.save({ found, target, baseline, foundBytes: await this.#storeBytes(status.changed) });
    await tidy?.();
    await this.setAside(displacedLeftovers(this.root, this.rawLeftovers, arriving));
    this.#index.knownTree = baseline;
    if (baseline !== found || this.#state.unstorable.size > 0) await this.#index.layOut(baseline);
    this.#state.unstorable.clear();
    if (unsaved.length === 0) return;
    const needed = new Set(smudged.map(({ after }) => after?.oid));
    const edits = [
      ...(await this.store.differences(head, found)).map(({ after }) => after?.oid),
      ...Object.values(this.#state.current.foundBytes),
    ];
    const secret = new Set(edits.filter((oid) => !needed.has(oid)));
    await this.#editsAside.take(
      this.#looseObjects().filter((file) => !known.has(file) && secret.has(file.replace('/', ''))),
    );
  }

  /** The tree of a commit as it would lie in this checkout, where filtered files differ from their blobs. */
  async asLaidOut(commit: string): Promise<string> {
    const { target } = this.#state.current;
    return this.store.treeWith(this.baseline, await this.store.differences(target, commit));
  }

  /** Lays out another commit or tree, and measures the change from there. */
  async moveBaseline(to: string): Promise<void> {
    if (to === this.#state.current.target) return;
    const baseline = await this.asLaidOut(to);
    await this.#index.layOut(baseline);
    this.#state.save({ target: to, baseline });
  }

  /** Whatever has appeared so far is not the run's work, and tracked files go back to the baseline. */
  async forgetChanges(): Promise<void> {
    await this.#index.layOut(this.baseline);
    this.#state.leftovers = new Set((await this.#index.status()).untracked);
    this.#state.byproducts.release(this.#state.byproducts.files);
    this.#state.unstorable.clear();
    this.#baselineMs = Date.now();
    this.#state.save();
  }

  /** `write` puts these `raw` paths in the workspace. They are leftovers from the start, so no snapshot takes them in. */
  addLeftovers(entries: readonly string[], write: () => Promise<void>): Promise<void> {
    return this.#queue.run(() => {
      for (const entry of entries) this.#state.leftovers.add(entry);
      this.#state.save();
      return write();
    });
  }

  /** Takes leftovers, by their `raw` paths, out of the workspace. Whatever appears there is then the run's own. */
  async setAside(files: readonly string[]): Promise<void> {
    if (files.length === 0) return;
    await this.aside.others.take(files);
    for (const entry of files.flatMap((file) => [file, `${file}/`])) this.#state.leftovers.delete(entry);
    this.#state.save();
  }

  /** What earlier steps left: files, and whole folders, which end in `/`. */
  get leftovers(): string[] {
    return [...this.#state.leftovers].map(readable);
  }

  get rawLeftovers(): string[] {
    return [...this.#state.leftovers];
  }

  get leftoverCount(): number {
    return this.#state.leftovers.size;
  }

  /** Whether an earlier step, rather than the repository or this run, put this file here. */
  isLeftover(file: string): boolean {
    return this.#state.isLeftover(raw(file));
  }

  /** Makes files part of the change even if they were leftovers, by-products or, with `force`, ignored. */
  async adopt(files: readonly string[], force = false): Promise<void> {
    const names = files.map(raw);
    const wereLeftovers = names.filter((name) => this.#state.leftovers.delete(name)).length > 0;
    if (this.#state.byproducts.release(names) || wereLeftovers) this.#state.save();
    for (const name of names)
      if (!force && this.#state.isLeftover(name)) this.addedToLeftovers.add(name);
      else this.addedToLeftovers.delete(name);
    if (force && names.length > 0) await this.#queue.run(() => this.#index.stage(names, this.baseline));
  }

  /** The tree of the files as they are now. */
  snapshot(): Promise<string> {
    return this.#damage ? Promise.reject(this.#damage) : this.#queue.run(() => this.#snapshot());
  }

  /** The sandbox dropped a pipe or socket that a command had made at this `raw` path. What it replaced is still there. */
  notePipe(file: string): void {
    if (this.#state.current.running || this.#state.isLeftover(file)) return;
    if (!statOf(onDisk(this.root, file))) this.#droppedPipes.add(file);
    else this.#state.unstorable.set(file, { reason: NOT_A_FILE, isUndone: true });
  }

  /** The pipes and sockets that the run made, and that took no file's place. */
  async newPipes(): Promise<string[]> {
    const present = specialFilesBeside(this.root, await this.#index.tracked(), this.#baselineMs);
    return [...this.#droppedPipes, ...present].filter((file) => !this.#state.unstorable.has(file)).map(readable);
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
    return this.#queue.run(async () => {
      const running = { writer, tree: await this.#snapshot() };
      this.#state.save({ running });
      const result = await run(running.tree).catch(async (error: unknown) => {
        await this.#sortOutput(running);
        throw error;
      });
      return { result, dropped: await this.#sortOutput(running) };
    });
  }

  /** While `use` runs, the workspace holds `tree` and the leftovers, and nothing else. Then all is as it was. */
  withTree<Result>(tree: string, strays: Strays, use: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(async () => {
      const own = await this.#snapshot();
      const arriving = tree === own ? [] : (await this.store.differences(own, tree)).filter((d) => !d.before);
      // To `recover`, another tree's files are as those that a check wrote.
      this.#state.save({ running: { writer: 'check', tree: own } });
      const putBack = await strays.setAside(
        arriving.map((d) => raw(d.path)).filter((file) => this.#state.isLeftover(file)),
      );
      try {
        if (tree !== own) await this.#index.layOut(tree);
        return await use();
      } finally {
        await this.#index.layOut(own);
        await strays.remove();
        putBack();
        this.#state.save({ running: undefined });
      }
    });
  }

  /** Tidies what a killed process left half done. If it cannot, `snapshot` fails, as it might take in a check's files. */
  async recover(): Promise<void> {
    if (!this.isBorrowed) return;
    const { running, baseline } = this.#state.current;
    try {
      await this.#index.takeOver(running?.tree ?? baseline);
      if (running) await this.#sortOutput(running);
    } catch (error) {
      this.#damage = new Error(messageOf(error));
    }
  }

  /** Makes the files those of `tree`, with no by-products among them. */
  switchTo(tree: string): Promise<void> {
    return this.#queue.run(async () => {
      await this.#snapshot();
      this.#state.byproducts.removeFromDisk();
      await this.#reset(tree);
    });
  }

  /** Leaves the tracked files as they were found, and removes what the run added. */
  async giveBack(): Promise<void> {
    if (!this.isBorrowed) return;
    await this.#editsAside.putBack();
    try {
      await this.switchTo(this.#state.current.found);
      // An ignored file, such as node_modules/.bin/node, could be run by a later step, which has secrets.
      await Strays.removeMadeSince(this, this.#state.current.borrowedAtMs);
    } finally {
      await this.aside.others.putBack();
      await this.aside.logins.putBack();
    }
    const found = Object.entries(this.#state.current.foundBytes);
    const blobs = await this.store.readBlobs(found.map(([, oid]) => oid));
    for (const [index, [file]] of found.entries()) {
      const bytes = blobs[index];
      if (bytes && this.#index.contentOf(file)?.equals(bytes) === false)
        fs.writeFileSync(onDisk(this.root, file), bytes);
    }
    this.#state.remove();
  }

  async #storeBytes(files: string[]): Promise<Record<string, string>> {
    const copies = files.flatMap((file) => {
      const bytes = this.#index.contentOf(file);
      return bytes ? [{ file, bytes }] : [];
    });
    const oids = await this.store.writeBlobs(
      copies.map(({ bytes }) => bytes),
      { isLoose: true },
    );
    return Object.fromEntries(copies.map(({ file }, index) => [file, oids[index] ?? '']));
  }

  #looseObjects(): string[] {
    const objects = path.join(this.store.directory, 'objects');
    return childrenOf(objects, '').flatMap((folder) => (folder.length === 2 ? childrenOf(objects, folder) : []));
  }

  #sortOutput(running: Running): Promise<Dropped> {
    return sortOutput(this.store, this.#index, this.#state, running);
  }

  /** Lays out `tree`, and takes with it what git could not store. */
  async #reset(tree: string): Promise<void> {
    const { unstorable } = this.#state;
    if (tree !== this.#index.knownTree || unstorable.size > 0) await this.#index.layOut(tree);
    for (const [file, { isUndone }] of unstorable)
      if (!isUndone && !file.endsWith('/')) removeFromDisk(this.root, file);
    unstorable.clear();
  }

  async #snapshot(): Promise<string> {
    // No check or build is running, so whatever has rewritten a by-product meant to.
    if (this.#state.byproducts.release(this.#state.byproducts.touched().filter((file) => !isCacheOrReport(file))))
      this.#state.save();
    const list = (): Promise<[string[], string[]]> =>
      Promise.all([this.#index.modified(), newFiles(this.#index, this.#state)]);
    let [modified, added] = await list();
    while (added.filter((file) => file.endsWith('/') && this.#index.unlock(file)).length > 0)
      [modified, added] = await list();

    const { unstorable } = this.#state;
    const hadAny = unstorable.size > 0;
    for (const [file, { isUndone }] of unstorable)
      if (!isUndone && !modified.includes(file) && !added.includes(file)) unstorable.delete(file);
    for (const folder of added.filter((file) => file.endsWith('/'))) {
      const isRepository = statOf(onDisk(this.root, `${folder}.git`));
      unstorable.set(folder, { reason: isRepository ? 'it is a new submodule or nested repository' : UNREADABLE });
    }
    const files = [...modified, ...added.filter((file) => !file.endsWith('/'))];
    await this.#index.stage(files, this.baseline);
    if (hadAny || unstorable.size > 0) this.#state.save();
    if (files.some((file) => file.endsWith('.gitignore'))) await this.#index.dropNewlyIgnored(this.baseline);
    return this.#index.tree();
  }
}
