import type { Approval, OpenThread, Todo } from '../journal/events.js';
import type { Raised, StoredTest } from '../proposal/review.js';
import type { Settings } from '../settings/schema.js';

/** Each has a file in kinds/. */
export type KindName = 'fix' | 'plan' | 'merge' | 'review' | 'reproduce' | 'setup' | 'hunt';

export interface EarlierFinding extends Raised {
  /** Nobody has resolved it, and no later review saw its proof pass. */
  isOpen: boolean;
  /** Of the issue that a hunt filed. */
  title?: string;
}

export interface StartingTest extends StoredTest {
  /** If it is the proof of a finding. */
  finding?: { thread?: number };
}

/** What to do, whichever event or command line it came from. */
export interface Task {
  /** The key of the request. */
  request: string;
  kind: KindName;
  /** For the pull request, if the model gives no title. */
  title: string;
  instruction: string;
  /** The commit to work on. */
  start: string;
  /** The commit to merge into it: in a merge, and where the work must see the base's tip too. */
  merge?: string;
  /** In a review, and on the agent's own pull request: where the branch left its base. All since then is judged. */
  mergeBase?: string;
  review?: {
    /** The last commit that was reviewed whole. */
    since?: string;
    /** Where that commit left the base. */
    sinceBase?: string;
    /** In a hunt, those that have been filed. */
    earlier: EarlierFinding[];
    /** The request says what to look at, so the rest does not count as reviewed. */
    isFocused?: boolean;
  };
  startingTests?: StartingTest[];
  /** A failed CI run is to be fixed. */
  isRepair?: boolean;
  /** In the repair of a branch: the commit whose run failed, and the last whose run passed. */
  redBranch?: { failed: string; lastGreen?: string };
  isFromFork?: boolean;
  /** The work has a pull request of the agent's own, or will open one. */
  ownsPull?: boolean;
  threads?: OpenThread[];
  todos?: Todo[];
  /** `start` holds unfinished work of the agent's. */
  hasEarlierWork?: boolean;
  approval?: Approval;
  /** If this command passes there is nothing to do. */
  unless?: string;
  /** If this one passes on that commit, the task's open pull request is needless. */
  needlessIf?: { command: string; commit: string };
  /** Earlier runs on this pull request were to repeat these. */
  flakyCommands?: string[];
}

export interface Branch {
  branch: string;
  commit: string;
}

/** A task, and the settings that it is done under. */
export interface Job {
  /** What this run may spend of `max_daily_cost_usd`. */
  dailyLeftUsd?: number;
  /** Called once there is known to be work, before the first request. What it throws ends the run. */
  afterUnless?: () => Promise<void>;
  task: Task;
  settings: Settings;
  /** The commit of the default branch that settings, CI files, plugins and local MCP servers come from. */
  pinnedCommit: string;
  /** The branch that work is aimed at unless a pull request says otherwise, and its tip. */
  baseBranch?: string;
  baseCommit: string;
  /** The base of this very work, which commands find as `origin/BRANCH`. */
  target?: Branch;
  /** The store has an origin, from which older commits can be had. */
  canFetch?: boolean;
  /** `NAME=value` lines that only `setup` sees. */
  setupEnv: readonly string[];
  /**
   * The model's commands get the trial's network, and may run any program. Whatever it sees could then be sent away, so
   * no sandbox of the job gets a registry's login or token, and no MCP server is started.
   */
  modelHasNetwork?: boolean;
}
