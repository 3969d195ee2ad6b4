import type { GitHub } from '../github/client.js';
import type { Report } from '../github/markers.js';
import { branchTip } from '../github/repository.js';
import type { RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { visibleText } from '../text/visible.js';
import { openBranchNamed } from './branches.js';
import { approved, continued, pendingApproval } from './follow-up.js';
import { helpText } from './help.js';
import { namedTask, slug, type NamedTask } from './named-task.js';
import { assignOnPull, destinationOf } from './pull-assignment.js';
import type { Request, Thread } from './request.js';
import { decline, type Assignment, type Destination, type Work } from './task.js';

/** The default branch, at the one commit from which this run takes its settings. */
export interface Pinned {
  branch: string;
  commit: string;
}

export interface RequestContext {
  github: GitHub;
  settings: Settings;
  pinned: Pinned;
  request: Request;
  /** The harness's earlier reports in the thread. */
  reports: Report[];
  /** The action's inputs. A workflow may run one task side by side, in many directories or on many bases. */
  inputs?: RawInputs;
}

export interface Place {
  start: string;
  destination: Destination;
}

/** Carries on with the open pull request of this name, or else starts afresh from the base. */
export async function agentBranch(
  situation: RequestContext,
  name: string,
  purpose: { issue?: number; task?: string },
): Promise<Place> {
  const { github, settings, pinned } = situation;
  const usual = settings.branch_prefix + name;
  const base = settings.base_branch ?? pinned.branch;
  const [current, baseTip] = await Promise.all([
    openBranchNamed(github, usual),
    base === pinned.branch ? pinned.commit : branchTip(github, base),
  ]);
  if (current?.open) {
    // A person may have opened it, and then the branch is theirs.
    const destination = await destinationOf(situation, current.open);
    return { start: current.tip ?? current.open.head.sha, destination: { ...destination, ...purpose } };
  }
  if (!baseTip) throw new UserError(`base_branch: there is no branch named "${base}". Create it, or fix the setting.`);
  return { start: baseTip, destination: { kind: 'agent', branch: usual, base, ...purpose } };
}

/** GitHub may deliver a request twice. Running the job again is still a way to retry one that stopped short. */
export function isHandled({ request, reports }: RequestContext): boolean {
  return reports.some(
    ({ record }) =>
      record.request === request.key && (record.state === 'delivered' || record.delivery !== request.delivery),
  );
}

async function assignTask(situation: RequestContext, { name, prompt, unless }: NamedTask): Promise<Work> {
  const { request, inputs = {}, settings, pinned } = situation;
  const { working_directory: directory, base_branch: base = pinned.branch } = settings;
  const branch = [
    `task-${slug(name)}`,
    ...(inputs.working_directory && directory !== '.' ? [`in-${slug(directory)}`] : []),
    ...(inputs.base_branch && base !== pinned.branch ? [`on-${slug(base)}`] : []),
  ].join('--');
  const { start, destination } = await agentBranch(situation, branch, { task: name });
  const title = `Run the task ${name}`;
  return {
    kind: 'work',
    destination,
    task: { kind: 'fix', request: request.key, title, instruction: prompt, start, unless },
  };
}

async function assignOnIssue(situation: RequestContext, { number, title }: Thread): Promise<Work> {
  const { key, text, command } = situation.request;
  const { start, destination } = await agentBranch(situation, `issue-${number}`, { issue: number });
  const instruction = visibleText(text) || 'Resolve this issue.';
  return { kind: 'work', destination, command, task: { kind: 'fix', request: key, title, instruction, start } };
}

async function withVerb(situation: RequestContext, work: Work): Promise<Assignment> {
  const { verb, argument = '' } = work.command ?? {};
  if (verb === 'help') return decline('answered', 'Showed the commands.', helpText(situation.settings));
  if (verb === 'plan') return { ...work, task: { ...work.task, kind: 'plan' } };
  if (verb === 'continue') return continued(situation, work);
  if (verb === 'merge' && work.task.kind !== 'merge') {
    const why = 'There is nothing to merge here. Use this command on a pull request.';
    return decline('answered', why, why);
  }
  if (verb !== 'approve') return work;
  const pending = pendingApproval(situation.reports, argument.toLowerCase());
  if (pending) return approved(situation, work, pending);
  const why = 'No call with that ID is waiting here. Each approval works once, in the thread where it was asked for.';
  return decline('refused', why, why);
}

export async function assign(situation: RequestContext): Promise<Assignment> {
  const { request, settings } = situation;
  const task = namedTask(request, settings);
  if (task) return assignTask(situation, task);
  const { thread } = request;
  if (!thread) return decline('skipped', 'This asks nothing of Patchbay.');
  const assignment = await (thread.isPull ? assignOnPull(situation, thread.number) : assignOnIssue(situation, thread));
  return assignment.kind === 'work' ? withVerb(situation, assignment) : assignment;
}
