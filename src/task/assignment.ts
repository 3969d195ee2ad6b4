import type { Task } from '../engine/task.js';
import type { GitHub } from '../github/client.js';
import type { Report, RunRecord } from '../github/markers.js';
import type { Reviews } from '../github/review-threads.js';
import type { RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import type { CiVerdict } from './ci-verdict.js';
import type { AgentCommand } from './command.js';
import type { OwnJob } from './own-jobs.js';
import type { Request } from './request.js';

/** The default branch, at the one commit from which this run takes its settings. */
export interface Pinned {
  branch: string;
  commit: string;
}

export interface RequestContext {
  github: GitHub;
  settings: Settings;
  pinned: Pinned;
  request: Request;
  /** The harness's earlier reports on the issue or pull request. */
  reports: Report[];
  /** The action's inputs. A workflow may run one task side by side, in many directories or on many bases. */
  inputs?: RawInputs;
  ownJob?: OwnJob;
  /** With `mode: publish`, the first job has left one. */
  hasProposal?: boolean;
  /** For an event of CI's on the agent's own pull request, which has been read already. */
  ci?: CiVerdict;
  /** The branch that `--base` names. Like a pull request's, its code never gets the network. */
  askedBase?: Pinned;
}

/** Where the work belongs. It always comes from the event, never from the model or a proposal. */
export type Destination =
  /** A branch of the agent's. `pull` is its open pull request, if it had one when the run began. `repairs` links the run that found `base` red. */
  | {
      kind: 'agent';
      branch: string;
      base: string;
      pull?: number;
      issue?: number;
      task?: string;
      repairs?: { url?: string; workflow?: string };
    }
  | { kind: 'person'; branch: string; base: string; pull: number; task?: string }
  | { kind: 'fork'; pull: number; base?: string };

export interface Work {
  kind: 'work';
  task: Task;
  destination: Destination;
  command?: AgentCommand;
  /** The unresolved threads, on a pull request. */
  reviews?: Reviews;
  /** The comment that asks, if the request is only what was written in review threads. */
  threadComment?: number;
  /** CI has tested the merge with the base, so the work begins with that. */
  testsMerge?: boolean;
  /** What the run's comment must remember. */
  record?: Partial<RunRecord>;
}

/** A request that ends without the model. `message` is for the job log, and `comment` for the issue. */
export interface Declined {
  kind: 'decline';
  result: 'skipped' | 'refused' | 'answered';
  message: string;
  comment?: string;
  record?: Partial<RunRecord>;
}

export type Assignment = Work | Declined;

export function decline(result: Declined['result'], message: string, comment?: string): Declined {
  return { kind: 'decline', result, message, comment };
}

/** The job log and the issue get the same words. */
export function declineWithComment(result: Declined['result'], text: string): Declined {
  return decline(result, text, text);
}
