// Posts one review, and resolves the threads whose proofs now pass. It pushes nothing, and a second call posts nothing.
import { statusOf, type GitHub } from '../github/client.js';
import { listReviews, resolveThread } from '../github/review-threads.js';
import { createReview, ownReviews, type NewReview } from '../github/reviews.js';
import type { Inspector } from '../proposal/inspect.js';
import { placeFindings, type PlacedFinding, type PlacedReview } from '../proposal/place-findings.js';
import type { Proposal } from '../proposal/proposal.js';
import { findingId, NO_FINDINGS } from '../proposal/review.js';
import { inlineComment, nowFixed, reviewBody, reviewHeadline, reviewNotPosted } from '../report/review.js';
import { postedFindings } from '../task/findings.js';
import { messageOf } from '../text/errors.js';
import { paragraphs } from '../text/format.js';
import { tryStep } from './optional-step.js';

interface ReviewTarget {
  pull: number;
  /** Where the reviewed commit left the pull request's base. */
  mergeBase?: string;
  isFocused?: boolean;
  isOnPush?: boolean;
}

export interface PostedReview {
  placed: PlacedReview;
  /** Or there was nothing to post. */
  isPosted: boolean;
  url?: string;
  explanations: string[];
}

/** GitHub refuses a whole review for one anchor, without saying which, and has been seen to keep it all the same. */
async function post(
  github: GitHub,
  pull: number,
  proposal: string,
  reviewWith: (isInline: boolean) => NewReview,
): Promise<{ url?: string }> {
  const find = async (): Promise<{ url?: string } | undefined> =>
    (await ownReviews(github, pull)).find(({ record }) => record.proposal === proposal);
  const send = (isInline: boolean): Promise<{ url?: string }> =>
    github.createOnce(() => createReview(github, pull, reviewWith(isInline)), find);
  return send(true).catch(async (error: unknown) => {
    if (statusOf(error) !== 422) throw error;
    return (await find()) ?? send(false);
  });
}

export async function publishReview(
  github: GitHub,
  inspector: Inspector,
  proposal: Proposal,
  { pull, mergeBase, isFocused, isOnPush }: ReviewTarget,
): Promise<PostedReview> {
  const { id, base: commit, review = NO_FINDINGS, stop } = proposal;
  // Read anew, since another review may have been posted while this one was made.
  const [reviews, { threads }] = await Promise.all([ownReviews(github, pull), listReviews(github, pull)]);
  const known = reviews.find(({ record }) => record.proposal === id);
  const own = new Set(known?.record.findings.map(findingId));
  const earlier = (await postedFindings(github, reviews, threads)).filter((finding) => !own.has(findingId(finding)));
  const placed = await placeFindings(inspector, { commit, mergeBase }, review.findings, earlier);
  const fixed = earlier.filter(
    (finding) => finding.isOpen && finding.test && review.fixed.includes(findingId(finding)),
  );
  const news = fixed.length > 0 ? [nowFixed(fixed.map(({ path }) => path))] : [];

  // The run's comment says so, and the next push writes over that.
  if (isOnPush && placed.findings.length + fixed.length === 0) return { placed, isPosted: true, explanations: [] };
  const isWhole = stop.reason === 'finished' && !isFocused;
  const record = { kind: 'review', proposal: id, commit, isWhole, fixed: fixed.map(findingId) } as const;
  const redact = (text: string): string => inspector.redactor.redact(text);
  const reviewWith = (isInline: boolean): NewReview => {
    const inline: PlacedFinding[] = placed.findings.filter(({ anchor }) => isInline && anchor);
    const headline = paragraphs(reviewHeadline(proposal, placed), ...news);
    return {
      commit,
      body: redact(reviewBody(headline, record, placed.findings, inline)),
      comments: inline.flatMap((one) =>
        one.anchor ? { path: one.path, ...one.anchor, body: redact(inlineComment(one)) } : [],
      ),
    };
  };

  const explanations = [...news];
  const posted =
    known ??
    (await post(github, pull, id, reviewWith).catch((error: unknown) => {
      explanations.push(reviewNotPosted(messageOf(error)));
      return undefined;
    }));
  for (const { thread } of fixed)
    if (thread) await tryStep('resolve', explanations, () => resolveThread(github, thread));
  return { placed, isPosted: Boolean(posted), url: posted?.url, explanations };
}
