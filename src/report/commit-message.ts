// The commit message, and the title that it shares with the pull request.
import type { Proposal } from '../proposal/proposal.js';
import { oneLine } from '../text/clip.js';
import { defusePlain } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';

import { keepStart } from '../text/clip.js';

export function titleOf(proposal: Proposal): string {
  return oneLine(defusePlain(oneLine(proposal.title, 200)), 240) || 'Changes by Patchbay';
}

export function commitMessage(proposal: Proposal): string {
  const summary = keepStart(defusePlain(proposal.summary).trim(), 4000);
  return `${paragraphs(titleOf(proposal), summary, `Patchbay-Proposal: 1 ${proposal.id}`)}\n`;
}

/** The id of the proposal that a commit of the harness's came from. */
export function proposalOf(message: string): string | undefined {
  return /^Patchbay-Proposal: 1 (\S+)$/m.exec(message)?.[1];
}
