// The user's own repository. Nothing here changes its files.
import fs from 'node:fs';
import path from 'node:path';
import type { Job, Task } from '../engine/task.js';
import { gitIn, hasCheckout, inspectCheckout, type Checkout } from '../git/checkout.js';
import { GitError, type Git } from '../git/git.js';
import { loadSettings, type RawInputs } from '../settings/load.js';
import { GUIDANCE_FILES, SETTINGS_FILE, type Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import type { Terminal } from './terminal.js';

export interface LocalProject {
  checkout: Checkout;
  git: Git;
  /** As they are on disk, so that an edit can be tried before it is committed. */
  settings: Settings;
  guidance?: string;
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

export async function openProject({ cwd, env }: Terminal, inputs: RawInputs, task?: string): Promise<LocalProject> {
  const root = rootOf(cwd);
  const checkout = await inspectCheckout(root, env).catch((error: unknown) => {
    throw error instanceof GitError && /'HEAD'/.test(error.output)
      ? new UserError('This repository has no commit yet. Make one first.')
      : error;
  });
  return {
    checkout,
    git: gitIn(checkout.root, env),
    settings: loadSettings(readIfPresent(root, SETTINGS_FILE), inputs, task),
    guidance: GUIDANCE_FILES.map((file) => readIfPresent(root, file)).find((text) => text !== undefined),
  };
}

/** A fix of `start`, which is also where the plugins come from. With no instruction, it serves to open a workspace. */
export function localJob(settings: Settings, task: Partial<Task> & Pick<Task, 'start'>): Job {
  const whole: Task = { kind: 'fix', request: 'local', title: '', instruction: '', ...task };
  const isAgentsWork = (): Promise<boolean> => Promise.resolve(false);
  return { task: whole, settings, pinnedCommit: task.start, baseCommit: task.start, isAgentsWork, setupEnv: [] };
}
