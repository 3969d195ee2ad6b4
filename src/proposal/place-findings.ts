// Checks a review against the commit that it is of, and finds each finding's lines. It may be from another job.
import { hunksOf, type LineRange } from '../git/hunks.js';
import type { Inspector } from './inspect.js';
import { overlap, placesOf, textAt, wasRaised, withSuggestion, type CodeLocation } from './quote.js';
import { toPost, type Raised, type ReviewFinding } from './review.js';

export interface PlacedFinding extends Omit<ReviewFinding, 'suggestion'> {
  /** Absent if the quote cannot be found, as when a secret was redacted from it. */
  lines?: LineRange;
  /** The part of those lines that the diff shows, which is all that a comment can be on. */
  anchor?: LineRange;
  /** What replaces all of the lines. */
  replacement?: string;
}

export interface PlacedReview {
  findings: PlacedFinding[];
  /** How many more there were than a review may have. */
  leftOut: number;
}

/** A page would alter these, and the commit made from it would not be what was tested. */
const ALTERED_BY_A_PAGE = /(?![\t\n])\p{Cc}|\uFFFD/u;

async function replacementFor(
  inspector: Inspector,
  commit: string,
  finding: ReviewFinding,
  { before, after }: CodeLocation,
): Promise<string | undefined> {
  if (finding.suggestion === undefined || (await withSuggestion(inspector, commit, finding)).objection)
    return undefined;
  const lines = before + finding.suggestion + after;
  return inspector.redactor.redact(lines) === lines && !ALTERED_BY_A_PAGE.test(lines) ? lines : undefined;
}

/** Without a `mergeBase`, no finding is known to be in the diff. */
export async function placeFindings(
  inspector: Inspector,
  { commit, mergeBase }: { commit: string; mergeBase?: string },
  findings: readonly ReviewFinding[],
  earlier: readonly Raised[],
  limited = toPost<PlacedFinding>,
): Promise<PlacedReview> {
  const { store } = inspector;
  const placed: PlacedFinding[] = [];
  for (const finding of findings) {
    const { path, quote, body, proof } = finding;
    const text = (await textAt(store, commit, path).catch(() => undefined)) ?? '';
    const [place] = placesOf(text, quote);
    if (!place) {
      placed.push({ path, quote, body, proof });
    } else if (!(await wasRaised(store, commit, { path, text, place }, earlier))) {
      const lines = { first: place.first, last: place.last };
      const hunk = mergeBase && (await hunksOf(store, mergeBase, commit, path)).find((one) => overlap(one, lines));
      const anchor = hunk
        ? { first: Math.max(hunk.first, lines.first), last: Math.min(hunk.last, lines.last) }
        : undefined;
      const replacement = await replacementFor(inspector, commit, finding, place);
      placed.push({ path, quote, body, proof, lines, anchor, replacement });
    }
  }
  const posted = limited(placed);
  return { findings: posted, leftOut: placed.length - posted.length };
}
