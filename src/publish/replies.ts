// Answers to review threads. They wait for publishing, because only then is it known what became of the change.
import { NOT_REPEATED, type GitHub } from '../github/client.js';
import { isHarness, readMarker, writeMarker } from '../github/markers.js';
import { listReviews, resolveThread, threadId, type ReviewThread } from '../github/review-threads.js';
import type { OpenThread, ThreadReply } from '../journal/events.js';
import { quoted } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';
import { verificationOf } from '../verify/evidence.js';
import type { Inspected } from '../proposal/inspect.js';
import type { Delivery } from './publish.js';
import { attempting } from './pull-request.js';

const LONGEST_REPLY = 6000;

function fate({ commit, pull }: Delivery, number: number, { proposal, files }: Inspected, isWithheld: boolean): string {
  if (isWithheld) return 'The change to this file was withheld: see the comment on the pull request.';
  if (!commit)
    return files.length > 0 ? 'The change was not pushed: see the comment on the pull request.' : 'No change was made.';
  const place =
    pull?.number === number ? commit : `${commit}, which is not on this branch${pull ? ` but in #${pull.number}` : ''}`;
  const caveat =
    verificationOf(proposal.evidence) === 'failed' ? ' The checks fail there, so this thread stays open.' : '';
  return `This run's commit is ${place}.${caveat}`;
}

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

/** `open` comes from the event, so a proposal cannot speak in any other thread. */
export async function answerThreads(
  github: GitHub,
  number: number,
  open: readonly OpenThread[],
  change: Inspected,
  delivery: Delivery,
): Promise<void> {
  const { proposal } = change;
  const replyTo = (id: number): ThreadReply | undefined =>
    proposal.notes.replies.find(({ commentId }) => commentId === id);
  // A run that failed outright has nothing to say about any one thread.
  const hasNothing = proposal.stop.reason !== 'finished' && !delivery.commit;
  const due = open.filter(({ id, isOwed }) => replyTo(id) ?? (isOwed && !hasNothing));
  if (due.length === 0) return;
  const current = async (id: number): Promise<ReviewThread | undefined> =>
    (await listReviews(github, number)).threads.find((thread) => threadId(thread) === id);
  const { threads } = await listReviews(github, number);
  const isFixed =
    Boolean(delivery.commit) && delivery.pull?.number === number && verificationOf(proposal.evidence) !== 'failed';

  for (const thread of threads.filter((candidate) => due.some(({ id }) => id === threadId(candidate)))) {
    const id = threadId(thread);
    const reply = replyTo(id);
    const isWithheld = proposal.withheld.some(({ path }) => path === thread.path);
    const words =
      quoted(reply?.body ?? '', LONGEST_REPLY) || 'The agent gave no answer to this thread, so it stays open.';
    const body = paragraphs(
      writeMarker({ kind: 'reply', proposal: proposal.id }),
      words,
      fate(delivery, number, change, isWithheld),
    );
    const send = (): Promise<unknown> =>
      github.api.pulls.createReplyForReviewComment({
        ...github.repo,
        pull_number: number,
        comment_id: id,
        body,
        ...NOT_REPEATED,
      });
    const find = async (): Promise<true | undefined> =>
      (await isAnswered(github, await current(id), proposal.id)) || undefined;
    const isSent =
      (await isAnswered(github, thread, proposal.id)) ||
      (await attempting('answer a review thread', delivery.remarks, () => github.createOnce(send, find)));
    if (isSent && reply?.resolved && isFixed && !isWithheld && !thread.isResolved) {
      await attempting('resolve a review thread, which takes `contents: write`', delivery.remarks, () =>
        resolveThread(github, thread),
      );
    }
  }
}
