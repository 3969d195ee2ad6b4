// Which review threads speak to the agent. GitHub wraps each reply in a review of its own, whoever it is for.
import type { GitHub } from '../github/client.js';
import { isHarness, readMarker } from '../github/markers.js';
import { isBot } from '../github/pulls.js';
import type { ReviewThread } from '../github/review-threads.js';
import type { RequestContext } from './assignment.js';
import { findCommand, mentionsIn } from './command.js';

type ThreadComment = ReviewThread['comments'][number];

/** With a personal token, the account's owner writes under the harness's name too. */
async function isByHarness(github: GitHub, comment: ThreadComment | undefined): Promise<boolean> {
  const author = { login: comment?.author ?? '' };
  return (isBot(author) || readMarker(comment?.body) !== undefined) && isHarness(github, author);
}

async function answersHarness(
  { github }: RequestContext,
  { comments }: ReviewThread,
  reply: ThreadComment,
): Promise<boolean> {
  const earlier = comments.slice(0, comments.indexOf(reply));
  const answered = earlier.findLast(({ author, body }) => author !== reply.author || readMarker(body));
  const name = answered?.author?.replace(/\[bot\]$/, '').toLowerCase();
  return mentionsIn(reply.body).every((login) => login.toLowerCase() === name) && isByHarness(github, answered);
}

/** `isAsked` picks out the comments of this request. */
export async function threadsThatAsk(
  context: RequestContext,
  threads: readonly ReviewThread[],
  isAsked: (comment: ThreadComment) => boolean,
): Promise<ReviewThread[]> {
  const { request, settings } = context;
  const { source } = request;
  const touched = threads.filter(({ comments }) => comments.some(isAsked));
  const opensThreads = touched.some(({ comments: [first] }) => first && isAsked(first));
  if (opensThreads || (source.kind === 'review' && (source.requestsChanges || request.command))) return touched;

  const asking: ReviewThread[] = [];
  for (const thread of touched)
    for (const reply of thread.comments.filter(isAsked))
      if (
        !asking.includes(thread) &&
        (findCommand(reply.body, settings.trigger_phrase) ?? (await answersHarness(context, thread, reply)))
      )
        asking.push(thread);
  return asking;
}

/** Such a run leaves no comment, so its reply is what shows that the request has been dealt with. */
export async function wasAnsweredInThreads(
  { github, request }: RequestContext,
  threads: readonly ReviewThread[],
): Promise<boolean> {
  const reply = threads
    .flatMap(({ comments }) => comments)
    .find(({ body }) => {
      const marker = readMarker(body);
      return marker?.kind === 'reply' && marker.request === request.key;
    });
  return isByHarness(github, reply);
}
