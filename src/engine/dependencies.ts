// Which dependencies each tree names, and whether its checks get them. Only the base branch's code ever runs with the
// network unasked, and of a pull request only names and versions are fetched.
import { changedFiles } from '../git/changed-files.js';
import type { Difference, Store } from '../git/store.js';
import { namesNewAddress } from '../project/addresses.js';
import { dependencyFiles, isManifest, type CheckPlace, type FileVersions } from '../project/dependencies.js';
import { installsWithoutScripts, isPlainManifest } from '../project/installers.js';
import type { Install } from '../project/project.js';
import { decoded } from '../text/manifests.js';
import type { WithCleanState } from '../workspace/clean-state.js';
import type { Runtime } from './runtime.js';
import { describeFailure, runSetupCommand, type SetupRun } from './setup.js';
import type { Job } from './task.js';

async function versionsOf(store: Store, from: string, manifests: Difference[]): Promise<FileVersions[]> {
  const files = await changedFiles(store, from, await store.treeWith(from, manifests));
  return files.map(({ path, oldText, newText }) => ({ path, oldText: decoded(oldText), newText: decoded(newText) }));
}

/** The manifests and lock files of `to` that name other dependencies than those of `from`. */
export async function otherDependencies(store: Store, from: string, to: string, place: CheckPlace): Promise<string[]> {
  const manifests = from === to ? [] : (await store.differences(from, to)).filter(({ path }) => isManifest(path));
  return manifests.length === 0 ? [] : dependencyFiles(await versionsOf(store, from, manifests), place);
}

/** The base with a pull request's manifests, and the commands that install those without running any code. */
export async function pullRequestInstall(
  store: Store,
  { baseCommit, task }: Job,
  installs: readonly Install[],
  tree: string,
  place: CheckPlace,
): Promise<{ tree: string; commands: string[] } | undefined> {
  const differing = await otherDependencies(store, baseCommit, tree, place);
  const commands = differing.length > 0 && !task.isFromFork && installsWithoutScripts(installs, differing);
  if (!commands) return undefined;
  const manifests = (await store.differences(baseCommit, tree)).filter(
    ({ path, after }) =>
      (isManifest(path) || /(^|\/)go\.sum$/.test(path)) && isPlainManifest(path) && after?.mode !== '120000',
  );
  if ((await versionsOf(store, baseCommit, manifests)).some(namesNewAddress)) return undefined;
  return { tree: await store.treeWith(baseCommit, manifests), commands };
}

export class Dependencies {
  readonly #failures = new Map<string, SetupRun>();

  constructor(
    private readonly runtime: Pick<Runtime, 'journal' | 'worktree'>,
    /** The commits or trees whose dependencies have been installed, the latest first. */
    readonly installed: string[],
    /** Whether commands can reach a registry, and there is an install to run. */
    readonly mayInstall: boolean,
    private readonly place: CheckPlace,
  ) {}

  /** Each clean state is thrown away, so each for a tree with other dependencies begins with `setup`. */
  installingIn(withCleanState: WithCleanState, setup: readonly string[]): WithCleanState {
    return (tree, use, options) =>
      withCleanState(
        tree,
        async (state) => {
          const isNeeded =
            this.mayInstall && setup.length > 0 && !options?.isTrial && (await this.differing(tree)).length > 0;
          for (const command of isNeeded ? setup : []) {
            const run = await runSetupCommand(this.runtime.journal, state.commands, command);
            if (run.exitCode === 0) continue;
            this.noteFailure(tree, run);
            break;
          }
          return use(state);
        },
        options,
      );
  }

  noteFailure(tree: string, run: SetupRun): void {
    this.#failures.set(tree, run);
    const text = `The changed dependencies could not be installed: ${describeFailure(run)}.`;
    this.runtime.journal.emit({ type: 'notice', text });
  }

  failureFor(tree: string): SetupRun | undefined {
    return this.#failures.get(tree);
  }

  /** The files of `tree` that name dependencies which its checks do not get, as far as is known so far. */
  async notInstalled(tree: string): Promise<string[]> {
    return this.mayInstall && !this.#failures.has(tree) ? [] : this.differing(tree);
  }

  async differing(tree: string, installed = this.installed): Promise<string[]> {
    const { store } = this.runtime.worktree;
    const lists = await Promise.all(installed.map((from) => otherDependencies(store, from, tree, this.place)));
    return lists.find(({ length }) => length === 0) ?? lists[0] ?? [];
  }
}
