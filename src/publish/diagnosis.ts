// One issue for a red branch that the agent did not repair.
import type { GitHub } from '../github/client.js';
import { createComment } from '../github/comments.js';
import { writeMarker } from '../github/markers.js';
import { createIssue, diagnosisOf, updateIssue } from '../github/own-issues.js';
import { branchTip } from '../github/repository.js';
import type { Proposal } from '../proposal/proposal.js';
import * as text from '../report/red-branch.js';
import type { CiSource } from '../task/ci-events.js';
import { hasPassedWhole, readCiState, type CiReader } from '../task/ci-state.js';

/** Returns where it is, in words. */
export async function keepDiagnosis(
  github: GitHub,
  { branch, url, workflow }: { branch: string; url?: string; workflow?: string },
  proposal: Proposal,
  runUrl: string,
): Promise<string> {
  const marker = writeMarker({ kind: 'diagnosis', branch, request: proposal.request, workflow });
  const body = `${marker}\n\n${text.diagnosisText(branch, url, proposal, runUrl)}`;
  const find = (): ReturnType<typeof diagnosisOf> => diagnosisOf(github, branch);
  const known = await find();
  if (known) await updateIssue(github, known.number, { body });
  const issue = known ?? (await github.createOnce(() => createIssue(github, text.diagnosisTitle(branch), body), find));
  return text.diagnosisKept(issue.number, issue.url);
}

/** Only once all of CI has passed at the branch's tip. */
export async function closeDiagnosis(reader: CiReader, branch: string, source: CiSource): Promise<void> {
  const { github } = reader;
  const issue = await diagnosisOf(github, branch);
  if (!issue || (await branchTip(github, branch)) !== source.sha) return;
  const ci = await readCiState(reader, source.sha, source);
  // A nightly workflow does not run for the next push.
  const workflow = issue.marker.kind === 'diagnosis' && issue.marker.workflow;
  if (!hasPassedWhole(ci) || (workflow && !hasPassedWhole(ci, workflow))) return;
  await updateIssue(github, issue.number, { state: 'closed' });
  await createComment(github, issue.number, text.greenAgain(branch, source.sha, source.url));
}
