// Finds a branch of the agent's that can take the change without losing anyone's work, and writes to it.
import type { Remote } from '../git/remote.js';
import type { Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import { isHarness, readMarker } from '../github/markers.js';
import { diffOf, type Pull } from '../github/pulls.js';
import { fingerprintBetween, fingerprintOf } from '../proposal/fingerprint.js';
import type { Inspected } from '../proposal/inspect.js';
import { proposalOf } from '../report/commit-message.js';
import { branchesNamed, type BranchState } from '../task/branches.js';
import { CannotReplace, type BranchWriter, type WrittenCommit } from './branch-writer.js';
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
    if (marker?.kind === 'pull' && marker.isNeedless) continue;
    if (marker?.kind === 'pull' && marker.changes.includes(fingerprint)) return pull;
    // The marker knows each run's change. A pull request may also be the sum of several, or have lost its marker.
    const diff = age < COMPARED_DIFFS ? await diffOf(context.github, pull.number) : undefined;
    if (diff && fingerprintOf(diff) === fingerprint) return pull;
  }
  return undefined;
}

/** The one case in which commits may be overwritten: GitHub keeps the head of a closed pull request. */
async function isKeptByClosedPull({ remote }: BranchContext, { closed }: BranchState, tip: string): Promise<boolean> {
  for (const pull of closed.filter(({ head }, age) => age === 0 || head.sha === tip)) {
    if (((await remote.resolve(`refs/pull/${pull.number}/head`)) ?? pull.head.sha) === tip) return true;
  }
  return false;
}

/** Returns nothing if the branch is someone else's, or conflicts with the change. */
async function writeAt(
  context: BranchContext,
  branch: BranchState,
  tip: string | undefined,
  route: AgentBranchRoute,
): Promise<WrittenCommit | undefined> {
  const { github, writer, remote, change } = context;
  const { name, open, closed } = branch;
  if (!tip) return writer.start(name, undefined, route.base);
  if (open) return !route.isDraft || (await isHarness(github, open.user)) ? writer.addTo(name, tip) : undefined;

  const commits = await remote.commitsSince(change.proposal.base, tip);
  const proposals = commits?.map(({ message }) => proposalOf(message));
  if (proposals?.includes(change.proposal.id)) return writer.addTo(name, tip);
  if (commits?.length === 0 || (await isKeptByClosedPull(context, branch, tip))) {
    return writer.start(name, tip, route.base).catch((error: unknown) => {
      if (error instanceof CannotReplace) return undefined;
      throw error;
    });
  }
  // Another run is about to open its pull request, or could not. Adding to what was turned down would revive it.
  const wasProposed = commits?.some(({ sha }) => closed.some(({ head }) => head.sha === sha));
  return proposals?.every(Boolean) && !wasProposed ? writer.addTo(name, tip) : undefined;
}

export async function writeAgentBranch(context: BranchContext, route: AgentBranchRoute): Promise<BranchResult> {
  for await (const branch of branchesNamed(context.github, route.name)) {
    const rejection = route.skipIfRejected && !branch.open && (await findRejection(context, branch));
    if (rejection) return { kind: 'rejected', pull: rejection };
    if (context.rules.baseBranches.includes(branch.name) || branch.name === route.base) continue;
    const written = await context.writer.atTip(branch.name, branch.tip, (tip) => writeAt(context, branch, tip, route));
    if (written) return { kind: 'written', branch, written };
  }
  throw new Error('Unreachable: branchesNamed throws when it runs out of names.');
}
