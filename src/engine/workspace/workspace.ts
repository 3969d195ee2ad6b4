// Makes the checkout ready for one task: at the right commit and set up, with its sandbox, checks and rules.
import path from 'node:path';
import { OlderCommits } from '../../git/history.js';
import type { Budget } from '../../model/budget.js';
import type { DetectedProject } from '../../project/detect.js';
import { filesAt } from '../../project/files.js';
import { PathSet, raw } from '../../sandbox/raw-paths.js';
import { matchingGlobs, protectedPaths } from '../../settings/protected-paths.js';
import type { Settings } from '../../settings/schema.js';
import { filesOnDisk } from '../../shell/disk-files.js';
import { packageScripts } from '../../shell/tasks/package-scripts.js';
import { UserError } from '../../text/errors.js';
import { allOf, once } from '../../text/promises.js';
import { Permissions } from '../../tools/permissions.js';
import { policyFor } from '../../tools/policy.js';
import type { Tool } from '../../tools/tool.js';
import type { CommandRunner } from '../../workspace/command-runner.js';
import { Files } from '../../workspace/files.js';
import { Finder } from '../../workspace/finder.js';
import {
  setAsideAllButPackages,
  setAsideGitLogins,
  setAsideRegistryLogins,
} from '../../workspace/private-leftovers.js';
import { Shell } from '../../workspace/shell.js';
import { UnreadablePaths } from '../../workspace/unreadable-paths.js';
import { Checks } from '../checks/checks.js';
import { checkCommands, configured, projectOf } from '../checks/commands.js';
import { otherDependencies } from '../packages/dependencies.js';
import { factsFor, scriptsFact, versionsFact } from '../prompt/facts.js';
import type { Defer } from '../run/cleanup.js';
import type { Runtime } from '../run/runtime.js';
import type { Job } from '../task.js';
import { allowedCommands } from './allowed-commands.js';
import { cleanStates } from './clean-states.js';
import { ModelCommands } from './model-commands.js';
import { needsDependencies } from './needs-dependencies.js';
import { needsPinnedCopy, writePinnedCopy } from './pinned-copy.js';
import { hiddenGlobsOf, hidesRepositoryPaths, settingsForFork, type FileAccess } from './sandbox-setup.js';
import { runSetup, type SetupRun } from './setup.js';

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
  project: DetectedProject;
  /** Those that the model may run as they are written. */
  checkCommands: string[];
  permissions: Permissions;
  /** For the model's tools. */
  files: Files;
  finder: Finder;
  shell: Shell;
  /** For the maintainer's own commands. */
  commands: CommandRunner;
  checks: Checks;
  /** Waits until the files may be changed, since the checks have their own copy. */
  copied(): Promise<unknown>;
  /** Waits until the workspace has the dependencies. */
  installed(): Promise<void>;
  /** Gives the model's commands the packages that `tree` names. Returns the install that failed, if one did. */
  installPackages(tree: string): Promise<SetupRun | undefined>;
  /** Waits for no more than this call needs. */
  ready: (tool: Tool, input: unknown) => Promise<void>;
  /** Stops the run's clock, if it has one, as it stops for the checks. */
  untimed: Budget['untimed'];
  /** What the model should know about all this, a line each. */
  facts(): Promise<string[]>;
  /** Begins what a later call would otherwise wait for. Whoever needs it meets its failure. */
  prepare(): void;
}

