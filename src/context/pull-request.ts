import { element, quotation, type Section } from '../engine/prompt/prompt-context.js';
import type { Task } from '../engine/task.js';
import { threadId, type ReviewComment, type Reviews, type ReviewThread } from '../github/review-threads.js';
import { isUnedited } from '../task/pull-assignment.js';
import type { Request } from '../task/request.js';
import { clipLines, keepEnds, takeWithin } from '../text/clip.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { visibleText } from '../text/visible.js';
import { isAfter } from './conversation.js';

const HUNK_LINES = 6;
const MAX_COMMENT = 6000;
const ANSWER_THEM =
  ' Answer each that is required, and any other that you fix, with reply_to_thread: say what you changed, or why you did not.';

/** The comments of one review all count as written when it was submitted, whichever of its events came first. */
export function reviewsAtRequest({ threads, summaries }: Reviews, request: Request): Reviews {
  const { at, source } = request;
  const review = source.kind === 'review' ? source.id : source.kind === 'review_comment' ? source.review : undefined;
  const wasThere = (comment: ReviewComment, isOfRequest: boolean): boolean =>
    isUnedited(request, comment) && (isOfRequest || !isAfter(comment.createdAt, at));
  const kept = threads.map((thread) => ({
    ...thread,
    comments: thread.comments.map((comment) =>
      wasThere(comment, review !== undefined && comment.review === review) ? comment : { ...comment, body: '' },
    ),
  }));
  return {
    threads: kept.filter(({ comments }) => comments.some(({ body }) => body)),
    summaries: summaries.filter(
      (summary) =>
        summary.body &&
        wasThere(summary, summary.id === review) &&
        !(source.kind === 'review' && summary.id === review),
    ),
  };
}

/** A hunk ends at the comment's last line. The range counts lines of one side, and those of the other lie between. */
function hunkOf({ hunk, line = 0, startLine = line }: ReviewThread): string {
  const lines = hunk.split('\n');
  const otherSide = lines.at(-1)?.startsWith('-') ? '+' : '-';
  let start = lines.length;
  for (let left = line - startLine + 1; left > 0 && start > 0;) {
    if (!lines[--start]?.startsWith(otherSide)) left--;
  }
  return lines.slice(Math.max(0, Math.min(start, lines.length - HUNK_LINES))).join('\n');
}

export function reviewSection({ threads, summaries }: Reviews, task: Task): Section {
  const owed = new Set(task.threads?.filter(({ isOwed }) => isOwed).map(({ id }) => id));
  return {
    weight: 6,
    render(characters, mayShow) {
      const allowance = ParseAllowance.forSection(characters);
      const quote = (tag: string, { author, body }: ReviewComment, limit: number): string =>
        quotation(
          tag,
          { author: author ?? 'ghost' },
          keepEnds(visibleText(body, allowance), Math.min(MAX_COMMENT, limit)),
        );
      const share = Math.max(400, characters / Math.max(4, owed.size));
      const render = (thread: ReviewThread): string => {
        const [opening, ...replies] = thread.comments.filter(({ body }) => body);
        const first = opening && quote('comment', opening, share);
        const newest: string[] = [];
        let left = share;
        for (const reply of replies.toReversed()) {
          const text = quote('comment', reply, share);
          left -= text.length;
          if (left < 0 && newest.length > 0) break;
          newest.unshift(text);
        }
        const hunk = keepEnds(clipLines(hunkOf(thread), 200), Math.max(1500, share));
        const inner = [
          mayShow(thread.path) && share > 1000 && quotation('diff', {}, withoutInvisibleCharacters(hunk)),
          first,
          newest.length < replies.length && `[Left out: ${count(replies.length - newest.length, 'reply', 'replies')}.]`,
          ...newest,
        ];
        const attributes = {
          comment_id: threadId(thread),
          path: thread.path,
          ...(thread.startLine && thread.startLine !== thread.line
            ? { lines: `${thread.startLine}-${thread.line}` }
            : { line: thread.line }),
          outdated: thread.isOutdated ? 'yes' : undefined,
        };
        return element(
          'thread',
          { ...attributes, answer: owed.has(threadId(thread)) ? 'required' : undefined },
          inner.filter(Boolean).join('\n'),
        );
      };
      const isOwed = (thread: ReviewThread): boolean => owed.has(threadId(thread));
      const ordered = [...threads.filter(isOwed), ...threads.filter((thread) => !isOwed(thread)).reverse()];
      function* texts(): Generator<string> {
        for (const thread of ordered) yield render(thread);
        for (const summary of summaries.toReversed()) yield quote('review', summary, share);
      }
      const kept = takeWithin(texts(), characters, (text) => text.length + 2);
      const reviewsLeftOut = summaries.length - Math.max(0, kept.length - threads.length);
      return paragraphs(
        threads.length > 0 && `Unresolved review threads.${task.threads?.length === 0 ? '' : ANSWER_THEM}`,
        ...kept,
        kept.length < threads.length && `[Left out for length: ${count(threads.length - kept.length, 'thread')}.]`,
        reviewsLeftOut > 0 && `[Left out for length: ${count(reviewsLeftOut, 'older review')}.]`,
      );
    },
  };
}
