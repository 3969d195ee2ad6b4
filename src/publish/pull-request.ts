import { statusOf, type GitHub } from '../github/client.js';
import { listComments } from '../github/comments.js';
import { readMarker, reportsAmong } from '../github/markers.js';
import { addLabels, createPull, openPullFrom, requestReviewer, type Pull } from '../github/pulls.js';
import type { Proposal } from '../proposal/proposal.js';
import { pullTitleOf } from '../report/commit-message.js';
import { reviewerNotRequested } from '../report/publish-errors.js';
import { newPullBody, type BodyFacts } from '../report/pull-body.js';
import type { Settings } from '../settings/schema.js';
import { messageOf } from '../text/errors.js';
import { tryStep } from './optional-step.js';

interface NewPull {
  branch: string;
  base: string;
  draft: boolean;
}

async function create(github: GitHub, { branch, base, draft }: NewPull, facts: BodyFacts): Promise<Pull> {
  const fields = { head: branch, base, draft, title: pullTitleOf(facts.proposal), body: newPullBody(facts) };
  const find = (): Promise<Pull | undefined> => openPullFrom(github, branch);
  try {
    return await github.createOnce(() => createPull(github, fields), find);
  } catch (error) {
    if (draft && statusOf(error) === 422 && /draft/i.test(messageOf(error)))
      return create(github, { branch, base, draft: false }, facts);
    const existing = await find().catch(() => undefined);
    if (existing) return existing;
    throw error;
  }
}

/** Another run or a person may have been first, and then their pull request is returned. */
export async function openPull(
  github: GitHub,
  newPull: NewPull,
  facts: BodyFacts,
  { labels, reviewers }: Pick<Settings, 'labels' | 'reviewers'>,
  explanations: string[],
): Promise<Pull> {
  const pull = await create(github, newPull, facts);
  if (!wasOpenedFor(pull, facts.proposal)) return pull;
  if (labels.length > 0) await tryStep('labels', explanations, () => addLabels(github, pull.number, labels));
  for (const reviewer of reviewers) {
    await requestReviewer(github, pull.number, reviewer).catch((error: unknown) =>
      explanations.push(reviewerNotRequested(reviewer, error)),
    );
  }
  return pull;
}

export function wasOpenedFor(pull: Pull, proposal: Proposal): boolean {
  const marker = readMarker(pull.body);
  return marker?.kind === 'pull' && marker.proposal === proposal.id;
}

/** A person's description is never edited, so there the note is in a comment. In doubt, it is given again. */
export async function wasTold(github: GitHub, number: number, note: string): Promise<boolean> {
  const reports = await reportsAmong(github, await listComments(github, number).catch(() => []));
  return reports.some(({ comment }) => comment.body?.includes(note));
}
