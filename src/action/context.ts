import type { Environment } from '../git/git.js';
import type { Repository } from '../github/client.js';
import type { Listener } from '../journal/journal.js';
import type { RawInputs } from '../settings/load.js';
import type { Event } from '../task/request.js';

/** The job that the action is a step of, as plain data. */
export interface ActionContext {
  env: Environment;
  inputs: RawInputs;
  event: Event;
  repository: Repository;
  workspace: string;
  runUrl: string;
  /** Where the built action is. */
  distDir: string;
  cancelled: AbortSignal;
  log: Listener;
}

/** A job that only proposes writes nothing to GitHub, whatever its token could do. */
export function mayWrite({ inputs }: ActionContext): boolean {
  return inputs.mode?.trim() !== 'propose';
}

export function githubToken({ inputs }: ActionContext): string {
  return inputs.github_token?.trim() ?? '';
}
