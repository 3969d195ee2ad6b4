// Makes the checkout ready for one task: at the right commit and set up, with its sandbox, checks and rules.
import path from 'node:path';
import { History } from '../git/history.js';
import type { Budget } from '../model/budget.js';
import type { LeftOut } from '../project/project.js';
import { matchingGlobs, protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { allOf } from '../text/promises.js';
import { Permissions } from '../tools/permissions.js';
import { policyFor } from '../tools/policy.js';
import { CheckRuns } from '../verify/run/check-runs.js';
import { Checker } from '../verify/run/checker.js';
import type { WithCleanState } from '../workspace/clean-state.js';
import type { CommandRunner } from '../workspace/command-runner.js';
import { Files } from '../workspace/files.js';
import { Finder } from '../workspace/finder.js';
import { filesOnDisk } from '../shell/disk-files.js';
import { packageScripts } from '../shell/tasks/package-scripts.js';
import { Shell } from '../workspace/shell.js';
import { UnreadablePaths } from '../workspace/unreadable-paths.js';
import { allowedCommands } from './allowed-commands.js';
import type { Defer } from './cleanup.js';
import { commandsFor, projectOf } from './commands.js';
import { Dependencies } from './dependencies.js';
import { factsFor, scriptsFact, versionsFact } from './facts.js';
import { openPhases, setUp } from './phases.js';
import { needsPinnedCopy, writePinnedCopy } from './pinned-copy.js';
import type { Runtime } from './runtime.js';
import { hiddenGlobsOf, hidesRepositoryPaths, settingsForFork } from './sandbox-setup.js';
import { planSetup } from './setup-plan.js';
import { describeFailure } from './setup.js';
import type { Job } from './task.js';

/** The files that a job begins with. */
export interface StartingPoint {
  /** A commit or a tree. */
  tree: string;
  /** If `setup` must run on other files than those. */
  treeForSetup?: string;
  /** Nothing will be run, so nothing is installed unasked. */
  isReadOnly?: boolean;
}

export interface Workspace {
  /** Where commands run, from the root. */
  directory: string;
  checks: string[];
  permissions: Permissions;
  /** For the model's tools. */
  files: Files;
  finder: Finder;
  shell: Shell;
  /** For the maintainer's own commands. */
  commands: CommandRunner;
  withCleanState: WithCleanState;
  runs: CheckRuns;
  checker: Checker;
  /** Stops the run's clock, if it has one, as it stops for the checks. */
  untimed: Budget['untimed'];
  dependencies: Dependencies;
  /** What CI does and Patchbay does not. */
  leftOut: LeftOut[];
  /** What the model should know about all this, a line each. */
  facts: string[];
}

export async function openWorkspace(
  runtime: Runtime,
  job: Job,
  { tree, treeForSetup = tree, isReadOnly }: StartingPoint,
  defer: Defer,
  budget?: Budget,
): Promise<Workspace> {
  const { worktree, journal } = runtime;
  const settings = job.task.isFromFork ? settingsForFork(job.settings) : job.settings;

  await worktree.borrow(treeForSetup);
  const isProtected = protectedPaths(settings);
  const directory = workingDirectory(new Files(worktree, isProtected), settings);
  const project = await projectOf(worktree.store, job, directory, runtime.env);
  const chosen = commandsFor(project, job.settings);
  const checks = chosen.checks.map(({ command }) => command);
  const isHidden = matchingGlobs(hiddenGlobsOf(runtime, settings));
  const reading = new Permissions(
    policyFor({ checks: [], commands: [] }, { ...settings, working_directory: directory }, isHidden),
  );
  const mayRead = (file: string): boolean => reading.mayRead(file);
  if (needsPinnedCopy(settings)) await writePinnedCopy(runtime, job, mayRead);

  const { restrictsReading } = reading;
  const hidesTrackedFiles = settings.hidden_paths.some((file) => !/^~?\//.test(file));
  const isUnreadable = restrictsReading || hidesTrackedFiles ? (file: string): boolean => !mayRead(file) : undefined;
  // Older commits would hold what may not be read, perhaps under another name.
  const getsHistory = job.canFetch && !restrictsReading && !hidesRepositoryPaths(runtime, settings);
  const history = getsHistory ? new History(worktree.store) : undefined;
  const historyFetched = history && fetchUntilEnd(history, runtime, job, defer);
  const access = { directory, isHidden, hidesTrackedFiles, isUnreadable, history };
  const place = { checks, directory };
  // A configured set-up would run a fork's code with the network. A detected one runs only the base branch's.
  const skipsSetup = chosen.isSetupDetected ? isReadOnly : job.task.isFromFork;
  const plan = await planSetup(worktree, job, skipsSetup ? { ...chosen, setup: [] } : chosen, treeForSetup, place);
  const setupEnv = chosen.isSetupDetected ? undefined : job.setupEnv;
  const setup = await setUp(runtime, { ...job, settings }, plan, { tree: treeForSetup, setupEnv }, access, defer);
  await worktree.moveBaseline(tree);
  const phases = await openPhases(runtime, { ...job, settings }, access, setup.sandbox, defer);
  const { sandbox, commands, copyOnWrite, withCleanState } = phases;

  const files = new Files(worktree, isProtected, copyOnWrite?.locate.bind(copyOnWrite));
  // A file that is unreadable today may be in the history alone.
  const git = { isSandboxed: sandbox.launcher.sandboxed, isInHistory: restrictsReading || sandbox.coversTrackedFiles };
  const unreadable = isUnreadable
    ? await UnreadablePaths.of(worktree, mayRead, git, () => copyOnWrite?.files() ?? [])
    : UnreadablePaths.none(worktree.root);
  const mayInstall = sandbox.launcher.sandboxed && settings.allowed_domains.length > 0;
  const installs = mayInstall ? chosen.setup.map(({ command }) => command) : [];
  const dependencies = new Dependencies(runtime, setup.installed, installs, place);
  const runs = new CheckRuns(
    dependencies.installingIn(withCleanState),
    journal,
    { root: worktree.root, directory },
    settings.test_reports,
  );
  const shell = new Shell(commands, unreadable, worktree, {
    checks,
    detectedChecks: project.checks.map(({ command }) => command),
    untimed: budget?.untimed.bind(budget),
    gitEnv: sandbox.gitEnv,
    historyFetched,
  });
  const wasSetUp = Boolean(setup.sandbox);
  const [{ permissions, fact }, versions] = await allOf([
    allowedCommands({ settings, project, checks, directory, isHidden, commands, wasSetUp }),
    versionsFact(isReadOnly ? [] : project.toolchains, commands),
  ]);
  const scripts = mayRead(path.posix.join(directory, 'package.json'))
    ? packageScripts(filesOnDisk(worktree.root), directory)
    : {};
  const facts = factsFor(settings, directory, checks, [fact, sandbox.fact, versions, scriptsFact(scripts ?? {})]);
  return {
    directory,
    checks,
    permissions,
    files,
    finder: new Finder(worktree),
    shell,
    commands,
    withCleanState,
    runs,
    untimed: (work) => budget?.untimed(work) ?? work(),
    checker: new Checker(chosen.checks, runs),
    dependencies,
    leftOut: chosen.leftOut,
    facts: [...facts, ...setup.failures.map((run) => `Set-up: ${describeFailure(run)}, so packages may be missing.`)],
  };
}

/** The end of the run stops the fetch, and does not wait for it. */
function fetchUntilEnd(history: History, { cancelled }: Runtime, { task, target }: Job, defer: Defer): Promise<void> {
  const ended = new AbortController();
  defer(() => ended.abort());
  return history.fetch([task.start, target?.commit ?? task.start], AbortSignal.any([cancelled, ended.signal]));
}

function workingDirectory(files: Files, settings: Settings): string {
  const directory = files.resolve(settings.working_directory);
  if (files.kindOf(directory) === 'folder') return directory;
  throw new UserError(`working_directory: there is no folder "${directory}" in the repository. Fix the setting.`);
}
