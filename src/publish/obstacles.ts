// What would make delivery impossible, as far as it can be known before the model is paid.
// A lookup that fails is no obstacle: the push will tell, and the work is then kept as a patch.
import { GitError } from '../git/git.js';
import type { Remote } from '../git/remote.js';
import type { GitHub } from '../github/client.js';
import { isArchived } from '../github/repository.js';
import { isBoundBy, rulesFor } from '../github/rules.js';
import * as text from '../report/obstacles.js';
import { forbidsPush } from './forbidding-rules.js';
import type { PublishTarget } from './publish.js';
import { branchRules, sideBranchName } from './route.js';

/** GitHub's limit, for the whole name of the ref. */
const MAX_REF_BYTES = 255;
const WRITE_REFUSED = /error: 403|HTTP 403|Permission to .* denied|Write access .* not granted/i;

export interface Delivery {
  target: PublishTarget;
  /** The request asks for an answer, which needs no branch. */
  isQuestion: boolean;
  /** False in a job that only proposes, whose token says nothing of the one that will push. */
  isOwnToken: boolean;
}

/** The branch that ready work would be pushed to, if any. */
function branchFor({ target, isQuestion }: Delivery): { name: string; isNew: boolean } | undefined {
  const { kind, destination } = target;
  if (isQuestion || destination.kind === 'fork' || (kind !== 'fix' && kind !== 'merge')) return undefined;
  const { branch, pull } = destination;
  const rules = branchRules(target);
  if (pull && rules.baseBranches.includes(branch)) return { name: sideBranchName(rules, pull), isNew: true };
  return { name: branch, isNew: !pull };
}

async function repositoryObstacle(github: GitHub): Promise<string | undefined> {
  return (await isArchived(github)) ? text.REPOSITORY_IS_ARCHIVED : undefined;
}

async function nameObstacle(remote: Remote, branch: string): Promise<string | undefined> {
  if (branch.startsWith('refs/') || Buffer.byteLength(`refs/heads/${branch}`) > MAX_REF_BYTES)
    return text.nameIsRefused(branch);
  const other = await remote.branchInTheWayOf(branch);
  return other && text.branchIsInTheWay(other, branch);
}

async function ruleObstacle(github: GitHub, branch: string, isNew: boolean): Promise<string | undefined> {
  for (const rule of await rulesFor(github, branch)) {
    if (forbidsPush(rule, branch, isNew) && (await isBoundBy(github, rule)))
      return text.ruleForbids(rule.type, branch, isNew);
  }
  return undefined;
}

/** The API does not tell a job's token what it may do, but the git server does. */
async function tokenObstacle(remote: Remote): Promise<string | undefined> {
  try {
    await remote.askToPush();
    return undefined;
  } catch (error) {
    return error instanceof GitError && WRITE_REFUSED.test(error.output) ? text.TOKEN_MAY_NOT_PUSH : undefined;
  }
}

/** The reason and the remedy, or nothing. */
export async function findObstacle(github: GitHub, remote: Remote, delivery: Delivery): Promise<string | undefined> {
  const branch = branchFor(delivery);
  const lookups = [repositoryObstacle(github)];
  if (branch?.isNew) lookups.push(nameObstacle(remote, branch.name));
  if (branch && delivery.isOwnToken)
    lookups.push(tokenObstacle(remote), ruleObstacle(github, branch.name, branch.isNew));
  const found = (await Promise.all(lookups.map((lookup) => lookup.catch(() => undefined)))).find(Boolean);
  return found && text.notStarted(found);
}
