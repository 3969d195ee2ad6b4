import type { Approval, OpenThread, Todo } from '../journal/events.js';

/** Each has a file in kinds/. */
export type KindName = 'fix' | 'plan' | 'merge';

/** A job in plain terms, whichever event or command line it came from. */
export interface Task {
  /** The key of the request. */
  request: string;
  kind: KindName;
  /** For the pull request, if the model gives no title. */
  title: string;
  instruction: string;
  /** The commit to work on. */
  start: string;
  /** For a merge, the commit to merge into it. */
  merge?: string;
  /** The code comes from a fork. */
  isForeign?: boolean;
  threads?: OpenThread[];
  todos?: Todo[];
  /** `start` holds unfinished work of the agent's. */
  hasEarlierWork?: boolean;
  approval?: Approval;
  /** If this command passes there is nothing to do. */
  unless?: string;
}
