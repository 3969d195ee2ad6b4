import { addEyesReaction, type ReactionTarget } from '../github/comments.js';
import { progressReport, STARTING } from '../report/comment.js';
import type { Request } from '../task/request.js';
import type { Connections } from './connections.js';
import type { LiveComment } from './live-comment.js';
import type { SavedState } from './saved-state.js';

/** Shows that the request was seen, and keeps the comment up to date. The work waits for none of this. */
export function showProgress(
  { action, github, journal }: Connections,
  state: SavedState,
  comment: LiveComment,
  { source }: Request,
  threadComment: number | undefined,
): void {
  // A question in a thread is answered there, with no comment beside it.
  if (threadComment)
    return void addEyesReaction(github, { kind: 'review_comment', id: threadComment }).catch(() => undefined);
  let phase = STARTING;
  const render = (): string => progressReport(phase, journal.summary, action.runUrl);
  comment.begin(state.current.record, render());
  journal.subscribe((event) => {
    if (event.type === 'phase') phase = event.text;
    if (['phase', 'todos', 'spent'].includes(event.type)) comment.update(state.current.record, render);
  });

  // Nobody asked, so nobody waits to see it acknowledged.
  if (source.kind === 'pull') return;
  const isComment = source.kind === 'comment' || source.kind === 'review_comment';
  const target: ReactionTarget = isComment ? source : { kind: 'issue', number: comment.issue };
  addEyesReaction(github, target).catch(() => undefined);
}
