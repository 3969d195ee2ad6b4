// Files what a hunt has proved, as issues. It pushes nothing, and a second call files nothing more.
import type { GitHub } from '../github/client.js';
import { createIssue, filedFindings, type FiledFinding, type OwnIssue } from '../github/own-issues.js';
import { addLabels } from '../github/pulls.js';
import type { Inspector } from '../proposal/inspect.js';
import { placeFindings, type PlacedFinding } from '../proposal/place-findings.js';
import type { Proposal } from '../proposal/proposal.js';
import { findingId, isSameTest, MAX_FILED, NO_FINDINGS } from '../proposal/review.js';
import { issueBody, issueTitle } from '../report/hunt.js';
import type { Settings } from '../settings/schema.js';
import { tryStep } from './optional-step.js';

export interface FiledHunt {
  filed: Omit<OwnIssue, 'marker'>[];
  /** Those without a proof, past the limit, or refused by GitHub. */
  others: PlacedFinding[];
  /** How many have been filed before. */
  known: number;
  hasFailed: boolean;
  explanations: string[];
}

export async function fileFindings(
  github: GitHub,
  inspector: Inspector,
  proposal: Proposal,
  { settings, runUrl, mayFile }: { settings: Settings; runUrl: string; mayFile: boolean },
): Promise<FiledHunt> {
  const { id, base: commit, review: { findings } = NO_FINDINGS } = proposal;
  // Read anew, since another hunt may have filed meanwhile.
  const earlier = await filedFindings(github);
  const placed = await placeFindings(inspector, { commit }, findings, earlier, (all) => [...all]);
  const filed: FiledHunt['filed'] = earlier.filter((issue) => issue.proposal === id);
  const hunt: FiledHunt = {
    filed,
    others: [],
    known: Math.max(0, findings.length - placed.findings.length - filed.length),
    hasFailed: false,
    explanations: [],
  };
  const tests = earlier.map(({ test }) => test);
  const redact = (text: string): string => inspector.redactor.redact(text);

  const file = async (finding: PlacedFinding): Promise<void> => {
    const body = redact(issueBody(finding, proposal, settings.trigger_phrase, runUrl));
    const find = async (): Promise<FiledFinding | undefined> =>
      (await filedFindings(github)).find((issue) => findingId(issue) === findingId(finding));
    const issue = await github.createOnce(() => createIssue(github, issueTitle(redact(finding.body)), body), find);
    filed.push(issue);
    tests.push(finding.proof);
    if (settings.labels.length > 0)
      await tryStep('labels', hunt.explanations, () => addLabels(github, issue.number, settings.labels));
  };
  for (const finding of placed.findings) {
    if (
      earlier.some((issue) => findingId(issue) === findingId(finding)) ||
      tests.some((test) => isSameTest(test, finding.proof))
    )
      hunt.known++;
    else if (!finding.proof || !mayFile || hunt.hasFailed || filed.length >= MAX_FILED) hunt.others.push(finding);
    else if (!(await tryStep('finding', hunt.explanations, () => file(finding)))) {
      hunt.hasFailed = true;
      hunt.others.push(finding);
    }
  }
  return hunt;
}
