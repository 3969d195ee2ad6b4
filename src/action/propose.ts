// The half of a job that runs the model. It is a chunk of its own, which a job that only publishes never loads.
import { gather } from '../context/gather.js';
import type { Comment } from '../github/comments.js';
import type { Connect } from '../model/client.js';
import type { Proposal } from '../proposal/proposal.js';
import type { RunInputs } from '../settings/schema.js';
import type { RequestContext } from '../task/assign.js';
import type { Work } from '../task/task.js';
import { code } from '../text/markdown.js';
import { UserError } from '../text/errors.js';
import type { Outcome } from './context.js';
import { needsPinnedCopy } from '../engine/pinned-copy.js';
import type { Repo, Run } from './run.js';
import { solve } from '../engine/solve.js';

/** What the job has asked GitHub for already. */
interface Reading {
  comments: Comment[];
  guidance?: Promise<string | undefined>;
}

const settled = (result: 'answered' | 'skipped', message: string): Outcome => ({
  outputs: { result },
  message,
  report: message,
});

async function fetchCommits(run: Run, { settings, pinned }: RequestContext, { task }: Work): Promise<Required<Repo>> {
  const { store, remote, worktree } = await run.repo();
  if (!worktree)
    throw new UserError('The workspace holds no git checkout. Run actions/checkout first, without its `path` input.');
  await remote.ensureCommit(task.start);
  if (needsPinnedCopy(settings)) await remote.ensureCommit(pinned.commit);
  return { store, remote, worktree };
}

/** An outcome instead of a proposal means that there was nothing to do. */
export async function propose(
  run: Run,
  situation: RequestContext,
  work: Work,
  reading: Reading,
  inputs: RunInputs,
): Promise<Proposal | Outcome> {
  const { host, journal, folder, fetch } = run;
  const { env, distDir, cancelled } = host;
  const { task } = work;
  const gathering = Promise.all([
    gather(situation, work, reading.comments, journal),
    reading.guidance,
    fetchCommits(run, situation, work),
  ]);
  run.announce(situation.request);
  const [promptContext, guidance, { remote, worktree }] = await gathering;
  if (task.merge) {
    const common = await remote.mergeBase(task.start, task.merge);
    if (!common) throw new UserError('This branch and its base have no history in common. Merge them by hand.');
    if (common === task.merge) return settled('answered', 'This branch already has every commit of its base.');
  }

  const connect: Connect = async (redactor) => {
    const access = {
      provider: inputs.provider,
      apiKey: inputs.anthropic_api_key,
      env,
      fetch,
      redactor,
    };
    return (await import('../model/providers.js')).connect(access);
  };
  const runtime = {
    worktree,
    folder,
    journal,
    env,
    distDir,
    cancelled,
    fetch,
  };
  const job = { task, settings: situation.settings, pinnedCommit: situation.pinned.commit, setupEnv: inputs.setup_env };
  const proposal = await solve(runtime, job, { promptContext, guidance }, connect);
  return (
    proposal ?? settled('skipped', `There is nothing to do: ${code(task.unless ?? '')} passes. No model was called.`)
  );
}
