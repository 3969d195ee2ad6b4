// Finds a branch of the agent's that can take the change without losing anyone's work, and writes to it.
import type { Remote } from '../git/remote.js';
import type { Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import { readMarker } from '../github/markers.js';
import { diffOf, type Pull } from '../github/pulls.js';
import { fingerprintBetween, fingerprintOf } from '../proposal/fingerprint.js';
import type { Inspected } from '../proposal/inspect.js';
import { proposalOf } from '../report/commit-message.js';
import { branchesNamed, type BranchState } from '../task/branches.js';
import type { BranchWriter, WrittenCommit } from './branch-writer.js';
import type { AgentBranchRoute, BranchRules } from './route.js';

export interface BranchContext {
  github: GitHub;
  store: Store;
  remote: Remote;
  writer: BranchWriter;
  rules: BranchRules;
  change: Inspected;
}

type BranchResult = { kind: 'written'; branch: BranchState; written: WrittenCommit } | { kind: 'rejected'; pull: Pull };

const COMPARED_DIFFS = 5;

export function changeFingerprint({ store, change }: BranchContext): Promise<string> {
  return fingerprintBetween(store, change.origin, change.tree);
}

/** The pull request with this same change that was closed without being merged. */
async function findRejection(context: BranchContext, { closed }: BranchState): Promise<Pull | undefined> {
  const fingerprint = await changeFingerprint(context);
  for (const [age, pull] of closed.filter(({ merged_at }) => !merged_at).entries()) {
    const marker = readMarker(pull.body);
    if (marker?.kind === 'pull' && marker.changes.includes(fingerprint)) return pull;
    // The marker knows each run's change. A pull request may also be the sum of several, or have lost its marker.
    const diff = age < COMPARED_DIFFS ? await diffOf(context.github, pull.number) : undefined;
    if (diff && fingerprintOf(diff) === fingerprint) return pull;
  }
  return undefined;
}

/** A branch with no open pull request may be started afresh only if no person's commit would be lost. */
async function mayReplace(
  { store, remote, change }: BranchContext,
  { closed }: BranchState,
  tip: string,
): Promise<boolean> {
  const mergeBase = await remote.mergeBase(tip, change.proposal.base);
  if (mergeBase) {
    const commits = await store.git.fields(['log', '-z', '--format=%B', `${mergeBase}..${tip}`]);
    if (commits.every(proposalOf)) return true;
  }
  // GitHub keeps the commits of a closed pull request.
  const [last] = closed;
  return last !== undefined && ((await remote.resolve(`refs/pull/${last.number}/head`)) ?? last.head.sha) === tip;
}

async function tryBranch(
  context: BranchContext,
  branch: BranchState,
  base: string,
): Promise<WrittenCommit | undefined> {
  const { writer, rules } = context;
  const { name, tip, open } = branch;
  if (rules.baseBranches.includes(name) || name === base) return undefined;
  if (!tip || open || (await writer.isOurs(tip))) return writer.append(name);
  return (await mayReplace(context, branch, tip)) ? writer.replace(name, tip) : undefined;
}

export async function writeAgentBranch(context: BranchContext, route: AgentBranchRoute): Promise<BranchResult> {
  for await (const branch of branchesNamed(context.github, route.name)) {
    const rejection = route.skipIfRejected && !branch.open && (await findRejection(context, branch));
    if (rejection) return { kind: 'rejected', pull: rejection };
    const written = await tryBranch(context, branch, route.base);
    if (written) return { kind: 'written', branch, written };
  }
  throw new Error('Unreachable: branchesNamed throws when it runs out of names.');
}
