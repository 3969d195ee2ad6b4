// The workspace made ready for one task: laid out at the right commit, with its checks, commands and rules.
import type { Environment } from '../git/git.js';
import type { Journal } from '../journal/journal.js';
import { passedVariables, scrubbedEnvironment } from '../sandbox/environment.js';
import { Launcher, UNCONFINED, type Limits } from '../sandbox/launcher.js';
import { checksFor, detectProject } from '../settings/detect.js';
import { protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import type { Task } from '../task/task.js';
import { Problem } from '../text/problem.js';
import { Permissions } from '../tools/permissions.js';
import { describeCommands, policyFor } from '../tools/policy.js';
import { Checker } from '../verify/checker.js';
import { Files } from '../workspace/files.js';
import { Finder } from '../workspace/finder.js';
import { objectFoldersOf, writeGitView } from '../workspace/git-view.js';
import { Shell } from '../workspace/shell.js';
import type { Worktree } from '../workspace/worktree.js';
import type { RunFolder } from './folder.js';

/** What a run has from the machine and the front end that started it. */
export interface Site {
  worktree: Worktree;
  folder: RunFolder;
  journal: Journal;
  env: Environment;
  /** Aborts with a `Stopped` when someone cancels the run. */
  cancelled: AbortSignal;
}

export interface Workbench {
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
}

export async function openWorkbench(site: Site, settings: Settings, task: Pick<Task, 'start'>): Promise<Workbench> {
  const { worktree, folder, journal, env } = site;
  const variables = { ...scrubbedEnvironment(env), ...passedVariables(settings.pass_env, env, journal.redactor) };
  await worktree.borrow(task.start);
  const files = new Files(worktree, protectedPaths(settings));
  const directory = files.resolve(settings.working_directory);
  if (files.kindOf(directory) !== 'folder') {
    throw new Problem(`working_directory: there is no folder "${directory}" in the repository. Mend the setting.`);
  }
  const project = detectProject(worktree.root, directory);
  const checks = checksFor(settings.verify, project);
  const commands = { checks, commands: [...project.commands, ...settings.allowed_commands] };

  writeGitView(worktree, folder.gitView, task.start, objectFoldersOf(worktree));
  const launcher = new Launcher(UNCONFINED, variables, folder.scratch);
  const gitEnv = { GIT_DIR: folder.gitView, GIT_WORK_TREE: worktree.root };
  const shell = new Shell(launcher, worktree, { directory, checks, testCommands: project.checks, gitEnv });
  const limits = { timeoutMs: settings.verify_timeout_minutes * 60_000, signal: site.cancelled };
  const checker = new Checker(checks, shell, worktree, journal, limits);
  shell.onCheck = checker.remember.bind(checker);

  const facts = [
    ...(directory === '.' ? [] : [`Commands run in ${directory}. File paths start at the root of the repository.`]),
    `Checks: ${checks.map((check) => `\`${check}\``).join(', ') || 'none are set up'}.`,
    `Allowed commands: ${describeCommands(commands)}.`,
    `Protected from change: ${['CI workflows', 'CODEOWNERS', ...settings.protected_paths].join(', ')}.`,
  ];
  const permissions = new Permissions(policyFor(commands));
  return { launcher, files, finder: new Finder(worktree), shell, checker, permissions, checks, limits, facts };
}
