// Setup, the model and each run of the checks get a sandbox of their own, so that none sees what a later one wrote.
import fs from 'node:fs';
import path from 'node:path';
import type { History } from '../git/history.js';
import { SUBMODULE_MODE } from '../git/store.js';
import type { Sandbox } from '../sandbox/linux/sandbox.js';
import type { PathTest } from '../settings/protected-paths.js';
import { allOf } from '../text/promises.js';
import type { WithCleanState } from '../workspace/clean-state.js';
import { CommandRunner, type CommandOptions } from '../workspace/command-runner.js';
import { CopyOnWrite } from '../workspace/copy-on-write.js';
import { hiddenFinder } from '../workspace/hidden.js';
import { programFolders } from '../workspace/search-path.js';
import { Strays } from '../workspace/strays.js';
import type { Worktree } from '../workspace/worktree.js';
import { closeAll, type Defer } from './cleanup.js';
import type { Runtime } from './runtime.js';
import { openSandbox, type SandboxSetup } from './sandbox-setup.js';
import type { SetupPlan } from './setup-plan.js';
import { describeFailure, runStage, type SetupRun } from './setup.js';
import type { Job } from './task.js';

interface Access {
  /** Where commands start, from the root. */
  directory: string;
  /** What no command may see. */
  isHidden: PathTest;
  hidesTrackedFiles: boolean;
  /** What the model's commands may not see, if that is anything in git's index. */
  isUnreadable?: PathTest;
  /** For the model alone. If it arrived between two runs of a check, the fix would get the credit for the difference. */
  history?: History;
}

interface Phases {
  /** The model's. */
  sandbox: SandboxSetup;
  commands: CommandRunner;
  copyOnWrite: CopyOnWrite | undefined;
  withCleanState: WithCleanState;
}

interface SetupResult {
  /** Which the later ones build on. */
  sandbox?: Sandbox;
  /** The commit or tree whose dependencies are now installed. */
  installed: string;
  failures: SetupRun[];
}

/** Runs each stage on its own files, and then lays out `tree`. `setupEnv` is only for a set-up that the settings name. */
export async function setUp(
  runtime: Runtime,
  job: Job,
  { installed, stages }: SetupPlan,
  { tree, setupEnv }: { tree: string; setupEnv?: readonly string[] },
  access: Access,
  defer: Defer,
): Promise<SetupResult> {
  const { worktree, journal } = runtime;
  const result: SetupResult = { installed, failures: [] };
  if (!stages[0]) return result;
  journal.emit({ type: 'phase', text: 'Running setup.' });
  const settings = { ...job.settings, services: [], allowed_domains: [] };
  const commit = setupEnv ? undefined : job.baseCommit;
  await worktree.moveBaseline(stages[0].tree);
  const opened = await openSandbox(runtime, { ...job, settings, setupEnv: setupEnv ?? [] }, defer, {
    isBase: true,
    commit,
  });
  for (const stage of stages) {
    await worktree.moveBaseline(stage.tree);
    // With scripts off, one step must not be able to link a program that the next runs.
    const more = setupEnv || stage.tree === job.baseCommit ? {} : { programFolders: [] };
    const failures = await runStage(runtime, runnerIn(opened, runtime, job, access, more), stage, setupEnv);
    result.failures.push(...failures);
    // After a failed second install, what the first one installed is all that can be counted on.
    if (failures.length === 0 || stage.tree === job.baseCommit) result.installed = stage.tree;
  }
  for (const failure of result.failures) {
    const text = `The detected set-up ${describeFailure(failure)}. Name the right commands in setup, or set it to none.`;
    journal.emit({ type: 'notice', text });
  }
  await worktree.moveBaseline(tree);
  await worktree.forgetChanges();
  return { ...result, sandbox: opened.sandbox };
}

