// Answers to requests that start no work, and titles for those that do.
import { code, codeList } from '../text/markdown.js';

export const NO_REQUEST_IN_EVENT = 'This event asks nothing of Patchbay.';
export const NOTHING_ASKED = 'This asks nothing of Patchbay.';
export const ALREADY_HANDLED = 'This request has been dealt with already.';
export const NOTHING_TO_REPAIR =
  "There is nothing to repair: the run has passed since, or only Patchbay's own job failed.";
export const STOPPED_WORK_STAYS = 'A person stopped this work, so no repair takes it up.';
export const REPAIR_TAKEN = 'Another repair has been given these failures.';
export const BRANCH_IS_GREEN = 'The branch has moved on, and its checks pass.';
export const repairIsOpen = (pull: number): string => `#${pull} is open to repair this branch.`;
export const NOTHING_TO_CLOSE = 'There is nothing to do, and the task has no open pull request to close.';
export const HUNT_STARTS_AFRESH = 'A hunt has nothing to carry on with. Run its task again.';
export const HELP_SHOWN = 'Showed the commands.';
export const TASK_RUNS_ELSEWHERE = "The comment's own event runs this task.";
export const MERGE_NEEDS_PULL = 'There is nothing to merge here. Use this command on a pull request.';
export const REVIEW_NEEDS_PULL = 'There is nothing to review here. Use this command on a pull request.';
export const REPRODUCE_NEEDS_ISSUE = 'Use this command on an issue. To have a pull request tested, ask for a review.';
export const REVIEW_NOT_DUE = 'This commit has been reviewed already, or a newer one has been pushed.';
export const ALREADY_MERGED = 'This branch already has every commit of its base.';
export const PULL_IS_CLOSED = 'This pull request is closed, so there is no branch to work on.';
export const REOPEN_PULL = `${PULL_IS_CLOSED} Reopen it, or ask in an issue.`;
export const UNKNOWN_APPROVAL =
  'No call with that ID is waiting here. Each approval works once, on the issue or pull request where it was asked for.';
export const APPROVAL_TAKEN = 'Another run took this approval first, and only that run may make the call.';
export const APPROVED_EARLIER =
  'An earlier comment approves the same call, and only its run may make it. If that run never started, delete that comment and approve again.';
export const CLAIM_UNCONFIRMED =
  "The approved call was not made: GitHub does not list this run's comment, so another run could make it too. Approve it again.";

export const STOP_NEEDS_COMMENT =
  'Nothing was stopped: a running job sees this only as an ordinary comment, not in a review.';

/** By the time that this is posted, the job has often stopped already. */
export function stopSeen(triggerPhrase: string): string {
  return `Any job that was running here stops, and keeps its work. ${code(`${triggerPhrase} continue`)} carries on.`;
}

export function stoppedBy(login: string): string {
  return `${login} asked it to stop.`;
}

export function notPermitted(login: string): string {
  return `${login} may not ask for a run: that takes write permission, or a place in allowed_bots.`;
}

export function labellerNotPermitted(login: string | undefined): string {
  return `The label was added by ${login ?? 'a deleted account'}, who may not ask for a run.`;
}

export function repairLimitReached(limit: number, triggerPhrase: string): { message: string; comment: string } {
  const message = `CI still fails after ${limit} repairs in a row, so Patchbay has stopped trying.`;
  return { message, comment: `**${message}** Push a commit, or comment ${code(`${triggerPhrase} fix`)} with a hint.` };
}

export function nothingToDo(passingCommand: string): string {
  return `There is nothing to do: ${code(passingCommand)} passes. No model was called.`;
}

export function taskList(names: string[]): string {
  return `Tasks: ${names.join(', ') || 'none'}.`;
}

/** For the commit and the pull request, if the model gives no title. */
export const DEFAULT_TITLES = {
  repair: 'Repair the failing CI run',
  repairBranch: (branch: string): string => `Repair CI on ${branch}`,
  setup: 'Tell Patchbay how to install and test this project',
  review: 'Address review comments',
  update: (branch: string): string => `Update ${branch}`,
  merge: (base: string, branch: string): string => `Merge ${base} into ${branch}`,
  task: (name: string): string => `Run the task ${name}`,
};

export function noSuchTask(name: string, names: readonly string[]): string {
  const tasks = names.map((each) => `\`${each}\``).join(', ');
  return `There is no task named \`${name}\`. The tasks are: ${tasks}. For anything else, ask in a sentence.`;
}

export function unknownBranch(name: string): string {
  return name
    ? `There is no branch named ${code(name)}, so nothing was started. Ask again with another \`--base\`.`
    : '`--base` needs the name of a branch, as in `--base release/2.x`.';
}

export function unknownModel(name: string, known: readonly string[]): string {
  const why = name
    ? `The price of ${code(name)} is not known, so the cap could not be held, and nothing was started.`
    : '`--model` needs a name.';
  return `${why} Known: ${codeList(known, 20)}, and other vendors' models. For any other, set \`model\` and \`model_price\` in the settings.`;
}

export const baseOfPullStays = (base: string, asked: string): string =>
  `This pull request is aimed at ${code(base)}, and \`--base\` does not move it. To work on ${code(asked)}, ask on an issue.`;

export const SETUP_HAS_NO_BASE = '`setup` always works on the default branch. Ask again without `--base`.';
