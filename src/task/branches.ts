import type { GitHub } from '../github/client.js';
import { pullsFrom, type Pull } from '../github/pulls.js';
import { branchTip } from '../github/repository.js';
import { UserError } from '../text/errors.js';
import type { Pinned, RequestContext } from './assignment.js';

export interface BranchState {
  name: string;
  tip?: string;
  open?: Pull;
  closed: Pull[];
}

const MAX_NAMES = 20;

/** The usual name, then the names used when that one holds someone else's work. */
export async function* branchesNamed(github: GitHub, usual: string): AsyncGenerator<BranchState> {
  for (let number = 1; number <= MAX_NAMES; number++) {
    const name = number === 1 ? usual : `${usual}--${number}`;
    const [tip, pulls] = await Promise.all([branchTip(github, name), pullsFrom(github, name)]);
    const open = pulls.find(({ state }) => state === 'open');
    yield { name, tip, open, closed: pulls.filter(({ state }) => state !== 'open') };
  }
  throw new UserError(`${usual} and ${MAX_NAMES - 1} numbered branches beside it are in use. Delete some of them.`);
}

/** The branch of this name that has an open pull request, if there is one. */
export async function openBranchNamed(github: GitHub, usual: string): Promise<BranchState | undefined> {
  for await (const branch of branchesNamed(github, usual)) {
    if (branch.open) return branch;
    if (!branch.tip && branch.closed.length === 0) break;
  }
  return undefined;
}

/** The issue that one of the agent's branches is named after. */
export function issueOfBranch(branch: string, settings: { branch_prefix: string }): number | undefined {
  return Number(/^issue-(\d+)/.exec(branch.slice(settings.branch_prefix.length))?.[1]) || undefined;
}

/** Where new work starts. */
export async function baseOf({ github, settings, pinned, askedBase }: RequestContext): Promise<Pinned> {
  if (askedBase) return askedBase;
  const branch = settings.base_branch ?? pinned.branch;
  const commit = branch === pinned.branch ? pinned.commit : await branchTip(github, branch);
  if (!commit) throw new UserError(`base_branch: there is no branch named "${branch}". Create it, or fix the setting.`);
  return { branch, commit };
}