export async function openPhases(
  runtime: Runtime,
  job: Job,
  access: Access,
  base: Sandbox | undefined,
  defer: Defer,
): Promise<Phases> {
  const { worktree } = runtime;
  const [strays, submodules, model] = await allOf([
    Strays.from(worktree),
    submodulesOf(worktree),
    openSandbox(runtime, job, defer, {
      layer: 'plain',
      base,
      mode: base?.mode,
      isCovered: access.isUnreadable,
      history: access.history,
    }),
  ]);
  const { sandbox, launcher } = model;
  const layer = sandbox?.workspaceLayer;
  const kept = { leftovers: () => worktree.rawLeftovers, submodules, onPipe: worktree.notePipe.bind(worktree) };
  const copyOnWrite = sandbox && layer && new CopyOnWrite(worktree.root, sandbox, layer, launcher, kept);

  return {
    sandbox: model,
    commands: runnerIn(model, runtime, job, access, { copyOnWrite }),
    copyOnWrite,
    withCleanState: cleanStates(runtime, job, access, { base, sandbox, strays }, defer),
  };
}

/** Each builds on `base`, which is set-up's sandbox, and is of the same kind as `sandbox`, which is the model's. */
function cleanStates(
  runtime: Runtime,
  job: Job,
  access: Access,
  { base, sandbox, strays }: { base?: Sandbox; sandbox?: Sandbox; strays: Strays },
  defer: Defer,
): WithCleanState {
  const { worktree, journal } = runtime;
  // Removing what a run wrote can take seconds, and only the end of the job waits for it.
  const closing: Promise<unknown>[] = [];
  defer(() => Promise.allSettled(closing));
  const commits = new Map<string, string>();
  // A folder that the model adds must not supply the checks' programs.
  const installed = programFolders(access.directory).filter((folder) =>
    fs.existsSync(path.join(worktree.root, folder)),
  );
  return (tree, use) =>
    worktree.withTree(tree, strays, async () => {
      if (!sandbox?.workspaceLayer && closing.length === 0)
        journal.emit({ type: 'notice', text: notReset(Boolean(sandbox)) });
      if (!commits.has(tree)) commits.set(tree, await commitOf(tree, job.task.start, worktree));
      const options = {
        layer: 'throwaway',
        base,
        mode: sandbox?.mode,
        commit: commits.get(tree),
        isCovered: access.hidesTrackedFiles ? access.isHidden : undefined,
      } as const;
      const closers: (() => unknown)[] = [];
      try {
        const clean = await openSandbox(runtime, job, (close) => closers.push(close), options);
        const writtenFiles = clean.sandbox?.workspaceLayer?.written ?? worktree.root;
        return await use({
          commands: runnerIn(clean, runtime, job, access, { programFolders: installed }),
          treeFiles: worktree.root,
          writtenFiles,
          scratch: clean.scratch,
        });
      } finally {
        closing.push(closeAll(closers).catch(() => undefined));
      }
    });
}

function runnerIn(
  { launcher, explain }: SandboxSetup,
  { worktree, cancelled }: Runtime,
  { settings }: Job,
  { directory, isHidden, hidesTrackedFiles }: Access,
  more?: Pick<CommandOptions, 'copyOnWrite' | 'programFolders'>,
): CommandRunner {
  return new CommandRunner(launcher, {
    root: worktree.root,
    directory,
    limits: { timeoutMs: settings.verify_timeout_minutes * 60_000, signal: cancelled },
    hidden: hiddenFinder(worktree, isHidden, hidesTrackedFiles),
    explain,
    ...more,
  });
}

async function commitOf(tree: string, start: string, { store }: Worktree): Promise<string> {
  const [wanted, own] = await Promise.all([store.treeOf(tree), store.treeOf(start)]);
  return wanted === own ? start : store.commit(wanted, [start], 'The change being checked');
}

async function submodulesOf({ root, git }: Worktree): Promise<string[]> {
  if (!fs.existsSync(path.join(root, '.gitmodules'))) return [];
  const entries = (await git.bytes(['ls-files', '-z', '--stage'])).toString('latin1').split('\0');
  return entries.filter((entry) => entry.startsWith(SUBMODULE_MODE)).map((entry) => entry.replace(/^[^\t]*\t/, ''));
}

function notReset(isSandboxed: boolean): string {
  const installed = 'changes to installed dependencies, submodules and other files that earlier steps left';
  if (isSandboxed)
    return `The workspace has mounts in it, so ${installed} were not reset before the checks. Run the job as root or without those mounts.`;
  const git = process.platform === 'win32' ? ' Git showed the checks the commit that the workflow checked out.' : '';
  return `Without a sandbox, the home folder, the temporary folder and ${installed} were not reset before the checks.${git}`;
}
