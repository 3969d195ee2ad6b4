// The user's own repository. Nothing here changes its files.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Job, Task } from '../engine/task.js';
import { gitIn, hasCheckout, inspectCheckout } from '../git/checkout.js';
import { GitError, type Environment, type Git } from '../git/git.js';
import { Store } from '../git/store.js';
import type { GuidanceFile } from '../project/guidance/sources.js';
import { loadSettings, type RawInputs } from '../settings/load.js';
import { GUIDANCE_FILES, SETTINGS_FILE, type Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { asUser, completeCommit, type Clone } from './partial-clone.js';
import type { Terminal } from './terminal.js';

export interface LocalProject extends Clone {
  /** As they are on disk, so that an edit can be tried before it is committed. */
  settings: Settings;
  rootGuidance: GuidanceFile[];
  /** The branch whose pull requests CI is read for. */
  baseBranch?: string;
}

export function rootOf(directory: string): string {
  if (hasCheckout(directory)) return directory;
  if (path.dirname(directory) === directory)
    throw new UserError('This is not a git repository. Run patchbay inside one.');
  return rootOf(path.dirname(directory));
}

function readIfPresent(root: string, file: string): string | undefined {
  const absolute = path.join(root, file);
  return fs.existsSync(absolute) ? new TextDecoder().decode(fs.readFileSync(absolute)) : undefined;
}

/** A link is followed only to a file of the repository. */
function guidanceIn(root: string, file: string): GuidanceFile | undefined {
  const absolute = path.join(root, file);
  if (!fs.existsSync(absolute) || !fs.statSync(absolute).isFile()) return undefined;
  const real = path.relative(fs.realpathSync(root), fs.realpathSync(absolute)).replaceAll(path.sep, '/');
  return /^\.(\.|git)\//.test(real) ? undefined : { path: real, text: fs.readFileSync(absolute, 'utf8') };
}

/** The default branch as the clone knows it, or else the branch that is checked out. */
export async function defaultBranch(git: Git): Promise<string | undefined> {
  const target = (ref: string): Promise<string> => git.text(['symbolic-ref', '--quiet', ref]).catch(() => '');
  const ref = (await target('refs/remotes/origin/HEAD')) || (await target('HEAD'));
  return ref.replace(/^refs\/(remotes\/origin|heads)\//, '') || undefined;
}

export async function openProject({ cwd, env }: Terminal, inputs: RawInputs, task?: string): Promise<LocalProject> {
  const root = rootOf(cwd);
  const checkout = await inspectCheckout(root, env).catch((error: unknown) => {
    throw error instanceof GitError && /'HEAD'/.test(error.output)
      ? new UserError('This repository has no commit yet. Make one first.')
      : error;
  });
  const git = gitIn(checkout.root, env);
  const settings = loadSettings(readIfPresent(root, SETTINGS_FILE), inputs, task);
  return {
    checkout,
    git,
    userGit: checkout.partial ? asUser(env) : {},
    settings,
    baseBranch: settings.base_branch ?? (await defaultBranch(git)),
    rootGuidance: GUIDANCE_FILES.flatMap((file) => guidanceIn(root, file) ?? []),
  };
}

/** For reading the last commit, with no copy of the files. */
export async function withStore<Result>(
  project: LocalProject,
  env: Environment,
  use: (store: Store) => Promise<Result>,
): Promise<Result> {
  const { checkout } = project;
  await completeCommit(project, checkout.head);
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-store-'));
  try {
    return await use(new Store(path.join(folder, 'git'), env, checkout));
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** A fix of `start`, which is also where the plugins come from. With no instruction, it serves to open a workspace. */
export function localJob(
  { settings, baseBranch }: Pick<LocalProject, 'settings' | 'baseBranch'>,
  task: Partial<Task> & Pick<Task, 'start'>,
): Job {
  const whole: Task = { kind: 'fix', request: 'local', title: '', instruction: '', ...task };
  return {
    task: whole,
    settings,
    pinnedCommit: task.start,
    baseBranch,
    baseCommit: task.start,
    setupEnv: [],
  };
}
