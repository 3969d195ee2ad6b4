// Which dependencies each tree names, and whether its checks get them. Only the base branch's code ever runs with the
// network unasked, and of a pull request only names and versions are fetched.
import { posix } from 'node:path';
import { changedFiles } from '../../git/changed-files.js';
import type { Difference, Store } from '../../git/store.js';
import { namesNewAddress } from '../../project/addresses.js';
import { dependencyFiles, isManifest, type CheckDirectory, type FileVersions } from '../../project/dependencies.js';
import { installsWithoutScripts, isPlainManifest } from '../../project/installers.js';
import { lockNames, toolchainOfLock } from '../../project/packages/locked.js';
import type { PackageProject } from '../../project/packages/projects.js';
import type { Install } from '../../project/project.js';
import { decoded } from '../../text/manifests.js';
import type { WithCleanState } from '../../workspace/clean-state.js';
import type { CommandRunner } from '../../workspace/command-runner.js';
import { checkCommands } from '../checks/commands.js';
import { installOffline, offlineInstalls, type InstallSources } from './offline-install.js';
import type { Runtime } from '../run/runtime.js';
import { describeFailure, runSetupCommand, type SetupRun } from '../workspace/setup.js';
import type { Job } from '../task.js';
import { installFailureForModel } from '../prompt/verdict-prompt.js';

export async function manifestVersions(store: Store, from: string, manifests: Difference[]): Promise<FileVersions[]> {
  const files = await changedFiles(store, from, await store.treeWith(from, manifests));
  return files.map(({ path, oldText, newText }) => ({ path, oldText: decoded(oldText), newText: decoded(newText) }));
}

/** The manifests and lock files of `to` that name other dependencies than those of `from`. */
export async function otherDependencies(
  store: Store,
  from: string,
  to: string,
  place: CheckDirectory,
): Promise<string[]> {
  const manifests = from === to ? [] : (await store.differences(from, to)).filter(({ path }) => isManifest(path));
  return manifests.length === 0 ? [] : dependencyFiles(await manifestVersions(store, from, manifests), place);
}

/** The base with a pull request's manifests, and the commands that install those without running any code. */
export async function pullRequestInstall(
  store: Store,
  { baseCommit, task }: Job,
  installs: readonly Install[],
  tree: string,
  place: CheckDirectory,
): Promise<{ tree: string; commands: string[] } | undefined> {
  const differing = await otherDependencies(store, baseCommit, tree, place);
  const commands = differing.length > 0 && !task.isFromFork && installsWithoutScripts(installs, differing);
  if (!commands) return undefined;
  const manifests = (await store.differences(baseCommit, tree)).filter(
    ({ path, after }) =>
      (isManifest(path) || /(^|\/)go\.sum$/.test(path)) && isPlainManifest(path) && after?.mode !== '120000',
  );
  if ((await manifestVersions(store, baseCommit, manifests)).some(namesNewAddress)) return undefined;
  return { tree: await store.treeWith(baseCommit, manifests), commands };
}

interface DependenciesOptions extends Omit<InstallSources, 'store' | 'installed'> {
  /** The commit or tree whose dependencies the set-up installs. */
  installed: string;
  /** Commands reach a registry through `allowed_domains`, and these installs can use that beside the plan's. */
  onlineInstalls?: readonly string[];
  /** The checks have the trial's caches. */
  hasCaches: boolean;
}

export class Dependencies {
  /** The commits or trees whose dependencies have been installed, the latest first. */
  readonly installed: string[];
  /** The trees in which one project's packages have been locked and downloaded. */
  readonly #fetched: { tree: string; covers: (file: string) => boolean }[] = [];
  /** By the two trees that were compared. */
  readonly #differing = new Map<string, string[]>();
  readonly #failures = new Map<string, string>();
  readonly #place: CheckDirectory;
  /** The tree whose dependencies the model's commands have, once they differ from the set-up's. */
  #inWorkspace: string | undefined;

