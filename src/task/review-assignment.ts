// `review`, `reproduce` and hunts, and how a later `fix` takes up what they found.
import type { StartingTest } from '../engine/task.js';
import { isHarness, readMarker } from '../github/markers.js';
import { filedFindings } from '../github/own-issues.js';
import { threadId } from '../github/review-threads.js';
import { ownReviews } from '../github/reviews.js';
import type { StoredTest } from '../proposal/review.js';
import * as answers from '../report/requests.js';
import { listedLines } from '../text/format.js';
import { decline, declineWithComment, type Assignment, type RequestContext, type Work } from './assignment.js';
import { baseOf } from './branches.js';
import { postedFindings } from './findings.js';
import type { NamedTask } from './named-task.js';

/** Other words may ask for something else, which failing tests would only hinder. */
const FIX_THE_FINDINGS =
  /^(please )?(fix|address)( (it|this|that|these|them|all|(the|your|all|these)( \w+)? (review|findings?|bugs?)))?(,? please)?[.!]*$/i;

export async function asReview(context: RequestContext, work: Work, asked: string): Promise<Assignment> {
  const { github, request, inputs } = context;
  const { task, destination } = work;
  if (!request.issue?.isPull || !destination.pull) return declineWithComment('answered', answers.REVIEW_NEEDS_PULL);
  const reviews = await ownReviews(github, destination.pull);
  const byTime = context.reports.toSorted(
    (a, b) => Date.parse(a.comment.updated_at) - Date.parse(b.comment.updated_at),
  );
  const last =
    byTime.findLast(({ record }) => record.reviewed)?.record.reviewed ??
    reviews.findLast(({ record }) => record.isWhole)?.record.commit;
  const { source } = request;
  const isStale = source.kind === 'pull' && (source.sha !== task.start || last === task.start);
  if (isStale && inputs?.mode?.trim() !== 'publish') return decline('skipped', answers.REVIEW_NOT_DUE);

  const findings = await postedFindings(github, reviews, work.reviews?.threads ?? []);
  const earlier = findings.map(({ path, quote, test, isOpen }) => ({ path, quote, test, isOpen }));
  const isFocused = listedLines(asked).length > 1;
  // Someone who asks again about the same commit wants another look at all of it.
  const since = isFocused || last === task.start ? undefined : last;
  const threads = work.reviews?.threads.filter((thread) => !findings.some((finding) => finding.thread === thread));
  return {
    ...work,
    task: { ...task, kind: 'review', threads: [], review: { since, earlier, isFocused } },
    // This run may write over the comment that knows it.
    record: { ...work.record, reviewed: last },
    reviews: work.reviews && { ...work.reviews, threads: threads ?? [] },
  };
}

/** On the base branch, even if a fix is already on its way. */
export async function asReproduction(context: RequestContext, work: Work): Promise<Assignment> {
  if (context.request.issue?.isPull) return declineWithComment('answered', answers.REPRODUCE_NEEDS_ISSUE);
  const { branch: base, commit: start } = await baseOf(context);
  // It has no branch, because nothing is pushed.
  const destination = { kind: 'agent', branch: '', base } as const;
  return { ...work, destination, task: { ...work.task, kind: 'reproduce', start } };
}

export async function assignHunt(context: RequestContext, { name, prompt, unless }: NamedTask): Promise<Work> {
  const [{ branch: base, commit: start }, filed] = await Promise.all([baseOf(context), filedFindings(context.github)]);
  const earlier = filed.map(({ path, quote, test, title }) => ({ path, quote, test, title, isOpen: false }));
  const title = answers.DEFAULT_TITLES.task(name);
  return {
    kind: 'work',
    destination: { kind: 'agent', branch: '', base },
    task: {
      kind: 'hunt',
      request: context.request.key,
      title,
      instruction: prompt,
      start,
      unless,
      review: { earlier },
    },
  };
}

async function testOfHunt({ github, request: { issue } }: RequestContext): Promise<StoredTest | undefined> {
  const marker = readMarker(issue?.body);
  const isFiled = marker?.kind === 'finding' && (await isHarness(github, { login: issue?.author ?? '' }));
  return isFiled ? marker.test : undefined;
}

/** Unless a run has pushed since, and so has had it already. */
async function withReproduction(context: RequestContext, work: Work): Promise<Work> {
  const last = context.reports.findLast(({ record }) => record.job === 'reproduce' || record.commit);
  const test = last ? last.record.test : await testOfHunt(context);
  return test ? { ...work, task: { ...work.task, startingTests: [test] } } : work;
}

/** A command in a review thread is about that thread alone. */
async function withOpenFindings({ github }: RequestContext, work: Work, pull: number): Promise<Work> {
  const { task } = work;
  const all = await postedFindings(github, await ownReviews(github, pull), work.reviews?.threads ?? []);
  const owed = task.threads?.filter(({ isOwed }) => isOwed).map(({ id }) => id) ?? [];
  const open = all
    .filter(({ isOpen }) => isOpen)
    .map(({ test, thread }) => ({ test, id: thread && threadId(thread) }))
    .filter(({ id }) => owed.length === 0 || owed.includes(id ?? 0));
  const startingTests = open.flatMap(({ test, id }): StartingTest[] =>
    test ? [{ ...test, finding: { thread: id } }] : [],
  );
  const threads = task.threads?.map((thread) => ({
    ...thread,
    isOwed: thread.isOwed || open.some(({ id }) => id === thread.id),
  }));
  return { ...work, task: { ...task, threads, startingTests } };
}

export async function withEarlierTests(context: RequestContext, work: Work): Promise<Work> {
  const { issue, source } = context.request;
  const words = work.command?.argument ?? '';
  if (!issue?.isPull)
    return source.kind === 'label' || /\b(fix|resolve|solve)\b/i.test(words) ? withReproduction(context, work) : work;
  return FIX_THE_FINDINGS.test(words) ? withOpenFindings(context, work, issue.number) : work;
}
