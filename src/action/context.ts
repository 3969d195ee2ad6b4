import type { Environment } from '../git/git.js';
import type { Repository } from '../github/client.js';
import type { Listener } from '../journal/journal.js';
import type { RawInputs } from '../settings/load.js';
import type { Outputs } from '../settings/schema.js';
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

export interface Outcome {
  outputs: Outputs & {
    result: 'skipped' | 'refused' | 'answered' | 'opened' | 'updated' | 'pushed' | 'proposed' | 'failed';
  };
  /** A line or a few for the job log. */
  message: string;
  /** Markdown for the comment and the job summary. */
  report?: string;
}

export function hasFailed({ outputs }: Outcome): boolean {
  return outputs.result === 'failed' || outputs.stop_reason === 'error';
}
