// What is said of a branch on which CI is red: in the pull request that repairs it, or in the issue that stands in for one.
import type { Proposal } from '../proposal/proposal.js';
import { quoted } from '../text/defuse.js';
import { paragraphs, shortSha } from '../text/format.js';
import { code } from '../text/markdown.js';
import type { Culprit } from '../verify/evidence.js';
import { summaryOf } from './agent-words.js';
import { linkTo } from './ci-result.js';
import { footer } from './run-status.js';

function culpritText(culprit: Culprit): string {
  switch (culprit.kind) {
    case 'found':
      return `It broke in ${culprit.commit}: the failing checks fail at that commit, and not at the one before it.`;
    case 'between':
      return `No single commit could be found: it broke after ${shortSha(culprit.good)}, and no later than ${shortSha(culprit.bad)}.`;
    case 'no green run':
      return 'No single commit could be found, because no earlier run of that workflow is known to have passed.';
    case 'fails when green':
      return "No single commit could be found: what fails in Patchbay's sandbox also fails there at the last green commit.";
    case 'unsteady':
      return 'No single commit could be found, because the failure does not show every time.';
    case 'not seen':
      return "The failure does not show in Patchbay's sandbox, so no commit could be named.";
  }
}

export function redBranchText(branch: string, url: string | undefined, { culprit }: Proposal): string {
  const failure = `${linkTo({ name: 'CI', url })} failed on ${code(branch)}.`;
  return culprit ? `${failure} ${culpritText(culprit)}` : failure;
}

export const diagnosisTitle = (branch: string): string => `CI fails on ${branch}`;

export function diagnosisText(branch: string, url: string | undefined, proposal: Proposal, runUrl: string): string {
  return paragraphs(
    redBranchText(branch, url, proposal),
    'The agent changed nothing. In its words:',
    quoted(summaryOf(proposal), 8000),
    'A later failure updates this issue, and it is closed when the branch is green.',
    footer(proposal.notes, runUrl),
  );
}

export const diagnosisKept = (number: number, url: string): string => `The diagnosis is in [#${number}](${url}).`;

export const greenAgain = (branch: string, commit: string, url: string | undefined): string =>
  `${linkTo({ name: 'CI', url })} passes on ${code(branch)} again, at ${shortSha(commit)}.`;
