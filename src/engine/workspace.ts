// The workspace made ready for one task: laid out at the right commit, with its sandbox, checks and rules.
import type { Environment } from '../git/git.js';
import { commandEvent } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { namedVariables } from '../sandbox/environment.js';
import type { Launcher, Limits } from '../sandbox/launcher.js';
import { checksFor, detectProject } from '../project/detect.js';
import { matchingGlobs, protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import type { Task } from './task.js';
import { keepEnds, oneLine } from '../text/clip.js';
import { UserError } from '../text/errors.js';
import type { Approver } from '../tools/approvals.js';
import { Permissions } from '../tools/permissions.js';
import { commandsAllowedBy, describeCommands, policyFor } from '../tools/policy.js';
import { Checker } from '../verify/checker.js';
import { UnreadablePaths } from '../workspace/unreadable-paths.js';
import { Files } from '../workspace/files.js';
import { Finder } from '../workspace/finder.js';
import { hiddenFinder } from '../workspace/hidden.js';
import { describeExit, Shell } from '../workspace/shell.js';
import type { Worktree } from '../workspace/worktree.js';
import { contain, forForeignCode } from './sandbox-setup.js';
import { startMerge, type Merging } from './kinds/merge.js';
import { needsPinnedCopy, writePinnedCopy } from './pinned-copy.js';
import { RunFolder } from './run-folder.js';

/** What a run has from the machine and the front end that started it. */
export interface Runtime {
  worktree: Worktree;
  folder: RunFolder;
  journal: Journal;
  env: Environment;
  /** Where the built action is. */
  distDir: string;
  /** The commit of the default branch that settings, plugins and local MCP servers come from. */
  pinnedCommit: string;
  fetch: typeof fetch;
  /** Set where there is someone to ask at once. */
  approve?: Approver;
  /** `NAME=value` lines that only `setup` sees. */
  setupEnv: readonly string[];
  /** If the worktree is a copy, the original's path. The sandbox shows the copy there too. */
  alsoAt?: string;
  /** Aborts with a `Stopped` when someone cancels the run. */
  cancelled: AbortSignal;
}

export interface Workspace {
  /** Where commands run, from the root. */
  directory: string;
  launcher: Launcher;
  files: Files;
  finder: Finder;
  shell: Shell;
  checker: Checker;
  permissions: Permissions;
  checks: string[];
  /** For the maintainer's own commands. */
  limits: Limits;
  /** What the model should know about all this, a line each. */
  facts: string[];
  merging?: Merging;
  /** Runs `setup`. What it leaves is not part of the change. */
  prepare(): Promise<void>;
  /** A sandbox that shares no home layer and no loopback with the model's commands. */
  separateLauncher(): Promise<Launcher>;
  onClose(close: () => Promise<void>): void;
  close(): Promise<void>;
}

async function runSetup(runtime: Runtime, shell: Shell, commands: readonly string[], limits: Limits): Promise<void> {
  const { journal, worktree, setupEnv } = runtime;
  if (commands.length === 0) return;
  journal.emit({ type: 'phase', text: 'Running setup.' });
  try {
    await worktree.withByproducts(async () => {
      for (const command of commands) {
        const finished = await shell.runScript(command, limits, { network: true, env: namedVariables(setupEnv, {}) });
        const output = keepEnds(journal.redactor.redact(finished.output), 20_000);
        journal.emit(commandEvent('Setup', { ...finished, command, output }));
        if (finished.exitCode !== 0) {
          throw new UserError(
            `setup: "${oneLine(command, 200)}" failed (${describeExit(finished)}). Fix the command.\n${output}`,
          );
        }
      }
    });
  } finally {
    await worktree.forgetChanges();
  }
}

export async function openWorkspace(
  runtime: Runtime,
  given: Settings,
  task: Pick<Task, 'start' | 'merge' | 'isForeign'>,
): Promise<Workspace> {
  const { worktree, journal, folder } = runtime;
  const settings = task.isForeign ? forForeignCode(given) : given;
  const isProtected = protectedPaths(settings);
  const merging = await startMerge(worktree.store, task, isProtected);
  await worktree.borrow(merging?.readableTree ?? task.start);
  const files = new Files(worktree, isProtected);
  const directory = files.resolve(settings.working_directory);
  if (files.kindOf(directory) !== 'folder') {
    throw new UserError(`working_directory: there is no folder "${directory}" in the repository. Fix the setting.`);
  }
  const project = detectProject(worktree.root, directory);
  const checks = checksFor(settings.verify, project);
  const commands = { checks, commands: [...project.commands, ...settings.allowed_commands] };

  const rulesWith = (hiddenGlobs: string[]): Permissions =>
    new Permissions(policyFor(commands, { ...settings, working_directory: directory }, matchingGlobs(hiddenGlobs)));
  if (needsPinnedCopy(settings)) {
    const rules = rulesWith(settings.hidden_paths);
    await writePinnedCopy(runtime, settings, (file) => rules.mayRead(file));
  }
  const shown = { ...settings, visible_paths: [...settings.visible_paths, folder.pinned] };
  const containment = await contain(runtime, shown, task.start);
  const closers = [() => containment.close()];
  const { launcher, gitEnv, explain } = containment;
  const permissions = rulesWith(containment.hiddenGlobs);
  const hidesMore = settings.hidden_paths.some((file) => !/^~?\//.test(file));
  const hidden = hiddenFinder(worktree, permissions.policy.isHidden, hidesMore);
  const shell = new Shell(launcher, worktree, {
    directory,
    checks,
    testCommands: project.checks,
    gitEnv,
    hidden,
    explain,
  });
  const limits = { timeoutMs: settings.verify_timeout_minutes * 60_000, signal: runtime.cancelled };
  const checker = new Checker(checks, shell, worktree, journal, limits);
  shell.onCheck = checker.remember.bind(checker);

  const facts = [
    directory !== '.' && `Commands run in ${directory}. File paths start at the root of the repository.`,
    `Checks: ${checks.map((check) => `\`${check}\``).join(', ') || 'none are set up'}.`,
    `Allowed commands: ${describeCommands({ checks, commands: [...commands.commands, ...commandsAllowedBy(settings)] })}.`,
    containment.fact,
    `Protected from change: ${['CI workflows', 'CODEOWNERS', ...settings.protected_paths].join(', ')}.`,
    ...(merging?.facts ?? []),
  ];
  return {
    directory,
    launcher,
    files,
    finder: new Finder(worktree),
    shell,
    checker,
    checks,
    limits,
    permissions,
    merging,
    facts: facts.flatMap((fact) => fact || []),
    async prepare() {
      await runSetup(runtime, shell, settings.setup, limits);
      if (merging) await worktree.moveBaseline(merging.readableTree, merging.tree);
      if (!permissions.restrictsReading && !hidesMore) return;
      shell.concealment = await UnreadablePaths.of(
        worktree,
        folder.gitView,
        (file) => permissions.mayRead(file),
        launcher.sandboxed,
        permissions.restrictsReading,
      );
    },
    async separateLauncher() {
      const apart = { ...shown, services: [], allowed_domains: [], pass_env: [] };
      const other = await contain({ ...runtime, folder: RunFolder.createIn(folder.scratch) }, apart, task.start);
      closers.push(() => other.close());
      return other.launcher;
    },
    onClose: (close) => void closers.push(close),
    async close() {
      for (const close of closers.toReversed()) await close();
    },
  };
}
