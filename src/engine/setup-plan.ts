// Decides what is installed, and on which files. Only the base branch's code ever runs with the network unasked.
import { changedFiles } from '../git/changed-files.js';
import type { Store } from '../git/store.js';
import { dependencyFiles, isManifest, type CheckPlace } from '../project/dependencies.js';
import { installsWithoutScripts, isPlainManifest } from '../project/installers.js';
import type { Install } from '../project/project.js';
import type { Worktree } from '../workspace/worktree.js';
import type { Commands } from './commands.js';
import type { Job } from './task.js';

/** Commands to run with the network, on the files of one commit or tree. */
export interface SetupStage {
  tree: string;
  steps: Pick<Install, 'command' | 'leaves'>[];
}

export interface SetupPlan {
  /** The commit or tree whose dependencies are installed before any stage has run. */
  installed: string;
  stages: SetupStage[];
}

/** The manifests and lock files of `to` that name other dependencies than those of `from`. */
export async function otherDependencies(store: Store, from: string, to: string, place: CheckPlace): Promise<string[]> {
  const manifests = from === to ? [] : (await store.differences(from, to)).filter(({ path }) => isManifest(path));
  if (manifests.length === 0) return [];
  const decoded = (bytes: string): string => new TextDecoder().decode(Buffer.from(bytes, 'latin1'));
  const files = await changedFiles(store, from, await store.treeWith(from, manifests));
  return dependencyFiles(
    files.map(({ path, oldText, newText }) => ({ path, oldText: decoded(oldText), newText: decoded(newText) })),
    place,
  );
}

/** `tree` is what the job begins with. */
export async function planSetup(
  worktree: Worktree,
  { baseCommit, task, isAgentsWork }: Job,
  { setup, isSetupDetected }: Commands,
  tree: string,
  place: CheckPlace,
): Promise<SetupPlan> {
  const { store, checkout } = worktree;
  const plan = (...stages: SetupStage[]): SetupPlan => ({
    installed: checkout.head,
    stages: stages.filter(({ steps }) => steps.length > 0),
  });
  if (!isSetupDetected || setup.length === 0) return plan({ tree, steps: setup });

  const differ = (from: string, to: string): Promise<string[]> => otherDependencies(store, from, to, place);
  const isLeft = ({ leaves }: Install): boolean =>
    leaves.some((file) => worktree.isLeftover(file) || worktree.isLeftover(`${file}/`));
  const missing = setup.filter((install) => !isLeft(install));
  const [sinceCheckout, sinceBase] = await Promise.all([differ(checkout.head, tree), differ(baseCommit, tree)]);
  const needed = sinceCheckout.length === 0 ? missing : setup;
  const isBaseLeft = sinceCheckout.length === 0 || (await differ(checkout.head, baseCommit)).length === 0;
  const onBase = { tree: baseCommit, steps: isBaseLeft ? missing : setup };

  const again = sinceBase.length > 0 && !task.isFromFork && installsWithoutScripts(needed, sinceBase);
  if (!again) return plan(onBase);
  const manifests = (await store.differences(baseCommit, tree)).filter(
    ({ path, after }) =>
      (isManifest(path) || /(^|\/)go\.sum$/.test(path)) && isPlainManifest(path) && after?.mode !== '120000',
  );
  // The model must not get the network by naming a package in one run, and having it fetched in the next.
  if (await isAgentsWork(manifests.map(({ path }) => path))) return plan(onBase);
  const steps = again.map((command) => ({ command, leaves: [] }));
  return plan(onBase, { tree: await store.treeWith(baseCommit, manifests), steps });
}