export async function openWorkspace(
  runtime: Runtime,
  asked: Job,
  { tree, treeForSetup = tree, isReadOnly }: StartingPoint,
  defer: Defer,
  budget?: Budget,
): Promise<Workspace> {
  const { worktree } = runtime;
  const { isFromFork } = asked.task;
  const job = isFromFork ? { ...asked, settings: settingsForFork(asked.settings) } : asked;
  const { settings } = job;

  await worktree.borrow(treeForSetup, async () => {
    if (isFromFork || job.modelHasNetwork) await setAsideAllButPackages(worktree);
    await setAsideGitLogins(worktree);
  });
  const directory = workingDirectory(runtime, settings);
  const access = accessFor(runtime, job, directory);
  const ended = new AbortController();
  // The end of the run stops the fetch, and does not wait for it.
  defer(() => ended.abort());
  const commits = [job.task.start, job.target?.commit ?? job.task.start];
  const historyFetched = once(async () =>
    access.history?.fetch(commits, AbortSignal.any([runtime.cancelled, ended.signal])),
  );
  const isInstalled = await earlierInstalls(runtime, treeForSetup, directory);
  if (needsPinnedCopy(settings)) await writePinnedCopy(runtime, job, access.mayRead);

  // A configured set-up would run a fork's code with the network. The trial runs only the base branch's.
  const setup = (!isFromFork && configured(settings.setup)) || [];
  const setUp = (await runSetup(runtime, job, setup, access, defer))?.layers;
  if (setup.length > 0) await setAsideGitLogins(worktree);
  for (const token of await setAsideRegistryLogins(worktree)) runtime.journal.redactor.add(token);
  await worktree.moveBaseline(tree);
  const [model, project] = await allOf([
    ModelCommands.open(runtime, job, access, setUp, defer),
    projectOf(worktree.store, job, { directory, env: runtime.env, isInstalled }),
  ]);
  const {
    commands,
    first: { sandbox, fact: networkFact },
  } = model;
  const { withCleanState, isReady } = cleanStates(runtime, job, access, { sandbox, setUp }, defer);
  const hasTrial = Boolean(sandbox) && !isReadOnly;
  const checks = await Checks.open(runtime, job, {
    project,
    directory,
    withCleanState,
    setup,
    hasTrial,
    tree: treeForSetup,
  });

  const untimed: Workspace['untimed'] = (work) => budget?.untimed(work) ?? work();
  const installPackages: Workspace['installPackages'] = async (wanted) => {
    await model.catchUp(checks, true);
    return worktree.withByproducts(() => checks.dependencies.install(wanted, commands, 'workspace'));
  };
  let ofPull: Promise<unknown> | undefined;
  const installed = (): Promise<void> =>
    untimed(async () => {
      await isReady();
      // A script may ask git about the past, and could not wait for it.
      void historyFetched();
      await model.catchUp(checks);
      await (ofPull ??= checks.dependencies
        .sourceFor(treeForSetup)
        .then(async (source) => source === 'caches' && installPackages(treeForSetup)));
    });
  const named = checkCommands(project.plan);
  const { permissions, fact } = allowedCommands({
    settings,
    project,
    checks: named,
    access,
    model,
    allowsAny: job.modelHasNetwork,
  });
  const scripts =
    access.mayRead(path.posix.join(directory, 'package.json')) && packageScripts(filesOnDisk(worktree.root), directory);
  return {
    directory,
    project,
    checkCommands: named,
    permissions,
    files: new Files(
      worktree,
      protectedPaths(settings),
      model.copyOnWrite?.locate.bind(model.copyOnWrite),
      async (file) => Boolean((await filesAt(worktree.store, tree)).entryOf(file)),
    ),
    finder: new Finder(worktree),
    shell: new Shell(commands, await unreadablePaths(runtime, access, model), worktree, {
      checks: named,
      detectedChecks: project.detectedChecks,
      untimed,
      gitEnv: model.first.gitEnv,
      historyFetched,
    }),
    commands,
    checks,
    installed,
    installPackages,
    copied: isReady,
    async ready(tool, input) {
      if (needsDependencies(tool, input)) await installed();
      // Also for a command that seems only to read: whatever it left before the copy would reach the checks.
      else if (tool.effect === 'writes' || tool.effect === 'runs') await isReady();
    },
    untimed,
    prepare() {
      for (const work of [historyFetched(), checks.setUp(), hasTrial && isReady()])
        Promise.resolve(work).catch(() => undefined);
    },
    facts: async () =>
      factsFor(settings, directory, named, [
        fact,
        networkFact,
        await versionsFact(isReadOnly ? [] : project.toolchains, commands),
        scriptsFact(Object.fromEntries(scripts || [])),
      ]),
  };
}

function workingDirectory({ worktree }: Runtime, settings: Settings): string {
  const files = new Files(worktree, protectedPaths(settings));
  const directory = files.resolve(settings.working_directory);
  if (files.kindOf(directory) === 'folder') return directory;
  throw new UserError(`working_directory: there is no folder "${directory}" in the repository. Fix the setting.`);
}

function accessFor(runtime: Runtime, { settings, canFetch, modelHasNetwork }: Job, directory: string): FileAccess {
  const isHidden = matchingGlobs(hiddenGlobsOf(runtime, settings));
  const reading = new Permissions(
    policyFor({ checks: [], commands: [] }, { ...settings, working_directory: directory }, isHidden),
  );
  const mayRead = (file: string): boolean => reading.mayRead(file);
  const { restrictsReading } = reading;
  const hidesTrackedFiles = settings.hidden_paths.some((file) => !/^~?\//.test(file));
  const isUnreadable = restrictsReading || hidesTrackedFiles ? (file: string): boolean => !mayRead(file) : undefined;
  // Older commits would hold what may not be read, perhaps under another name.
  const getsHistory = canFetch && !restrictsReading && !hidesRepositoryPaths(runtime, settings);
  const history = getsHistory ? new OlderCommits(runtime.worktree.store) : undefined;
  const access = { directory, isHidden, hidesTrackedFiles, mayRead, restrictsReading, isUnreadable, history };
  // The harness then runs commands of the model's in clean states, where only what is hidden is covered.
  return modelHasNetwork && isUnreadable ? { ...access, isHidden: isUnreadable, hidesTrackedFiles: true } : access;
}

/** Whether an earlier step left a file or folder. None counts if it installed other dependencies than `tree` names. */
async function earlierInstalls(
  { worktree }: Runtime,
  tree: string,
  directory: string,
): Promise<(file: string) => boolean> {
  const others = await otherDependencies(worktree.store, worktree.checkout.head, tree, { checks: [], directory });
  // As they are now, before `setup` adds to them.
  const left = new PathSet(others.length === 0 ? worktree.rawLeftovers : []);
  return (file) => left.covers(raw(file));
}

async function unreadablePaths(
  { worktree }: Runtime,
  access: FileAccess,
  { first, copyOnWrite }: ModelCommands,
): Promise<UnreadablePaths> {
  if (!access.isUnreadable) return UnreadablePaths.none(worktree.root);
  // A file that is unreadable today may be in the history alone.
  const git = {
    isSandboxed: first.launcher.sandboxed,
    isInHistory: access.restrictsReading || first.coversTrackedFiles,
  };
  return UnreadablePaths.of(worktree, access.mayRead, git, () => copyOnWrite?.files() ?? []);
}
