// Why the work went where it did.
import { shortSha } from '../text/format.js';
import { code, codeList } from '../text/markdown.js';
import { issueLine } from './pull-summaries.js';

export const FORK_NOT_PUSHED = 'Patchbay does not push to forks, or bring their code into this repository.';
export const MERGE_STOPPED_EARLY = 'The merge was not pushed, because the run stopped early.';

export function mergeHasConflicts(paths: string[]): string {
  return `The merge was not pushed, because conflict markers remain in ${codeList(paths)}.`;
}

export function mergeByHand(commit: string): string {
  return `To merge by hand, run ${code(`git merge ${shortSha(commit)}`)}.`;
}

export function closedDuringRun(pull: number): string {
  return `#${pull} was closed during the run, so nothing was pushed.`;
}

export function alreadyRejected(pull: number): string {
  return `The same change was turned down in #${pull}, so it is not proposed again.`;
}

export function alreadyOnBranch(branch: string): string {
  return `${code(branch)} holds this change already, so nothing was pushed.`;
}

export function uncheckedTogether(head: string): string {
  return `⚠️ The branch also holds another run's work, and this run's checks did not see the two together in ${shortSha(head)}.`;
}

export const REPAIR_NEEDS_MERGE =
  'The repair changes what only the merge with the base has, and Patchbay merges into your branch only when asked.';

export const checkedOnMerge = (base: string): string =>
  `The checks ran on the merge with the base at ${shortSha(base)}, as CI does. The commit holds only the repair.`;

export const BASE_WAS_REWRITTEN =
  "The change's base commit is not on the branch, as happens after a force-push. Ask again, or apply the patch yourself.";
export const FILE_WAS_MOVED =
  'A file that the change edits has since been moved. Ask again, or apply the patch yourself.';

/** The first line of a new pull request. */
export function purposeLine({ issue, task }: { issue?: number; task?: string }, closes = true): string | undefined {
  return issue ? issueLine(issue, closes) : task && `From the task ${code(task)}.`;
}

const SIDE_BRANCH_REASONS = {
  'base-branch': 'Patchbay never pushes to a base branch',
  'not-ready': 'the work is unfinished, or the checks do not show that it is ready',
  draft: 'a draft was asked for',
  conflict: 'it moved during the run, and the change conflicts with what was pushed',
};
/** Why work for a pull request is not pushed to that pull request's branch. */
export type SideBranchReason = keyof typeof SIDE_BRANCH_REASONS;

export function branchLeftAlone(branch: string, reason: SideBranchReason): string {
  return `${code(branch)} was left as it is, because ${SIDE_BRANCH_REASONS[reason]}.`;
}

export function sideBranchPurpose(pull: number, reason: SideBranchReason): string {
  return `For #${pull}. It is not on that branch because ${SIDE_BRANCH_REASONS[reason]}.`;
}

export const NO_PULL_TO_UPDATE =
  'The title and the description were not changed, because Patchbay has no open pull request of its own here.';

export const whyNeedless = (unless: string, base: string): string =>
  `Closed, because it is no longer needed: ${code(unless)} passes on ${code(base)}. The task runs again when that fails.`;

export const closedAsNeedless = (pull: number, unless: string, base: string): string =>
  `Closed #${pull}, because ${code(unless)} passes on ${code(base)}. No model was called.`;

export const needlessButKept = (pull: number, unless: string, base: string): string =>
  `${code(unless)} passes on ${code(base)}. #${pull} is left as it is, because someone has closed it or pushed to it.`;
