// Where the work goes. Nothing here reads or writes anything.
import type { Pull } from '../github/pulls.js';
import { keepsSeparator } from '../proposal/conflict-markers.js';
import type { Inspected } from '../proposal/inspect.js';
import * as text from '../report/routing.js';
import { isReady } from '../report/verdict-text.js';
import type { Settings } from '../settings/schema.js';
import type { Destination } from '../task/assignment.js';

/** What the route depends on, of a change. */
export interface RouteFacts {
  /** The commit that the run started from. */
  base: string;
  hasFiles: boolean;
  isMerge: boolean;
  /** The files of a merge that still hold conflict markers. */
  conflicted: string[];
  isFinished: boolean;
  wasChecked: boolean;
  isReady: boolean;
  isDraftAsked?: boolean;
  closesIssue?: boolean;
}

export interface BranchRules {
  prefix: string;
  /** Never pushed to. */
  baseBranches: string[];
}

/** A branch of the agent's, with a pull request that is opened if it has none. */
export interface AgentBranchRoute {
  kind: 'agent-branch';
  /** A number is added if this name holds someone else's work. */
  name: string;
  base: string;
  purpose?: string;
  /** It is aimed at a branch that could not take it. */
  isBeside?: boolean;
  isDraft: boolean;
  /** A task or a branch's repair repeats without anyone asking, so a change that was turned down is not proposed again. */
  skipIfRejected: boolean;
  explanation?: string;
}

/** The branch of an open pull request. Only the agent's own has its description and draft state updated. */
export interface PullBranchRoute {
  kind: 'pull-branch';
  pull: Pull;
  branch: string;
  isOwn: boolean;
  isDraft: boolean;
  onConflict: AgentBranchRoute;
}

export type Route =
  | { kind: 'nothing'; explanation?: string }
  | { kind: 'patch'; explanation: string }
  /** No commit, but the checks of this run decide the state of the agent's pull request. */
  | { kind: 'pull-status'; pull: Pull; isDraft: boolean }
  | PullBranchRoute
  | AgentBranchRoute;

export function branchRules({ settings, defaultBranch }: { settings: Settings; defaultBranch: string }): BranchRules {
  return { prefix: settings.branch_prefix, baseBranches: [defaultBranch, settings.base_branch ?? defaultBranch] };
}

/** For work that must not go onto the pull request's own branch. */
export function sideBranchName({ prefix }: BranchRules, pull: number): string {
  return `${prefix}pr-${pull}`;
}

export function changeFacts({ files, proposal, unresolved }: Inspected): RouteFacts {
  const isMerge = Boolean(proposal.merge);
  const halfResolved = isMerge ? files.filter(({ oldText, newText }) => keepsSeparator(oldText, newText)) : [];
  return {
    base: proposal.base,
    hasFiles: files.length > 0,
    isMerge,
    conflicted: isMerge ? [...new Set([...unresolved, ...halfResolved.map(({ path }) => path)])] : [],
    isFinished: proposal.stop.reason === 'finished',
    wasChecked: proposal.evidence.checks.length > 0,
    isReady: isReady(proposal),
    closesIssue: proposal.pullUpdate?.closes_issue,
  };
}

export function isEmpty({ hasFiles, isMerge }: RouteFacts): boolean {
  return !hasFiles && !isMerge;
}

/** A merge commit tells git that every conflict is resolved, so it cannot stand for work that was never begun. */
function whyMergeIsRefused({ isMerge, conflicted, hasFiles, isFinished }: RouteFacts): string | undefined {
  if (!isMerge) return undefined;
  if (conflicted.length > 0) return text.mergeHasConflicts(conflicted);
  return hasFiles || isFinished ? undefined : text.MERGE_STOPPED_EARLY;
}

/** The number of the pull request that `chooseRoute` must be given, if its state matters. */
export function pullToRead(destination: Destination, change: RouteFacts): number | undefined {
  if (destination.kind === 'fork' || whyMergeIsRefused(change)) return undefined;
  return !isEmpty(change) || (destination.kind === 'agent' && change.wasChecked) ? destination.pull : undefined;
}

/** `pull` is the destination's pull request as it is now, which may differ from when the run began. */
export function chooseRoute(
  destination: Destination,
  change: RouteFacts,
  pull: Pull | undefined,
  rules: BranchRules,
): Route {
  const isDraft = !change.isReady || Boolean(change.isDraftAsked);
  const refusal = whyMergeIsRefused(change);
  if (refusal) return { kind: change.hasFiles ? 'patch' : 'nothing', explanation: refusal };
  if (isEmpty(change)) {
    const checkedHead = change.wasChecked && pull?.state === 'open' && pull.head.sha === change.base;
    return destination.kind === 'agent' && checkedHead ? { kind: 'pull-status', pull, isDraft } : { kind: 'nothing' };
  }
  if (destination.kind === 'fork') return { kind: 'patch', explanation: text.FORK_NOT_PUSHED };

  const { branch, base } = destination;
  if (!pull) {
    const source = destination.kind === 'agent' ? destination : { task: undefined, repairs: undefined };
    const purpose = text.purposeLine(source, change.closesIssue);
    return {
      kind: 'agent-branch',
      name: branch,
      base,
      purpose,
      isDraft,
      skipIfRejected: Boolean(source.task ?? source.repairs),
    };
  }
  if (pull.state !== 'open') return { kind: 'patch', explanation: text.closedDuringRun(pull.number) };

  const sideBranch = (reason: text.SideBranchReason): AgentBranchRoute => ({
    kind: 'agent-branch',
    name: sideBranchName(rules, pull.number),
    base: branch,
    purpose: text.sideBranchPurpose(pull.number, reason),
    isDraft: true,
    isBeside: true,
    skipIfRejected: false,
    explanation: text.branchLeftAlone(branch, reason),
  });
  const isOwn = destination.kind === 'agent';
  if (rules.baseBranches.includes(branch)) return sideBranch('base-branch');
  if (!isOwn && isDraft) return sideBranch(change.isReady ? 'draft' : 'not-ready');
  return { kind: 'pull-branch', pull, branch, isOwn, isDraft, onConflict: sideBranch('conflict') };
}
