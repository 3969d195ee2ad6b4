import type { GitHub } from '../github/client.js';
import type { Report } from '../github/markers.js';
import { branchTip } from '../github/repository.js';
import type { Settings } from '../settings/schema.js';
import { Problem } from '../text/problem.js';
import { visibleText } from '../text/visible.js';
import { openBranchNamed } from './branches.js';
import type { Request } from './request.js';
import type { Assignment, Destination } from './task.js';

/** The default branch, at the one commit from which this run takes its settings. */
export interface Pinned {
  branch: string;
  commit: string;
}

export interface Situation {
  github: GitHub;
  settings: Settings;
  pinned: Pinned;
  request: Request;
  /** The harness's earlier reports in the thread. */
  reports: Report[];
}

export interface Place {
  start: string;
  destination: Destination;
}

/** Carries on with the open pull request of this name, or else starts afresh from the base. */
export async function agentBranch(
  { github, settings, pinned }: Situation,
  name: string,
  purpose: { issue?: number; task?: string },
): Promise<Place> {
  const usual = settings.branch_prefix + name;
  const base = settings.base_branch ?? pinned.branch;
  const [current, baseTip] = await Promise.all([
    openBranchNamed(github, usual),
    base === pinned.branch ? pinned.commit : branchTip(github, base),
  ]);
  if (current?.open) {
    const { number: pull, head, base: aim } = current.open;
    return {
      start: current.tip ?? head.sha,
      destination: { kind: 'agent', branch: current.name, base: aim.ref, pull, ...purpose },
    };
  }
  if (!baseTip) throw new Problem(`base_branch: there is no branch named "${base}". Create it, or mend the setting.`);
  return { start: baseTip, destination: { kind: 'agent', branch: usual, base, ...purpose } };
}

/** GitHub may deliver a request twice. Running the job again is still a way to retry one that stopped short. */
export function isHandled({ request, reports }: Situation): boolean {
  return reports.some(
    ({ record }) =>
      record.request === request.key && (record.state === 'delivered' || record.delivery !== request.delivery),
  );
}

export async function assign(situation: Situation): Promise<Assignment> {
  const { request } = situation;
  const { number, title } = request.thread ?? { number: 0, title: '' };
  const { start, destination } = await agentBranch(situation, `issue-${number}`, { issue: number });
  const instruction = visibleText(request.text) || 'Resolve this issue.';
  return { kind: 'work', destination, task: { request: request.key, intent: 'change', title, instruction, start } };
}
