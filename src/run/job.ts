// event → request → task → proposal → pull request
import { gather } from '../context/gather.js';
import { listComments, type Comment } from '../github/comments.js';
import { reportsAmong } from '../github/markers.js';
import { branchTip, defaultBranchOf, readTextFile } from '../github/repository.js';
import { connect } from '../model/providers.js';
import { saveProposal, type Proposal } from '../publish/proposal.js';
import { loadRunInputs, loadSettings, loadTriggerSettings, type RawInputs } from '../settings/load.js';
import { GUIDANCE_FILES, SETTINGS_FILE, type RunInputs } from '../settings/schema.js';
import { mayAsk } from '../task/access.js';
import { assign, isHandled, type Pinned, type Situation } from '../task/assign.js';
import { configuredTaskName } from '../task/named-task.js';
import { withThread } from '../task/pull-assignment.js';
import { requestFrom, type Request } from '../task/request.js';
import type { Work } from '../task/task.js';
import { keepStart } from '../text/clip.js';
import { code } from '../text/markdown.js';
import { Problem } from '../text/problem.js';
import { deliver } from './deliver.js';
import type { Outcome } from './host.js';
import { needsPinnedCopy } from './pinned-copy.js';
import type { Run } from './run.js';
import { receiveProposal } from './second-job.js';
import { solve } from './solve.js';

const LONGEST_REMEMBERED_INSTRUCTION = 2000;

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

const skipped = (message: string): Outcome => ({ outputs: { result: 'skipped' }, message });

function listTasks(file: string | undefined, inputs: RawInputs): Outcome {
  const names = Object.keys(loadSettings(file, inputs).tasks);
  return {
    outputs: { result: 'answered', tasks: JSON.stringify(names) },
    message: `Tasks: ${names.join(', ') || 'none'}.`,
  };
}

async function makeProposal(
  run: Run,
  situation: Situation,
  work: Work,
  comments: Comment[],
  inputs: RunInputs,
): Promise<Proposal | Outcome> {
  const { host, journal, folder } = run;
  const { task } = work;
  const api = await connect({
    provider: inputs.provider,
    apiKey: inputs.anthropic_api_key,
    env: host.env,
    fetch: run.fetch,
    redactor: journal.redactor,
  });
  run.announce(situation.request);
  const [material, guidance, { remote, worktree }] = await Promise.all([
    gather(situation, work, comments, journal),
    readGuidance(situation),
    run.repo(),
  ]);
  if (!worktree)
    throw new Problem('The workspace holds no git checkout. Run actions/checkout first, without its `path` input.');
  await remote.ensureCommit(task.start);
  if (needsPinnedCopy(situation.settings)) await remote.ensureCommit(situation.pinned.commit);
  const common = task.merge && (await remote.mergeBase(task.start, task.merge));
  if (task.merge && !common)
    throw new Problem('This branch and its base have no history in common. Merge them by hand.');
  const settled = (result: 'answered' | 'skipped', message: string): Outcome => ({
    outputs: { result },
    message,
    report: message,
  });
  if (task.merge && common === task.merge)
    return settled('answered', 'This branch already has every commit of its base.');

  const site = {
    worktree,
    folder,
    journal,
    env: host.env,
    distDir: host.distDir,
    setupEnv: inputs.setup_env,
    cancelled: host.cancelled,
    pinnedCommit: situation.pinned.commit,
    fetch: run.fetch,
  };
  const proposal = await solve(site, situation.settings, { task, material, guidance }, api);
  return (
    proposal ?? settled('skipped', `There is nothing to do: ${code(task.unless ?? '')} passes. No model was called.`)
  );
}

async function serve(run: Run, request: Request, pinned: Pinned, file: string | undefined): Promise<Outcome> {
  const { github, host } = run;
  const inputs = loadRunInputs(host.inputs);
  const settings = loadSettings(file, host.inputs, configuredTaskName(request));
  const comments = request.thread ? await listComments(github, request.thread.number) : [];
  const situation = {
    github,
    settings,
    pinned,
    request,
    reports: await reportsAmong(github, comments),
    inputs: host.inputs,
  };
  // Publishing again is harmless, and may deliver a file that was withheld the first time.
  if (inputs.mode !== 'publish' && isHandled(situation)) return skipped('This request has been dealt with already.');

  const work = await assign(situation);
  if (work.kind === 'decline') {
    run.addToRecord(work.record ?? {});
    return { outputs: { result: work.result }, message: work.why, report: work.say };
  }
  const { task, destination } = work;
  const instruction = keepStart(work.record?.instruction ?? task.instruction, LONGEST_REMEMBERED_INSTRUCTION);
  run.addToRecord({ start: task.start, isPlan: task.intent === 'plan' || undefined, ...work.record, instruction });
  const route = { settings, destination, defaultBranch: pinned.branch, threads: task.threads ?? [] };
  run.remember({ route });

  const made = await (inputs.mode === 'publish'
    ? receiveProposal(run, inputs.proposal_path, task)
    : makeProposal(run, situation, work, comments, inputs));
  if ('outputs' in made) return made;
  if (inputs.mode === 'publish') saveProposal(run.folder.checkpoint, made);
  return deliver(run, made, route);
}

export async function runJob(run: Run): Promise<Outcome> {
  const { github, host } = run;
  if (!host.inputs.github_token?.trim()) throw new Problem('github_token is empty. Leave it out, or pass a token.');
  const pinned = await pin(run);
  const file = await readTextFile(github, pinned.commit, SETTINGS_FILE);
  if (host.inputs.mode === 'list') return listTasks(file, host.inputs);

  const triggers = loadTriggerSettings(file, host.inputs);
  const asked = requestFrom(host.event, triggers);
  const request = asked && (await withThread(github, asked, triggers));
  if (!request) return skipped('This event asks nothing of Patchbay.');
  if (request.actor && !(await mayAsk(github, request.actor, triggers.allowed_bots))) {
    const message = `${request.actor.login} may not ask for a run: that takes write permission, or a place in allowed_bots.`;
    return { outputs: { result: 'refused' }, message };
  }
  run.accept(request, triggers.trigger_phrase);
  return serve(run, request, pinned, file);
}
