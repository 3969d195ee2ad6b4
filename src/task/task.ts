import type { Task } from '../engine/task.js';
import type { RunRecord } from '../github/markers.js';
import type { Reviews } from '../github/review-threads.js';
import type { Command } from './command.js';

/** Where the work belongs. It always comes from the event, never from the model or a proposal. */
export type Destination =
  /** A branch of the agent's. `pull` is its open pull request, if it had one when the run began. */
  | { kind: 'agent'; branch: string; base: string; pull?: number; issue?: number; task?: string }
  | { kind: 'person'; branch: string; base: string; pull: number }
  | { kind: 'fork'; pull: number };

export interface Work {
  kind: 'work';
  task: Task;
  destination: Destination;
  command?: Command;
  /** The unresolved threads, on a pull request. */
  reviews?: Reviews;
  /** What the run's comment must remember. */
  record?: Partial<RunRecord>;
}

/** ToolResult without the model. `why` is for the log, and `say` for the thread. */
export interface Declined {
  kind: 'decline';
  result: 'skipped' | 'refused' | 'answered';
  why: string;
  say?: string;
  record?: Partial<RunRecord>;
}

export type Assignment = Work | Declined;

export function decline(result: Declined['result'], why: string, say?: string): Declined {
  return { kind: 'decline', result, why, say };
}
