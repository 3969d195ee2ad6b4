// Answers to review threads. They wait for publishing, because only then is it known what became of the change.
import type { GitHub } from '../github/client.js';
import { isHarness, readMarker } from '../github/markers.js';
import { listReviews, replyToThread, resolveThread, threadId, type ReviewThread } from '../github/review-threads.js';
import type { OpenThread, ThreadReply } from '../journal/events.js';
import type { Inspected } from '../proposal/inspect.js';
import type { PublishResult } from '../report/publish-result.js';
import { threadReply } from '../report/thread-reply.js';
import { verdictOf } from '../verify/verdict/verdict.js';
import { tryStep } from './optional-step.js';

async function isAnswered(github: GitHub, thread: ReviewThread | undefined, proposal: string): Promise<boolean> {
  for (const { body, author } of thread?.comments ?? []) {
    const marker = readMarker(body);
    if (
      marker?.kind === 'reply' &&
      marker.proposal === proposal &&
      author &&
      (await isHarness(github, { login: author }))
    )
      return true;
  }
  return false;
}

/**
 * `threads` come from the event, so a proposal cannot speak in any other. Returns whether the replies are all that the
 * run has to say, as when a question was asked in threads and nowhere else.
 */
export async function answerThreads(
  github: GitHub,
  number: number,
  { threads: open, isOnlyPlace }: { threads: readonly OpenThread[]; isOnlyPlace?: boolean },
  change: Inspected,
  published: PublishResult,
): Promise<boolean> {
  const { proposal } = change;
  const { stop, notes, summary } = proposal;
  const owed = open.filter(({ isOwed }) => isOwed);
  const isAnswer = isOnlyPlace && stop.reason === 'finished' && published.result === 'answered' && !published.pull;
  // A model often answers a question in its last words, without the tool.
  const lastWords =
    isAnswer && owed.length === 1 && owed.map(({ id }) => ({ commentId: id, body: summary, resolved: false }));
  const replyTo = (id: number): ThreadReply | undefined =>
    [...notes.replies, ...(lastWords || [])].find(({ commentId }) => commentId === id);
  const isWhole =
    Boolean(isAnswer) &&
    owed.every(({ id }) => replyTo(id)?.body) &&
    notes.approvals.length + proposal.withheld.length + published.explanations.length === 0;
  // A run that failed outright has nothing to say about any one thread.
  const hasNothing = proposal.stop.reason !== 'finished' && !published.commit;
  const due = open.filter(({ id, isOwed }) => replyTo(id) ?? (isOwed && !hasNothing));
  if (due.length === 0) return false;
  const current = async (id: number): Promise<ReviewThread | undefined> =>
    (await listReviews(github, number)).threads.find((thread) => threadId(thread) === id);
  const { threads } = await listReviews(github, number);
  const isFixed = Boolean(published.commit) && published.pull?.number === number && verdictOf(proposal).isReady;

  for (const thread of threads.filter((candidate) => due.some(({ id }) => id === threadId(candidate)))) {
    const id = threadId(thread);
    const reply = replyTo(id);
    const isWithheld = proposal.withheld.some(({ path }) => path === thread.path);
    const body = threadReply({ answer: reply?.body, pull: number, isWithheld, isWhole }, change, published);
    const send = (): Promise<unknown> => replyToThread(github, number, thread, body);
    const find = async (): Promise<true | undefined> =>
      (await isAnswered(github, await current(id), proposal.id)) || undefined;
    const isSent =
      (await isAnswered(github, thread, proposal.id)) ||
      (await tryStep('reply', published.explanations, () => github.createOnce(send, find)));
    if (isSent && reply?.resolved && isFixed && !isWithheld && !thread.isResolved) {
      await tryStep('resolve', published.explanations, () => resolveThread(github, thread));
    }
  }
  const isThere = owed.every(({ id }) => threads.some((thread) => threadId(thread) === id));
  return isWhole && isThere && published.explanations.length === 0;
}
