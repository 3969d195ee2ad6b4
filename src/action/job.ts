// event → request → task → proposal → pull request
import { listComments } from '../github/comments.js';
import { reportsAmong } from '../github/markers.js';
import { branchTip, defaultBranchOf, readTextFile } from '../github/repository.js';
import { loadRunInputs, loadSettings, loadTriggerSettings, type RawInputs } from '../settings/load.js';
import { GUIDANCE_FILES, SETTINGS_FILE } from '../settings/schema.js';
import { mayAsk } from '../task/access.js';
import { assign, isHandled, type Pinned } from '../task/assign.js';
import { configuredTaskName } from '../task/named-task.js';
import { withThread } from '../task/pull-assignment.js';
import { requestFrom, type Request } from '../task/request.js';
import { keepStart } from '../text/clip.js';
import { UserError } from '../text/errors.js';
import type { Outcome } from './context.js';
import type { Run } from './run.js';
import { receiveProposal } from './second-job.js';

const LONGEST_REMEMBERED_INSTRUCTION = 2000;

async function pin({ github, host }: Run): Promise<Pinned> {
  const { repository } = host.event.payload as { repository?: { default_branch?: string } };
  const branch = repository?.default_branch ?? (await defaultBranchOf(github));
  const commit = await branchTip(github, branch);
  if (!commit)
    throw new UserError(
      `The default branch, ${branch}, was not found. Check that it has a commit, and that the token has \`contents: read\`.`,
    );
  return { branch, commit };
}

async function readGuidance({ github }: Run, { commit }: Pinned): Promise<string | undefined> {
  const texts = await Promise.all(GUIDANCE_FILES.map((file) => readTextFile(github, commit, file)));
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

async function serve(run: Run, request: Request, pinned: Pinned, file: string | undefined): Promise<Outcome> {
  const { github, host } = run;
  const inputs = loadRunInputs(host.inputs);
  const settings = loadSettings(file, host.inputs, configuredTaskName(request));
  // These get under way while GitHub answers. A failure shows when they are next asked for.
  const proposer = inputs.mode === 'publish' ? undefined : import('./propose.js');
  const guidance = proposer && readGuidance(run, pinned);
  for (const started of [proposer, guidance, run.repo()]) started?.catch(() => undefined);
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
  run.addToRecord({ start: task.start, isPlan: task.kind === 'plan' || undefined, ...work.record, instruction });
  const route = { settings, destination, defaultBranch: pinned.branch, threads: task.threads ?? [] };
  run.remember({ route });

  const made = await (proposer
    ? (await proposer).propose(run, situation, work, { comments, guidance }, inputs)
    : receiveProposal(run, inputs.proposal_path, task));
  if ('outputs' in made) return made;
  return (await import('./deliver.js')).deliver(run, made, route);
}

export async function runJob(run: Run): Promise<Outcome> {
  const { github, host } = run;
  if (!host.inputs.github_token?.trim()) throw new UserError('github_token is empty. Leave it out, or pass a token.');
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
