import type { Approval, Todo } from '../journal/events.js';

/** Where the work belongs. It always comes from the event, never from the model or a proposal. */
export type Destination =
  /** A branch of the agent's. `pull` is its open pull request, if it had one when the run began. */
  | { kind: 'agent'; branch: string; base: string; pull?: number; issue?: number; task?: string }
  | { kind: 'person'; branch: string; base: string; pull: number }
  | { kind: 'fork'; pull: number };

/** A job in plain terms, whichever event or command line it came from. */
export interface Task {
  /** The key of the request. */
  request: string;
  intent: 'change' | 'continue' | 'plan' | 'merge';
  /** For the pull request, if the model gives no title. */
  title: string;
  instruction: string;
  /** The commit to work on. */
  start: string;
  /** A commit to merge into it first. */
  merge?: string;
  /** The code comes from a fork. */
  isForeign?: boolean;
  /** Review threads that must each get an answer, by their first comment. */
  threads?: number[];
  todos?: Todo[];
  approval?: Approval;
  /** If this command passes there is nothing to do. */
  unless?: string;
}

export type Assignment =
  | { kind: 'work'; task: Task; destination: Destination }
  /** Settled without the model. `say` is for the thread, and `why` for the log. */
  | { kind: 'decline'; result: 'skipped' | 'refused' | 'answered'; why: string; say?: string };
