// The half of a job that runs the model. It is a chunk of its own, which a job that only publishes never loads.
import { gather } from '../context/gather.js';
import { NO_CONTEXT } from '../engine/prompt/prompt-context.js';
import { solve } from '../engine/solve.js';
import type { Branch, Job, Task } from '../engine/task.js';
import type { Remote } from '../git/remote.js';
import { connect } from '../model/connect.js';
import { ALREADY_MERGED, BRANCH_IS_GREEN, nothingToDo } from '../report/requests.js';
import { inputWins } from '../report/setup.js';
import type { RequestContext, Work } from '../task/assignment.js';
import { UserError } from '../text/errors.js';
import { needlessIf, withBaseMerged } from './base-merge.js';
import type { Connections, Repo } from './connections.js';
import { ensureDeliverable } from './deliverable.js';
import { done, type ProposalResult } from './outcome.js';
import type { Prepared } from './prepare.js';
import { untilStopped } from './stop-watch.js';

/** Fetches what the engine reads, and returns the tip of the base branch. */
async function fetchCommits(remote: Remote, { settings, pinned }: RequestContext, start: string): Promise<string> {
  const base = (settings.base_branch && (await remote.tipOf(settings.base_branch))) || pinned.commit;
  for (const commit of new Set([start, pinned.commit, base])) await remote.ensureCommit(commit);
  return base;
}

/** The branch that this work is aimed at. Only a pull request with a base of its own needs a fetch, which may fail. */
async function targetOf(remote: Remote, { destination }: Work, usual: Branch): Promise<Branch | undefined> {
  const { base: branch = usual.branch } = destination;
  if (branch === usual.branch) return usual;
  try {
    const commit = await remote.tipOf(branch);
    if (commit) await remote.ensureCommit(commit);
    return commit ? { branch, commit } : undefined;
  } catch {
    return undefined;
  }
}

/** Where a reviewed branch, or the agent's own, left its base. For a merge that is about to be the base's tip. */
async function mergeBaseOf(remote: Remote, { task, destination }: Work): Promise<string | undefined> {
  const isOwn = destination.kind === 'agent' && task.kind !== 'plan' && (destination.pull ?? task.hasEarlierWork);
  if (!isOwn && task.kind !== 'review') return undefined;
  if (task.merge) return task.merge;
  const tip = destination.base && (await remote.tipOf(destination.base));
  const mergeBase = tip && (await remote.mergeBase(task.start, tip));
  if (task.review && !mergeBase)
    throw new UserError('This branch and its base have no history in common, so there is no change to review.');
  return mergeBase;
}

/** After a force-push the commit that was last reviewed may be gone, and then the whole change is reviewed. */
async function withLastReview(remote: Remote, task: Task): Promise<Task> {
  const { review, mergeBase } = task;
  if (!review?.since || !mergeBase) return task;
  const sinceBase = await remote.mergeBase(review.since, mergeBase).catch(() => undefined);
  return { ...task, review: { ...review, since: sinceBase && review.since, sinceBase } };
}

export async function propose(
  connections: Connections,
  repo: Repo,
  prepared: Prepared,
  dailyLeftUsd: number | undefined,
): Promise<ProposalResult> {
  const { action, journal, folder, fetch } = connections;
  const { context, work, comments, inputs } = prepared;
  const { env, distDir } = action;
  const { remote, worktree } = repo;
  const { pinned } = context;
  const isSetup = work.task.kind === 'setup';
  const settings = isSetup ? { ...context.settings, base_branch: undefined } : context.settings;
  const { start, merge, unless } = work.task;
  if (!worktree)
    throw new UserError('The workspace holds no git checkout. Run actions/checkout first, without its `path` input.');
  const [promptContext, baseCommit] = await Promise.all([
    // A model that has the network is told nothing that a stranger could have written.
    isSetup ? NO_CONTEXT : gather(context, work, comments, journal),
    fetchCommits(remote, { ...context, settings }, start),
  ]);
  for (const name of isSetup ? ['install', 'verify'] : [])
    if (action.inputs[name]?.trim()) journal.emit({ type: 'notice', text: inputWins(name) });
  if (merge) {
    const common = await remote.mergeBase(start, merge);
    if (!common) throw new UserError('This branch and its base have no history in common. Merge them by hand.');
    if (common === merge) return done('answered', ALREADY_MERGED, ALREADY_MERGED);
  }

  const wanted = (await withBaseMerged(repo, work)) ?? work.task;
  const task = {
    ...wanted,
    mergeBase: await mergeBaseOf(remote, { ...work, task: wanted }),
    needlessIf: await needlessIf(context.github, repo, work),
    ownsPull: work.destination.kind === 'agent',
  };
  // The commits between the two are what is searched.
  if (task.redBranch?.lastGreen) await remote.mergeBase(start, task.redBranch.lastGreen).catch(() => undefined);
  const baseBranch = settings.base_branch ?? pinned.branch;
  const job: Job = {
    task: await withLastReview(remote, task),
    settings,
    pinnedCommit: pinned.commit,
    baseBranch,
    baseCommit,
    target: await targetOf(remote, work, { branch: baseBranch, commit: baseCommit }),
    canFetch: true,
    setupEnv: inputs.setup_env,
    dailyLeftUsd,
    afterUnless: unless ? () => ensureDeliverable(connections, repo, prepared) : undefined,
  };
  const mayOpenPull = task.kind === 'fix' && work.destination.kind === 'agent' && !work.destination.pull;
  const proposal = await untilStopped(context, comments, Number(env.GITHUB_RUN_ATTEMPT) > 1, (stopped) => {
    const cancelled = AbortSignal.any([action.cancelled, stopped]);
    return solve(
      { worktree, folder, journal, env, distDir, cancelled, fetch },
      job,
      { promptContext, mayOpenPull },
      (redactor) => connect({ provider: inputs.provider, keys: inputs, env, fetch, redactor }),
    );
  });
  if (proposal) return { kind: 'proposal', proposal };
  if (task.redBranch) return done('skipped', BRANCH_IS_GREEN);
  const message = nothingToDo(unless ?? '');
  return done('skipped', message, message);
}
