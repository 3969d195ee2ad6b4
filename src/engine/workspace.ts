// Makes the checkout ready for one task: at the right commit and set up, with its sandbox, checks and rules.
import type { Budget } from '../model/budget.js';
import { checksFor, detectProject } from '../project/detect.js';
import { filesAt } from '../project/files.js';
import { matchingGlobs, protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { Permissions } from '../tools/permissions.js';
import { commandsAllowedBy, describeCommands, policyFor, type CommandSettings } from '../tools/policy.js';
import { CheckRuns } from '../verify/check-runs.js';
import { Checker } from '../verify/checker.js';
import type { WithCleanState } from '../workspace/clean-state.js';
import type { CommandRunner } from '../workspace/command-runner.js';
import { Files } from '../workspace/files.js';
import { Finder } from '../workspace/finder.js';
import { Shell } from '../workspace/shell.js';
import { UnreadablePaths } from '../workspace/unreadable-paths.js';
import type { Defer } from './cleanup.js';
import { openPhases, setUp } from './phases.js';
import { needsPinnedCopy, writePinnedCopy } from './pinned-copy.js';
import type { Runtime } from './runtime.js';
import { hiddenGlobsOf, settingsForFork } from './sandbox-setup.js';
import type { Job } from './task.js';

/** The files that a job begins with. */
export interface StartingPoint {
  /** A commit or a tree. */
  tree: string;
  /** If `setup` must run on other files than those. */
  treeForSetup?: string;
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
  checker: Checker;
  /** The commit or tree whose dependencies are installed. */
  installed: string;
  /** What the model should know about all this, a line each. */
  facts: string[];
}

export async function openWorkspace(
  runtime: Runtime,
  job: Job,
  { tree, treeForSetup }: StartingPoint,
  defer: Defer,
  budget?: Budget,
): Promise<Workspace> {
  const { worktree, journal } = runtime;
  const settings = job.task.isFromFork ? settingsForFork(job.settings) : job.settings;

  await worktree.borrow(treeForSetup ?? tree);
  const isProtected = protectedPaths(settings);
  const directory = workingDirectory(new Files(worktree, isProtected), settings);
  const project = await detectProject(await filesAt(worktree.store, treeForSetup ?? tree), {
    directory,
    hasProgram: () => true,
  });
  const checks = checksFor(settings.verify, project);
  const allowed = { checks, commands: [...project.commands, ...settings.allowed_commands] };
  const isHidden = matchingGlobs(hiddenGlobsOf(runtime, settings));
  const permissions = new Permissions(policyFor(allowed, { ...settings, working_directory: directory }, isHidden));
  const mayRead = (file: string): boolean => permissions.mayRead(file);
  if (needsPinnedCopy(settings)) await writePinnedCopy(runtime, job, mayRead);

  const { restrictsReading } = permissions;
  const hidesTrackedFiles = settings.hidden_paths.some((file) => !/^~?\//.test(file));
  const isUnreadable = restrictsReading || hidesTrackedFiles ? (file: string): boolean => !mayRead(file) : undefined;
  const access = { directory, isHidden, hidesTrackedFiles, isUnreadable };
  const base = await setUp(runtime, { ...job, settings }, access, defer);
  if (treeForSetup) await worktree.moveBaseline(treeForSetup, tree);
  const phases = await openPhases(runtime, { ...job, settings }, access, base, defer);
  const { sandbox, commands, copyOnWrite, withCleanState } = phases;

  const files = new Files(worktree, isProtected, copyOnWrite?.locate.bind(copyOnWrite));
  // A file that is unreadable today may be in the history alone.
  const git = { isSandboxed: sandbox.launcher.sandboxed, isInHistory: restrictsReading || sandbox.coversTrackedFiles };
  const unreadable = isUnreadable
    ? await UnreadablePaths.of(worktree, mayRead, git, () => copyOnWrite?.files() ?? [])
    : UnreadablePaths.none(worktree.root);
  const checker = new Checker(
    checks.map((command) => ({ command })),
    new CheckRuns(withCleanState, journal, { root: worktree.root, directory }, settings.test_reports),
  );
  const installed = settings.setup.length > 0 ? (treeForSetup ?? tree) : worktree.checkout.head;
  const shell = new Shell(commands, unreadable, worktree, {
    checks,
    detectedChecks: checksFor(undefined, project),
    untimed: budget?.untimed.bind(budget),
    gitEnv: sandbox.gitEnv,
  });
  const facts = factsFor(settings, directory, allowed, sandbox.fact);
  return {
    directory,
    checks,
    permissions,
    files,
    finder: new Finder(worktree),
    shell,
    commands,
    withCleanState,
    checker,
    installed,
    facts,
  };
}

function workingDirectory(files: Files, settings: Settings): string {
  const directory = files.resolve(settings.working_directory);
  if (files.kindOf(directory) === 'folder') return directory;
  throw new UserError(`working_directory: there is no folder "${directory}" in the repository. Fix the setting.`);
}

function factsFor(settings: Settings, directory: string, allowed: CommandSettings, network: string): string[] {
  const { checks, commands } = allowed;
  return [
    directory !== '.' && `Commands run in ${directory}. File paths start at the root of the repository.`,
    `Checks: ${checks.map((check) => `\`${check}\``).join(', ') || 'none are set up'}.`,
    `Allowed commands: ${describeCommands({ checks, commands: [...commands, ...commandsAllowedBy(settings)] })}.`,
    network,
    `Protected from change: ${['CI workflows', 'CODEOWNERS', ...settings.protected_paths].join(', ')}.`,
  ].flatMap((fact) => fact || []);
}
