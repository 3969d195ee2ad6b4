// Nobody watches a task's pull request, so its next run is what notices that it can no longer be merged.
import type { Task } from '../engine/task.js';
import { DEFAULT_TITLES } from '../report/requests.js';
import type { Work } from '../task/assignment.js';
import { UserError } from '../text/errors.js';
import type { Repo } from './connections.js';

/** The tip of the base, if this is a task with an open pull request. Such a run may merge it unasked. */
export async function baseTipOfTask({ remote }: Repo, { destination }: Work): Promise<string | undefined> {
  const isTasksPull = destination.kind !== 'fork' && destination.task && destination.pull;
  return isTasksPull ? remote.tipOf(destination.base) : undefined;
}

/** The merge to do in place of the task, if there is a conflict. Git decides: GitHub's `mergeable` may be stale. */
export async function mergeForConflict(repo: Repo, work: Work): Promise<Task | undefined> {
  const { task, destination } = work;
  const tip = await baseTipOfTask(repo, work);
  if (!tip || destination.kind === 'fork') return undefined;
  const common = await repo.remote.mergeBase(task.start, tip);
  if (!common)
    throw new UserError(`${destination.branch} and its base have no history in common. Close its pull request.`);
  if (common === tip || (await repo.store.merge(task.start, tip)).conflicts.length === 0) return undefined;
  return {
    ...task,
    kind: 'merge',
    merge: tip,
    // It may well pass on the branch, which still cannot be merged.
    unless: undefined,
    title: DEFAULT_TITLES.merge(destination.base, destination.branch),
    instruction: `This pull request conflicts with its base. Resolve the conflicts. It was made for this task:\n${task.instruction}`,
  };
}
