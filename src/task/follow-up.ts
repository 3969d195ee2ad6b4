// Commands that build on an earlier run: `continue` and `approve`. Only the harness's own records are believed.
import { listComments } from '../github/comments.js';
import { readMarker, reportsAmong, type Report, type RunRecord } from '../github/markers.js';
import { getPull } from '../github/pulls.js';
import { branchTip } from '../github/repository.js';
import type { Approval } from '../journal/events.js';
import { APPROVED_EARLIER, HUNT_STARTS_AFRESH, UNKNOWN_APPROVAL } from '../report/requests.js';
import { paragraphs } from '../text/format.js';
import { mayAsk } from './access.js';
import { declineWithComment, type Assignment, type RequestContext, type Work } from './assignment.js';
import { issueOfBranch } from './branches.js';
import { findCommand } from './command.js';
import { destinationOf, mergeInto } from './pull-assignment.js';
import { asReproduction, asReview } from './review-assignment.js';
import { asSetup } from './setup-assignment.js';

/** A review or a reproduction that was finished leaves nothing to carry on with. */
export const lastWork = (reports: Report[]): RunRecord | undefined =>
  reports.findLast(
    ({ record: { instruction, state, job } }) => instruction && state !== 'running' && !(job && state === 'delivered'),
  )?.record;

/** Reviews that pushes start share one comment, or a busy pull request would fill with them. */
export function outdatedReport({ request, reports }: RequestContext): Report | undefined {
  if (request.source.kind !== 'pull') return undefined;
  return reports.findLast(
    ({ record }) => record.request.startsWith('pull:') && record.state !== 'running' && record.approvals.length === 0,
  );
}

/** A job that pushes nothing must not turn into one that does by being taken up again. */
async function asEarlierJob(context: RequestContext, work: Work, earlier: RunRecord): Promise<Assignment> {
  if (earlier.job === 'hunt') return declineWithComment('answered', HUNT_STARTS_AFRESH);
  if (earlier.job === 'review') return asReview(context, work, earlier.instruction);
  if (earlier.job === 'setup') return { ...asSetup(context, work.task), record: work.record };
  return earlier.job === 'reproduce' ? asReproduction(context, work) : work;
}

/** The run that opened a pull request reported on the issue. */
async function recordOnIssue(
  { github, settings }: RequestContext,
  { destination }: Work,
): Promise<RunRecord | undefined> {
  if (destination.kind !== 'agent' || destination.issue) return undefined;
  const issue = issueOfBranch(destination.branch, settings);
  const comments = issue ? await listComments(github, issue).catch(() => []) : [];
  return lastWork(await reportsAmong(github, comments));
}

/** Earlier work may lie elsewhere than a new request would look: beside a person's branch, or with no pull request. */
async function whereItWasLeft(context: RequestContext, work: Work, earlier: RunRecord): Promise<Work> {
  const { github } = context;
  const { task, destination } = work;
  if (earlier.pull && earlier.pull !== destination.pull) {
    const pull = await getPull(github, earlier.pull);
    const there = await destinationOf(context, pull);
    if (pull.state === 'open' && there.kind === 'agent') {
      return { ...work, destination: there, task: { ...task, start: pull.head.sha, threads: [] } };
    }
  }
  const isUnopened = !earlier.pull && destination.kind === 'agent' && !destination.pull;
  if (isUnopened && earlier.commit && (await branchTip(github, destination.branch)) === earlier.commit) {
    return { ...work, task: { ...task, start: earlier.commit, hasEarlierWork: true } };
  }
  return work;
}

async function resumed(
  context: RequestContext,
  work: Work,
  earlier: RunRecord | undefined,
  lead: string,
): Promise<Work> {
  const placed = earlier ? await whereItWasLeft(context, work, earlier) : work;
  const instruction = paragraphs(
    lead,
    earlier && `The earlier request:\n${earlier.instruction}`,
    `Now:\n${work.task.instruction}`,
  );
  const record = { ...work.record, instruction: earlier?.instruction ?? work.task.instruction };
  return {
    ...placed,
    record,
    task: { ...placed.task, kind: earlier?.isPlan ? 'plan' : 'fix', instruction, todos: earlier?.todos },
  };
}

export async function continued(context: RequestContext, work: Work): Promise<Assignment> {
  const earlier = lastWork(context.reports) ?? (await recordOnIssue(context, work));
  const resumption = await resumed(
    context,
    work,
    earlier,
    'Carry on with the earlier work. Whatever of it was pushed is in the files.',
  );
  if (earlier?.job) return asEarlierJob(context, resumption, earlier);
  const { pull } = work.destination;
  // A merge that was not pushed has left nothing to build on, so it starts again.
  const wasMerge = findCommand(earlier?.instruction, context.settings.trigger_phrase)?.verb === 'merge';
  if (wasMerge && !earlier?.commit && pull && context.request.issue?.isPull) {
    const merge = await mergeInto(context, await getPull(context.github, pull));
    return { ...work, record: resumption.record, task: { ...work.task, ...merge } };
  }
  const { destination, task } = resumption;
  const hasEarlierWork = task.hasEarlierWork ?? (destination.kind === 'agent' && destination.pull !== undefined);
  return { ...resumption, task: { ...task, kind: 'fix', hasEarlierWork } };
}

/** Of the runs that claim an approval, the one whose comment GitHub took first. */
export function firstClaim(reports: Report[], id: string): RunRecord | undefined {
  return reports.find(({ record }) => record.approved === id)?.record;
}

function pendingApproval(reports: Report[], id: string): { approval: Approval; record: RunRecord } | undefined {
  if (firstClaim(reports, id)) return undefined;
  return reports
    .flatMap(({ record }) => record.approvals.map((approval) => ({ approval, record })))
    .findLast(({ approval }) => approval.id === id);
}

/** A job that only proposes can write no claim, so there the earliest comment that approves stands for one. */
async function wasApprovedEarlier({ github, settings, request }: RequestContext, id: string): Promise<boolean> {
  const { source, issue } = request;
  for (const comment of issue ? await listComments(github, issue.number) : []) {
    if (source.kind === 'comment' && comment.id >= source.id) break;
    const command = readMarker(comment.body) ? undefined : findCommand(comment.body, settings.trigger_phrase);
    const isSame = command?.verb === 'approve' && command.argument.toLowerCase() === id;
    if (isSame && comment.user && (await mayAsk(github, comment.user, settings.allowed_bots))) return true;
  }
  return false;
}

export async function approved(context: RequestContext, work: Work, id: string): Promise<Assignment> {
  const { request, reports } = context;
  const mode = context.inputs?.mode?.trim();
  // Publishing makes no call, so it may be repeated.
  const counted = mode === 'publish' ? reports.filter(({ record }) => record.request !== request.key) : reports;
  const pending = pendingApproval(counted, id);
  if (!pending) return declineWithComment('refused', UNKNOWN_APPROVAL);
  if (mode === 'propose' && (await wasApprovedEarlier(context, id))) {
    return declineWithComment('refused', APPROVED_EARLIER);
  }

  const { approval, record } = pending;
  const lead = `A maintainer has approved this one call, once: ${approval.tool} with exactly the input ${approval.input}\nMake it, and carry on with the earlier work.`;
  const resumption = await resumed(context, work, record, lead);
  const task = { ...resumption.task, approval };
  return asEarlierJob(
    context,
    { ...resumption, task, record: { ...resumption.record, approved: approval.id } },
    record,
  );
}
