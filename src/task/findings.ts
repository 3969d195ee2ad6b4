// What the harness's earlier reviews of a pull request raised, and what has become of each finding.
import type { EarlierFinding } from '../engine/task.js';
import type { GitHub } from '../github/client.js';
import { isHarness, readMarker } from '../github/markers.js';
import type { ReviewThread } from '../github/review-threads.js';
import type { OwnReview } from '../github/reviews.js';
import { findingId } from '../proposal/review.js';

interface PostedFinding extends EarlierFinding {
  thread?: ReviewThread;
}

/** A review's own marker names all of its findings, so one whose comment was deleted is still remembered. */
export async function postedFindings(
  github: GitHub,
  reviews: readonly OwnReview[],
  threads: readonly ReviewThread[],
): Promise<PostedFinding[]> {
  const fixed = new Set(reviews.flatMap(({ record }) => record.fixed));
  const byId = new Map<string, PostedFinding>();
  for (const { isInline, ...raised } of reviews.flatMap(({ record }) => record.findings))
    byId.set(findingId(raised), { ...raised, isOpen: !isInline && !fixed.has(findingId(raised)) });
  for (const thread of threads) {
    const [first] = thread.comments;
    const marker = readMarker(first?.body);
    if (marker?.kind !== 'finding' || !first?.author || !(await isHarness(github, { login: first.author }))) continue;
    const { path, quote, test } = marker;
    byId.set(findingId(marker), { path, quote, test, thread, isOpen: !thread.isResolved && !first.isMinimized });
  }
  return [...byId.values()];
}
