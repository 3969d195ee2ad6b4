// Each run of a job gets a sandbox of its own, so that none sees what the model or another run wrote.
import fs from 'node:fs';
import path from 'node:path';
import { filesAt } from '../../project/files.js';
import { registriesIn, registriesOf } from '../../project/registries.js';
import { registrySettings, textOf } from '../../sandbox/credentials.js';
import { stacked, type Layers } from '../../sandbox/linux/layout.js';
import type { Sandbox } from '../../sandbox/linux/sandbox.js';
import { statOf } from '../../sandbox/paths.js';
import { readable } from '../../sandbox/raw-paths.js';
import { once, Queue } from '../../text/promises.js';
import type { CleanState, WithCleanState } from '../../workspace/clean-state.js';
import { programFolders } from '../../workspace/search-path.js';
import { Strays } from '../../workspace/strays.js';
import { TreeCopy } from '../../workspace/tree-copy.js';
import type { Worktree } from '../../workspace/worktree.js';
import { closeAll, withCleanup, type Defer } from '../run/cleanup.js';
import type { Runtime } from '../run/runtime.js';
import { openSandbox, runnerIn, type FileAccess, type SandboxSetup } from './sandbox-setup.js';
import type { Job } from '../task.js';

export interface CleanStates {
  withCleanState: WithCleanState;
  /** Until then the model may change nothing. */
  isReady: () => Promise<unknown>;
}

interface Surroundings {
  /** The model's, whose way to the privilege is known to work. */
  sandbox?: Sandbox;
  /** What a configured set-up wrote. */
  setUp?: Layers;
}

async function commitOf(
  tree: string,
  { task, baseCommit }: Job,
  { store }: Worktree,
  isTrial = false,
): Promise<string> {
  const parent = isTrial ? baseCommit : task.start;
  const [wanted, own] = await Promise.all([store.treeOf(tree), store.treeOf(parent)]);
  return wanted === own ? parent : store.commit(wanted, [parent], 'The change being checked');
}

/** Makes the part of a state that is the same with a sandbox and without. To be called before the model starts. */
function stateMaker(
  runtime: Runtime,
  job: Job,
  access: FileAccess,
): (opened: SandboxSetup, treeFiles: string, more?: string[]) => CleanState {
  const { root } = runtime.worktree;
  const all = programFolders(access.directory);
  const installedPrograms = all.filter((folder) => fs.existsSync(path.join(root, folder)));
  return (opened, treeFiles, hidden = []) => {
    // A folder that the change adds must not supply the checks' programs.
    const folders = all.filter((folder) => installedPrograms.includes(folder) || !statOf(path.join(treeFiles, folder)));
    const commands = runnerIn(opened, runtime, job, access, { programFolders: folders });
    return {
      commands: commands.with({ hidden: async () => [...(await commands.hiddenPaths()), ...hidden] }),
      treeFiles,
      writtenFiles: opened.sandbox?.layers.folders.get(root)?.[0] ?? root,
      scratch: opened.scratch,
      installedPrograms,
    };
  };
}

const loginTexts = ({ aside: { logins } }: Worktree): string[] =>
  logins.files.map((file) => textOf(path.join(logins.folder, readable(file))));

/** The registries' settings that earlier steps left in the workspace, as they were. */
function loginsOf({ root, aside: { logins } }: Worktree): Layers | undefined {
  return logins.files.length > 0 ? { folders: new Map([[root, [logins.folder]]]), standIns: new Set() } : undefined;
}

/** The hosts that the trial's network reaches beside the public ones. */
export async function namedRegistries({ env, worktree }: Runtime, { baseCommit }: Job): Promise<string[]> {
  const ofMachine = [...registrySettings(env), ...loginTexts(worktree)].flatMap(registriesIn);
  return [...new Set([...ofMachine, ...(await registriesOf(await filesAt(worktree.store, baseCommit)))])];
}

/** Without a sandbox, the checks borrow the workspace itself. */
function inWorkspace(runtime: Runtime, job: Job, access: FileAccess): CleanStates {
  const { worktree, journal } = runtime;
  const [strays, stateOf] = [Strays.from(worktree), stateMaker(runtime, job, access)];
  const git = process.platform === 'win32' ? ' Git showed the checks the commit that the workflow checked out.' : '';
  const text = `Without a sandbox, the home folder, the temporary folder and changes to installed dependencies, submodules and other files that earlier steps left were not reset before the checks.${git}`;
  const withCleanState: WithCleanState = async (tree, use) =>
    worktree.withTree(tree, await strays, async () => {
      if (!journal.summary.notices.includes(text)) journal.emit({ type: 'notice', text });
      const options = {
        commit: await commitOf(tree, job, worktree),
        isCovered: access.hidesTrackedFiles ? access.isHidden : undefined,
      };
      return withCleanup(async (defer) => use(stateOf(await openSandbox(runtime, job, defer, options), worktree.root)));
    });
  return { withCleanState, isReady: () => strays };
}

export function cleanStates(
  outer: Runtime,
  job: Job,
  access: FileAccess,
  { sandbox, setUp }: Surroundings,
  defer: Defer,
): CleanStates {
  if (!sandbox) return inWorkspace(outer, job, access);
  const { worktree, folder } = outer;
  // The end of the run ends the trial, wherever it is.
  const ended = new AbortController();
  const runtime = { ...outer, cancelled: AbortSignal.any([outer.cancelled, ended.signal]) };
  const [queue, stateOf] = [new Queue(), stateMaker(runtime, job, access)];
  const copied = once(() => TreeCopy.of(worktree, folder.scratch, Boolean(sandbox.workspaceLayer)));
  // Removing what a run wrote can take seconds, and only the end of the job waits for it.
  const closing: Promise<unknown>[] = [];
  const lasting: (() => unknown)[] = [];
  defer(async () => {
    ended.abort();
    await queue.settled();
    await Promise.allSettled([...closing, closeAll(lasting)]);
  });
  let registries: Promise<string[]> | undefined;

  const withCleanState: WithCleanState = (tree, use, { beneath, isTrial } = {}) =>
    queue.run(async () => {
      runtime.cancelled.throwIfAborted();
      const copy = await copied();
      await copy.layOut(tree);
      const closers = isTrial ? lasting : [];
      try {
        const opened = await openSandbox(runtime, { ...job, setupEnv: [] }, (close) => closers.push(close), {
          copy,
          beneath: stacked([beneath?.(), setUp, isTrial && !job.modelHasNetwork ? loginsOf(worktree) : undefined]),
          mode: sandbox.mode,
          commit: await commitOf(tree, job, worktree, isTrial),
          isCovered: access.hidesTrackedFiles ? access.isHidden : undefined,
          registries: isTrial ? await (registries ??= namedRegistries(outer, job)) : undefined,
        });
        const tracked = access.hidesTrackedFiles ? await copy.git.fields(['ls-files', '-z']) : [];
        const hidden = tracked.filter(access.isHidden).map((file) => path.join(worktree.root, file));
        return await use({ ...stateOf(opened, copy.root, hidden), trial: opened.trial });
      } finally {
        if (!isTrial) closing.push(closeAll(closers).catch(() => undefined));
      }
    });
  const isReady = once(() => {
    // The end of the run waits for the queue. An edit waits only for the copy, and not for an install that is ahead of it.
    queue.run(copied).catch(() => undefined);
    return copied().catch(() => undefined);
  });
  return { withCleanState, isReady };
}
