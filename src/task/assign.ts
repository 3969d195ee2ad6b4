import { helpText } from '../report/help.js';
import * as answers from '../report/requests.js';
import { visibleText } from '../text/visible.js';
import {
  decline,
  declineWithComment,
  type Assignment,
  type Destination,
  type RequestContext,
  type Work,
} from './assignment.js';
import { baseOf, openBranchNamed } from './branches.js';
import { approved, continued } from './follow-up.js';
import { namedTask, slug, type NamedTask } from './named-task.js';
import { askedBase, optionsOf } from './options.js';
import { assignOnPull, destinationOf, flakyCommandsOf } from './pull-assignment.js';
import { assignBranchRepair } from './repair.js';
import type { Issue } from './request.js';
import { asReproduction, asReview, assignHunt, withEarlierTests } from './review-assignment.js';
import { asSetup } from './setup-assignment.js';

interface StartingPoint {
  start: string;
  destination: Destination;
  flakyCommands?: string[];
}

/** Carries on with the open pull request of this name, or else starts afresh from the base. */
async function agentBranch(
  context: RequestContext,
  name: string,
  purpose: { issue?: number; task?: string },
): Promise<StartingPoint> {
  const usual = context.settings.branch_prefix + name;
  const current = await openBranchNamed(context.github, usual);
  if (current?.open) {
    // A person may have opened it, and then the branch is theirs.
    const destination = await destinationOf(context, current.open);
    return {
      start: current.tip ?? current.open.head.sha,
      destination: { ...destination, ...purpose },
      flakyCommands: flakyCommandsOf(current.open, destination),
    };
  }
  const { branch: base, commit: start } = await baseOf(context);
  return { start, destination: { kind: 'agent', branch: usual, base, ...purpose } };
}

/** GitHub may deliver a request twice. Running the job again is still a way to retry one that stopped short. */
export function isHandled({ request, reports }: RequestContext): boolean {
  return reports.some(
    ({ record }) =>
      record.request === request.key && (record.state === 'delivered' || record.delivery !== request.delivery),
  );
}

async function assignTask(context: RequestContext, { name, prompt, unless }: NamedTask): Promise<Work> {
  const { request, inputs = {}, settings, pinned } = context;
  const { working_directory: directory, base_branch: usual = pinned.branch } = settings;
  const base = context.askedBase?.branch ?? usual;
  const branch = [
    `task-${slug(name)}`,
    ...(inputs.working_directory && directory !== '.' ? [`in-${slug(directory)}`] : []),
    ...(base !== usual || (inputs.base_branch && base !== pinned.branch) ? [`on-${slug(base)}`] : []),
  ].join('--');
  const { destination, ...begin } = await agentBranch(context, branch, { task: name });
  const title = answers.DEFAULT_TITLES.task(name);
  return {
    kind: 'work',
    destination,
    task: { kind: 'fix', request: request.key, title, instruction: prompt, ...begin, unless },
  };
}

/** An issue may have a pull request for each base, as with a fix and its backport. */
async function branchForIssue({ github, settings, askedBase }: RequestContext, number: number): Promise<string> {
  const usual = `issue-${number}`;
  if (!askedBase) return usual;
  const own = `${usual}--on-${slug(askedBase.branch)}`;
  const [first, other] = await Promise.all(
    [usual, own].map((name) => openBranchNamed(github, settings.branch_prefix + name)),
  );
  return (other ?? (first && first.open?.base.ref !== askedBase.branch)) ? own : usual;
}

async function assignOnIssue(context: RequestContext, { number, title }: Issue): Promise<Work> {
  const { key, text, command } = context.request;
  const { destination, ...begin } = await agentBranch(context, await branchForIssue(context, number), {
    issue: number,
  });
  const instruction = visibleText(text) || 'Resolve this issue.';
  return { kind: 'work', destination, command, task: { kind: 'fix', request: key, title, instruction, ...begin } };
}

async function withVerb(context: RequestContext, work: Work): Promise<Assignment> {
  const { verb, argument = '' } = work.command ?? {};
  if (verb === 'help') return decline('answered', answers.HELP_SHOWN, helpText(context.settings));
  if (verb === 'stop') {
    const isSeen = context.request.source.kind === 'comment';
    const answer = isSeen ? answers.stopSeen(context.settings.trigger_phrase) : answers.STOP_NEEDS_COMMENT;
    return declineWithComment('answered', answer);
  }
  if (verb === 'plan') return { ...work, task: { ...work.task, kind: 'plan' } };
  if (verb === 'review') return asReview(context, work, work.task.instruction);
  if (verb === 'reproduce') return asReproduction(context, work);
  if (verb === 'setup') return asSetup(context, work.task);
  if (verb === 'continue') return continued(context, work);
  if (verb === 'merge' && work.task.kind !== 'merge') {
    return declineWithComment('answered', answers.MERGE_NEEDS_PULL);
  }
  return verb === 'approve' ? approved(context, work, argument.toLowerCase()) : withEarlierTests(context, work);
}

export async function assign(asked: RequestContext): Promise<Assignment> {
  const { request, settings } = asked;
  const { base } = optionsOf(asked, request.command);
  if (base !== undefined && request.command?.verb === 'setup')
    return declineWithComment('answered', answers.SETUP_HAS_NO_BASE);
  const found = base === undefined ? undefined : await askedBase(asked, base);
  if (found && 'kind' in found) return found;
  const context = { ...asked, askedBase: found };
  if (request.command?.verb === 'run' && !Object.hasOwn(settings.tasks, request.command.argument)) {
    const answer = answers.noSuchTask(request.command.argument, Object.keys(settings.tasks));
    return declineWithComment('answered', answer);
  }
  const task = namedTask(request, settings);
  if (task) return task.filesIssues ? assignHunt(context, task) : assignTask(context, task);
  const { issue, source } = request;
  if (source.kind === 'ci' && source.watchedBranch) return assignBranchRepair(context, source, source.watchedBranch);
  if (!issue) return decline('skipped', answers.NOTHING_ASKED);
  // Nothing of the thread matters to it, not even whether a pull request is open.
  if (request.command?.verb === 'setup') return asSetup(context, { instruction: visibleText(request.text) });
  const assignment = await (issue.isPull ? assignOnPull(context, issue.number) : assignOnIssue(context, issue));
  return assignment.kind === 'work' ? withVerb(context, assignment) : assignment;
}