  constructor(
    private readonly runtime: Pick<Runtime, 'journal' | 'worktree' | 'env'>,
    private readonly options: DependenciesOptions,
  ) {
    this.installed = [options.installed];
    this.#place = { checks: checkCommands(options.plan), directory: options.directory };
  }

  get hasRegistry(): boolean {
    return this.options.onlineInstalls !== undefined;
  }

  /** How the checks of `tree` get its dependencies. */
  async sourceFor(tree: string): Promise<'set-up' | 'caches' | 'registry' | undefined> {
    if ((await this.differing(tree)).length === 0) return 'set-up';
    const unfetched = await this.unfetched(tree);
    if (unfetched.length > 0 && this.hasRegistry) return 'registry';
    // A lock file that changed alone was made without the network, so the caches may well hold what it names.
    return this.options.hasCaches && unfetched.every(toolchainOfLock) ? 'caches' : undefined;
  }

  /** Each clean state is thrown away, so each for a tree with other dependencies begins with an install. */
  installingIn(withCleanState: WithCleanState): WithCleanState {
    return (tree, use, options) =>
      withCleanState(
        tree,
        async (state) => {
          const failed = options?.isTrial ? undefined : await this.install(tree, state.commands, 'job');
          if (failed) this.noteFailure(tree, describeFailure(failed), failed.output);
          return use(state);
        },
        options,
      );
  }

  /** Returns the run that failed, if one did. */
  async install(tree: string, commands: CommandRunner, where: 'job' | 'workspace'): Promise<SetupRun | undefined> {
    const { runtime, options } = this;
    const source = await this.sourceFor(tree);
    for (const command of source === 'registry' && where === 'job' ? (options.onlineInstalls ?? []) : []) {
      const run = await runSetupCommand(runtime.journal, commands, command);
      if (run.exitCode !== 0) return run;
    }
    // The workspace may be going back to what the set-up installed.
    const from = where === 'workspace' ? (this.#inWorkspace ?? this.installed[0]) : this.installed[0];
    if (!from || (source !== 'caches' && (source !== 'set-up' || where === 'job'))) return undefined;
    const changed = await this.differing(tree, [from]);
    if (where === 'workspace') this.#inWorkspace = tree;
    const sources = { ...options, store: runtime.worktree.store, installed: from };
    return installOffline(runtime, commands, await offlineInstalls(sources, tree, changed, where));
  }

  noteFetched(tree: string, { root, manifests, manager }: PackageProject): void {
    const locks = lockNames(manager.toolchain).map((name) => posix.join(root, name));
    this.#fetched.push({ tree, covers: (file) => manifests.includes(file) || locks.includes(file) });
  }

  noteFailure(tree: string, why: string, output: string): void {
    this.#failures.set(tree, installFailureForModel(why, output));
    this.runtime.journal.emit({ type: 'notice', text: `The changed dependencies could not be installed: ${why}.` });
  }

  /** In words for the model. */
  failureFor(tree: string): string | undefined {
    return this.#failures.get(tree);
  }

  /** The files of `tree` that name dependencies which its checks do not get, as far as is known so far. */
  async notInstalled(tree: string): Promise<string[]> {
    return !this.#failures.has(tree) && (await this.sourceFor(tree)) ? [] : this.differing(tree);
  }

  /** Of the files that differ from what is installed, those that name what nothing has downloaded. */
  async unfetched(tree: string): Promise<string[]> {
    let files = await this.differing(tree);
    for (const { tree: known, covers } of this.#fetched) {
      // A project's files count only together.
      if (!(await this.differing(tree, [known])).some(covers)) files = files.filter((file) => !covers(file));
    }
    return files;
  }

  async differing(tree: string, installed = this.installed): Promise<string[]> {
    const { store } = this.runtime.worktree;
    const since = async (from: string): Promise<string[]> => {
      const files = this.#differing.get(from + tree) ?? (await otherDependencies(store, from, tree, this.#place));
      this.#differing.set(from + tree, files);
      return [...files];
    };
    const lists = await Promise.all(installed.map(since));
    return lists.find(({ length }) => length === 0) ?? lists[0] ?? [];
  }
}
