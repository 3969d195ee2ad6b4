// CI tests a pull request's merge with its base, so a repair begins with that. And nobody watches a task's pull request,
// so its next run is what notices that the base has moved.
import type { Task } from '../engine/task.js';
import type { GitHub } from '../github/client.js';
import { getPull } from '../github/pulls.js';
import { hasOnlyOwnCommits } from '../publish/needless.js';
import { DEFAULT_TITLES } from '../report/requests.js';
import type { Work } from '../task/assignment.js';
import { UserError } from '../text/errors.js';
import type { Repo } from './connections.js';

/** The tip of the base, for a run that may merge it unasked: a repair, or a task with an open pull request. */
export async function baseTipToMerge({ remote }: Repo, { destination, task }: Work): Promise<string | undefined> {
  const mayMerge = destination.kind !== 'fork' && (destination.task ?? task.isRepair) && destination.pull;
  return mayMerge ? remote.tipOf(destination.base) : undefined;
}

/** The task with its merge, if it needs one. Git decides whether they conflict: GitHub's `mergeable` may be stale. */
export async function withBaseMerged(repo: Repo, work: Work): Promise<Task | undefined> {
  const { task, destination } = work;
  const tip = task.isRepair && !work.testsMerge ? undefined : await baseTipToMerge(repo, work);
  if (!tip || destination.kind === 'fork') return undefined;
  const common = await repo.remote.mergeBase(task.start, tip);
  if (!common && task.isRepair) return undefined;
  if (!common)
    throw new UserError(`${destination.branch} and its base have no history in common. Close its pull request.`);
  if (common === tip) return undefined;
  const isClean = (await repo.store.merge(task.start, tip)).conflicts.length === 0;
  if (task.isRepair) return isClean ? { ...task, merge: tip } : undefined;
  if (isClean) return destination.kind === 'agent' ? { ...task, merge: tip } : undefined;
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

/** Only for a pull request that would be closed. On any other the task goes on as usual. */
export async function needlessIf(github: GitHub, repo: Repo, work: Work): Promise<Task['needlessIf']> {
  const {
    task: { unless: command },
    destination,
  } = work;
  if (!command || destination.kind !== 'agent' || !destination.pull) return undefined;
  const [commit, pull] = await Promise.all([baseTipToMerge(repo, work), getPull(github, destination.pull)]);
  return commit && (await hasOnlyOwnCommits(repo.remote, pull)) ? { command, commit } : undefined;
}
