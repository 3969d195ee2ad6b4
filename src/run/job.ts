// event → request → task → proposal → pull request
import { gather } from '../context/gather.js';
import { listComments } from '../github/comments.js';
import { reportsAmong } from '../github/markers.js';
import { branchTip, defaultBranchOf, readTextFile } from '../github/repository.js';
import { connect } from '../model/providers.js';
import { saveProposal } from '../publish/proposal.js';
import { loadRunInputs, loadSettings, loadTriggerSettings } from '../settings/load.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { mayAsk } from '../task/access.js';
import { assign, isHandled, type Pinned, type Situation } from '../task/assign.js';
import { requestFrom } from '../task/request.js';
import { Problem } from '../text/problem.js';
import { deliver } from './deliver.js';
import type { Outcome } from './host.js';
import type { Run } from './run.js';
import { receiveProposal } from './second-job.js';
import { solve } from './solve.js';

export const GUIDANCE_FILES = ['AGENTS.md', 'CLAUDE.md'];

async function pin({ github }: Run): Promise<Pinned> {
  const branch = await defaultBranchOf(github);
  const commit = await branchTip(github, branch);
  if (!commit) throw new Problem(`The default branch, ${branch}, has no commit yet. Push one first.`);
  return { branch, commit };
}

async function readGuidance({ github, pinned }: Situation): Promise<string | undefined> {
  const texts = await Promise.all(GUIDANCE_FILES.map((file) => readTextFile(github, pinned.commit, file)));
  return texts.find((text) => text !== undefined);
}

export async function runJob(run: Run): Promise<Outcome> {
  const { github, host } = run;
  if (!host.inputs.github_token?.trim()) throw new Problem('github_token is empty. Leave it out, or pass a token.');
  const pinned = await pin(run);
  const file = await readTextFile(github, pinned.commit, SETTINGS_FILE);
  const triggers = loadTriggerSettings(file, host.inputs);
  const request = requestFrom(host.event, triggers);
  if (!request) return { outputs: { result: 'skipped' }, message: 'This event asks nothing of Patchbay.' };
  if (request.actor && !(await mayAsk(github, request.actor, triggers.allowed_bots))) {
    const message = `${request.actor.login} may not ask for a run: that takes write permission, or a place in allowed_bots.`;
    return { outputs: { result: 'refused' }, message };
  }

  run.accept(request, triggers.trigger_phrase);
  const inputs = loadRunInputs(host.inputs);
  const settings = loadSettings(file, host.inputs);
  const comments = request.thread ? await listComments(github, request.thread.number) : [];
  const situation = { github, settings, pinned, request, reports: await reportsAmong(github, comments) };
  // Publishing again is harmless, and may deliver a file that was withheld the first time.
  if (inputs.mode !== 'publish' && isHandled(situation))
    return { outputs: { result: 'skipped' }, message: 'This request has been dealt with already.' };
  const assignment = await assign(situation);
  if (assignment.kind === 'decline')
    return { outputs: { result: assignment.result }, message: assignment.why, report: assignment.say };

  const { task, destination } = assignment;
  const route = { settings, destination, defaultBranch: pinned.branch };
  if (inputs.mode === 'publish') {
    const proposal = await receiveProposal(run, inputs.proposal_path, task);
    saveProposal(run.folder.checkpoint, proposal);
    run.remember({ route });
    return deliver(run, proposal, route);
  }
  const api = await connect({ apiKey: inputs.anthropic_api_key, env: host.env, fetch: run.fetch });
  run.remember({ route });
  run.announce(request);
  const [material, guidance, { remote, worktree }] = await Promise.all([
    gather(situation, comments),
    readGuidance(situation),
    run.repo(),
  ]);
  if (!worktree)
    throw new Problem('The workspace holds no git checkout. Run actions/checkout first, without its `path` input.');
  await remote.ensureCommit(task.start);
  const site = {
    worktree,
    folder: run.folder,
    journal: run.journal,
    env: host.env,
    distDir: host.distDir,
    setupEnv: inputs.setup_env,
    cancelled: host.cancelled,
  };
  return deliver(run, await solve(site, settings, { task, material, guidance }, api), route);
}
