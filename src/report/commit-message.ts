// The commit message, and the title that it shares with the pull request.
import type { Identity } from '../git/store.js';
import type { Proposal } from '../proposal/proposal.js';
import type { Settings } from '../settings/schema.js';
import { keepStart, oneLine } from '../text/clip.js';
import { defusePlain } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';
import { summaryOf } from './agent-words.js';

export type TrailerSettings = Pick<Settings, 'sign_off' | 'commit_trailers'>;

/** Git looks for trailers only above a patch divider or a scissors line. */
const ENDS_MESSAGE = /^(?=---(?:\s|$)|# -+ >8)/gm;

export function titleOf(proposal: Proposal): string {
  return oneLine(defusePlain(oneLine(proposal.title, 200)), 240) || 'Changes by Patchbay';
}

export function commitMessage(proposal: Proposal, settings: TrailerSettings, author: Identity): string {
  const summary = keepStart(defusePlain(summaryOf(proposal)).trim(), 4000);
  const trailers = [
    `Patchbay-Proposal: 1 ${proposal.id}`,
    ...settings.commit_trailers,
    ...(settings.sign_off ? [`Signed-off-by: ${author.name} <${author.email}>`] : []),
  ];
  return `${paragraphs(titleOf(proposal), summary).replace(ENDS_MESSAGE, ' ')}\n\n${trailers.join('\n')}\n`;
}

/** The id of the proposal that a commit of the harness's came from. */
export function proposalOf(message: string): string | undefined {
  return /^Patchbay-Proposal: 1 (\S+)$/m.exec(message)?.[1];
}
