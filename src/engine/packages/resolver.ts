// Runs a package manager with the network, on a copy that holds nothing by which the model could choose an address or
// run code: the base's settings, manifests that say only names and versions, and lock files that it has not edited.
import { posix } from 'node:path';
import type { Entry } from '../../git/store.js';
import { changesManager, namesNewAddress } from '../../project/addresses.js';
import { filesAt, type CommitFiles } from '../../project/files.js';
import { toolchainOfManifest } from '../../project/packages/declared.js';
import { lockNames, toolchainOfLock } from '../../project/packages/locked.js';
import type { Manager, Resolution } from '../../project/packages/manager.js';
import type { PackageProject } from '../../project/packages/projects.js';
import { UserError } from '../../text/errors.js';
import type { Trial } from '../../verify/run/trial.js';
import { manifestVersions } from './dependencies.js';
import type { Runtime } from '../run/runtime.js';
import { ManifestCopy } from './manifest-copy.js';

const SETTINGS =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins|patches)\/.+|\.pnpmfile\.[cm]?js|[^/]+\.(patch|tgz|whl)|(uv|poetry)\.toml|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?|\.(python|node)-version|\.nvmrc|\.tool-versions)$/;

/** What the copy holds for one tree. */
interface SafeFiles {
  entries: Map<string, Entry>;
  /** Manifests that say more than names and versions. The base's stand in for them. */
  refused: string[];
}

export interface Resolved<Result> {
  result: Result;
  /** The manifests and lock files that are now not as the tree has them. */
  files: Map<string, string>;
}

export class Resolver {
  /** Every version of each lock file that is known to be safe, the latest last. */
  readonly #locks = new Map<string, Entry[]>();
  #isStarted: Promise<void> | undefined;

  constructor(
    private readonly runtime: Pick<Runtime, 'worktree' | 'journal'>,
    private readonly trial: Trial,
    /** The files that the job began with. */
    private readonly start: string,
  ) {}

  /** Makes `change`, and downloads what the result needs, for every later install. */
  async resolve<Result>(
    tree: string,
    { manager, root, manifests }: PackageProject,
    change: (at: Resolution) => Promise<Result>,
  ): Promise<Resolved<Result>> {
    const { store } = this.runtime.worktree;
    const files = await filesAt(store, tree);
    const { entries, refused } = await this.#safeFiles(tree, manager);
    const [unsafe] = refused.filter((file) => manifests.includes(file));
    if (unsafe)
      throw new UserError(
        `${unsafe} cannot be parsed, or has a new address or setting for ${manager.name}. Only names and versions may differ from the base branch's.`,
      );
    const blobs = await store.readBlobs([...entries.values()].map(({ oid }) => oid));
    const standIns = (await manager.standIns?.(files)) ?? [];

    return this.trial.download(async (state) => {
      const copy = new ManifestCopy(this.runtime, state, this.trial, { manager, root, manifests });
      for (const [index, file] of [...entries.keys()].entries()) copy.put(file, blobs[index] ?? '');
      for (const [file, text] of standIns) copy.put(file, text);
      copy.addLogins();
      try {
        const result = await change(copy);
        return { result, files: await this.#takeBack(tree, copy, manager, entries) };
      } finally {
        copy.remove();
      }
    });
  }

  /** A project that keeps no lock file is given none, but for Go's, without which nothing builds. */
  async #takeBack(
    tree: string,
    copy: ManifestCopy,
    manager: Manager,
    given: Map<string, Entry>,
  ): Promise<Map<string, string>> {
    const { store } = this.runtime.worktree;
    const current = await filesAt(store, tree);
    const locks = lockNames(manager.toolchain)
      .map((name) => posix.join(copy.root, name))
      .filter((file) => given.has(file) || current.entryOf(file) !== undefined || file.endsWith('go.sum'));
    const files = new Map<string, string>();
    for (const file of [...copy.manifests, ...locks]) {
      const text = copy.result(file);
      const [oid = ''] = text === undefined ? [] : await store.writeBlobs([Buffer.from(text)]);
      if (oid && locks.includes(file)) this.#trust(file, { mode: '100644', oid });
      if (text !== undefined && oid !== current.entryOf(file)?.oid) files.set(file, text);
    }
    return files;
  }

  /** Whether the model has left this lock file as the base, the pull request or the manager had it. */
  async isTrusted(tree: string, lock: string): Promise<boolean> {
    await (this.#isStarted ??= this.#trustFirstLocks());
    const entry = (await filesAt(this.runtime.worktree.store, tree)).entryOf(lock);
    return this.#locks.get(lock)?.some(({ oid }) => oid === entry?.oid) ?? false;
  }

  #trust(lock: string, entry: Entry): void {
    this.#locks.set(lock, [...(this.#locks.get(lock) ?? []), entry]);
  }

  /** The base's lock files, and a pull request's own if they give only names and versions. */
  async #trustFirstLocks(): Promise<void> {
    const { store } = this.runtime.worktree;
    const { baseCommit } = this.trial.options;
    const base = await filesAt(store, baseCommit);
    for (const file of base.paths.filter((each) => toolchainOfLock(each) && !base.isLink(each)))
      this.#trust(file, base.entryOf(file) as Entry);
    const own = (await store.differences(baseCommit, this.start)).filter(({ path }) => toolchainOfLock(path));
    for (const versions of await manifestVersions(store, baseCommit, own)) {
      const { after } = own.find(({ path }) => path === versions.path) ?? {};
      if (after?.mode.startsWith('100') && !namesNewAddress(versions)) this.#trust(versions.path, after);
    }
  }

  async #safeFiles(tree: string, { toolchain }: Manager): Promise<SafeFiles> {
    const { store } = this.runtime.worktree;
    const { baseCommit } = this.trial.options;
    await (this.#isStarted ??= this.#trustFirstLocks());
    const [base, current] = await Promise.all([filesAt(store, baseCommit), filesAt(store, tree)]);
    const isManifest = (file: string): boolean => toolchainOfManifest(file) === toolchain;
    const edited = (await store.differences(baseCommit, tree)).filter(({ path, after }) => isManifest(path) && after);
    const refused = (await manifestVersions(store, baseCommit, edited))
      .filter((versions) => current.isLink(versions.path) || namesNewAddress(versions) || changesManager(versions))
      .map(({ path }) => path);

    const entries = new Map<string, Entry>();
    const take = (from: CommitFiles, file: string): void => {
      const entry = from.entryOf(file);
      if (entry && !from.isLink(file)) entries.set(file, entry);
    };
    for (const file of base.paths.filter((each) => SETTINGS.test(each))) take(base, file);
    for (const file of current.paths.filter(isManifest)) take(refused.includes(file) ? base : current, file);
    for (const [file, known] of this.#locks) {
      const entry = known.find(({ oid }) => oid === current.entryOf(file)?.oid) ?? known.at(-1);
      if (entry && toolchainOfLock(file) === toolchain) entries.set(file, entry);
    }
    return { entries, refused };
  }
}
