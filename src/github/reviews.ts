// Whole reviews. Their threads are in review-threads.ts.
import * as z from 'zod';
import { NOT_REPEATED, type GitHub } from './client.js';
import { isHarness, readMarker, type ReviewRecord } from './markers.js';
import { userSchema } from './pulls.js';

const reviewSchema = z.object({
  body: z.string().nullish(),
  user: userSchema.nullish(),
  html_url: z.string().nullish(),
});

export interface OwnReview {
  record: ReviewRecord;
  url?: string;
}

export interface NewReview {
  commit: string;
  body: string;
  comments: { path: string; first: number; last: number; body: string }[];
}

/** Those that the harness posted, oldest first. */
export async function ownReviews(github: GitHub, number: number): Promise<OwnReview[]> {
  const query = { ...github.repo, pull_number: number, per_page: 100 };
  const own: OwnReview[] = [];
  for (const review of z.array(reviewSchema).parse(await github.api.paginate(github.api.pulls.listReviews, query))) {
    const record = readMarker(review.body);
    if (record?.kind === 'review' && (await isHarness(github, review.user)))
      own.push({ record, url: review.html_url ?? undefined });
  }
  return own;
}

/** Sent once: wrap it in `GitHub.createOnce`. Only `COMMENT` works everywhere, on the agent's own pull requests too. */
export async function createReview(github: GitHub, number: number, review: NewReview): Promise<{ url?: string }> {
  const side = 'RIGHT';
  const { data } = await github.api.pulls.createReview({
    ...github.repo,
    pull_number: number,
    commit_id: review.commit,
    event: 'COMMENT',
    body: review.body,
    comments: review.comments.map(({ path, first, last, body }) => ({
      path,
      body,
      line: last,
      side,
      ...(first < last && { start_line: first, start_side: side }),
    })),
    ...NOT_REPEATED,
  });
  return { url: data.html_url };
}
