// Whether a failed run of CI is worth a model's time, on a pull request or on a branch that the settings name.
import { branchRuns } from '../github/checks.js';
import { readMarker, type Report, type RunRecord } from '../github/markers.js';
import { diagnosisOf } from '../github/own-issues.js';
import { labellerOf, type Pull } from '../github/pulls.js';
import { branchTip } from '../github/repository.js';
import { ciLine } from '../report/ci-result.js';
import * as answers from '../report/requests.js';
import { mayAsk } from './access.js';
import { decline, type Assignment, type Declined, type Destination, type RequestContext } from './assignment.js';
import { openBranchNamed } from './branches.js';
import type { CiSource } from './ci-events.js';
import { failuresOf, readCiState } from './ci-state.js';
import { judgeCi } from './ci-verdict.js';
import { slug } from './named-task.js';

export interface Repair {
  kind: 'repair';
  record: Partial<RunRecord>;
  /** A run that failed has tested the merge with the base. */
  testsMerge: boolean;
}

const MAX_REPAIRS = 3;
const HOW =
  'Find the cause in the log and fix it. If the failure is a flake, or not caused by the code, change nothing and say so.';
export const REPAIR_PULL = `CI failed on this pull request. ${HOW}`;

/** A job that publishes has a repair that was paid for, whatever CI has done since. */
const isPaidFor = ({ hasProposal }: RequestContext): boolean => Boolean(hasProposal);

/** Counts back from the head. Any other commit, or any other request, ends the row. */
function repairsInARow(reports: Report[], head: string): number {
  let [count, commit] = [0, head];
  for (const { record } of reports.toReversed()) {
    if ((record.repair && record.repair !== 'attempt') || (!record.repair && !record.commit)) continue;
    if (!record.repair || !record.start || (record.commit !== commit && record.start !== commit)) break;
    [count, commit] = [count + 1, record.start];
  }
  return count;
}

/** The comment is made once for a commit. */
function declineOnce({ reports }: RequestContext, head: string, message: string, comment: string): Declined {
  const isReported = reports.some(
    ({ record, comment: { body } }) =>
      record.repair === 'given_up' && record.start === head && body?.includes(comment.slice(0, 20)),
  );
  return {
    ...decline('skipped', message, isReported ? undefined : comment),
    record: { repair: 'given_up', start: head },
  };
}

/** A failed run has no asker, so the label is the request, and someone who may only triage can add one. */
async function declineUnlessLabellerMayAsk(
  { github, settings }: RequestContext,
  pull: Pull,
): Promise<Declined | undefined> {
  const labeller = await labellerOf(github, pull.number, settings.trigger_label);
  if (labeller === undefined || (labeller && (await mayAsk(github, labeller, settings.allowed_bots)))) return undefined;
  return decline('refused', answers.labellerNotPermitted(labeller?.login));
}

function wasStopped({ reports }: RequestContext, pull: Pull): boolean {
  const last = reports.findLast(({ record }) => record.instruction && record.state !== 'running')?.record;
  if (last && (last.commit ?? last.start) === pull.head.sha) return Boolean(last.isCancelled);
  const marker = readMarker(pull.body);
  return marker?.kind === 'pull' && marker.standing?.commit === pull.head.sha && marker.standing.isCancelled;
}

/** Runs that end together each bring an event, and one repair is given all that had failed by then. */
function isTakenUp({ reports, request }: RequestContext, head: string, failures: string[]): boolean {
  const others = reports
    .map(({ record }) => record)
    .filter((record) => record.repair === 'attempt' && record.start === head && record.request !== request.key);
  return (
    others.some(({ state }) => state === 'running') ||
    failures.every((key) => others.some((other) => other.failures?.includes(key)))
  );
}

export async function repairOfPull(
  context: RequestContext,
  source: CiSource,
  pull: Pull,
  { kind }: Destination,
): Promise<Repair | Declined> {
  const head = pull.head.sha;
  if (!source.hasFailed) return decline('skipped', answers.NOTHING_TO_REPAIR);
  const refusal = kind === 'agent' ? undefined : await declineUnlessLabellerMayAsk(context, pull);
  if (refusal) return refusal;

  const { record, failures } = context.ci ?? (await judgeCi(context, pull, source));
  const keys = failures.map(({ key }) => key).slice(0, 100);
  if (!isPaidFor(context)) {
    if (failures.length === 0) return decline('skipped', answers.NOTHING_TO_REPAIR);
    if (wasStopped(context, pull)) return decline('skipped', answers.STOPPED_WORK_STAYS);
    if (isTakenUp(context, head, keys)) return decline('skipped', answers.REPAIR_TAKEN);
    if (record.result === 'red on the base') {
      const isInDescription = kind === 'agent' && readMarker(pull.body)?.kind === 'pull';
      const text = ciLine(record) ?? '';
      return isInDescription ? decline('skipped', text) : declineOnce(context, head, text, text);
    }
  }
  if (repairsInARow(context.reports, head) >= MAX_REPAIRS) {
    const { message, comment } = answers.repairLimitReached(MAX_REPAIRS, context.settings.trigger_phrase);
    return declineOnce(context, head, message, comment);
  }
  const testsMerge = [source.run, ...failures.map(({ run }) => run)].some((run) => run?.event === 'pull_request');
  return { kind: 'repair', record: { repair: 'attempt', failures: keys }, testsMerge };
}

/** Of the same workflow, and not of the commit that has now failed. */
async function lastGreenCommit(
  { github }: RequestContext,
  branch: string,
  { run, sha }: CiSource,
): Promise<string | undefined> {
  const green = run?.path ? await branchRuns(github, branch, run.path, 'success').catch(() => []) : [];
  return green.find(({ id, head_sha }) => id < (run?.id ?? 0) && head_sha !== sha)?.head_sha;
}

export async function assignBranchRepair(
  context: RequestContext,
  source: CiSource,
  branch: string,
): Promise<Assignment> {
  const { github, settings, request } = context;
  const name = `${settings.branch_prefix}repair-${slug(branch)}`;
  const tip = await branchTip(github, branch);
  if (!tip || !source.hasFailed) return decline('skipped', answers.NOTHING_TO_REPAIR);
  if (!isPaidFor(context)) {
    const [state, open, diagnosis] = await Promise.all([
      readCiState(context, source.sha, source),
      openBranchNamed(github, name),
      diagnosisOf(github, branch).catch(() => undefined),
    ]);
    if (failuresOf(state).length === 0) return decline('skipped', answers.NOTHING_TO_REPAIR);
    if (open?.open) return decline('skipped', answers.repairIsOpen(open.open.number));
    if (diagnosis?.marker.kind === 'diagnosis' && diagnosis.marker.request === request.key)
      return decline('skipped', answers.ALREADY_HANDLED);
  }
  return {
    kind: 'work',
    destination: {
      kind: 'agent',
      branch: name,
      base: branch,
      repairs: { url: source.url, workflow: source.run?.path },
    },
    task: {
      kind: 'fix',
      request: request.key,
      title: answers.DEFAULT_TITLES.repairBranch(branch),
      instruction: `CI failed on the branch ${branch}. ${HOW}`,
      start: tip,
      isRepair: true,
      redBranch: { failed: source.sha, lastGreen: await lastGreenCommit(context, branch, source) },
    },
  };
}
