import type { Proposal } from '../proposal/proposal.js';
import { isTesting } from '../verify/verdict/runs.js';
import { verdictOf } from '../verify/verdict/verdict.js';

/** For a change that the checks could not judge, where other commands might. `how` is the way to ask for them. */
export function offerOfSetup(proposal: Proposal, how: string): string | undefined {
  const { setup, stop, evidence, notes } = proposal;
  if (setup || !notes.sandboxed) return undefined;
  const { obstacles } = verdictOf(proposal);
  const cannotWork = obstacles.some(({ kind }) => kind !== 'withheld' && kind !== 'dependencies');
  // A run that stopped early may not have come to its tests, and a change to the docs may be spared them.
  const hasNoTests = stop.reason === 'finished' && !evidence.change.isOnlyDocs && !evidence.checks.some(isTesting);
  return cannotWork || hasNoTests
    ? `To have Patchbay find commands that test this project, and propose them as settings, ${how}.`
    : undefined;
}
