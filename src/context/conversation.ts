import { quotation, type Section } from '../engine/prompt/prompt-context.js';
import type { Comment } from '../github/comments.js';
import type { Report } from '../github/markers.js';
import type { Issue, Request } from '../task/request.js';
import { keepEnds, takeWithin } from '../text/clip.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { visibleText } from '../text/visible.js';

const MAX_COMMENT = 12_000;

export const isAfter = (time: string, limit: string): boolean => Date.parse(time) > Date.parse(limit);

export function issueSection(issue: Issue): Section {
  return {
    weight: 2,
    render(characters) {
      const body = keepEnds(visibleText(issue.body), Math.max(500, characters)) || '(No description.)';
      const attributes = { number: issue.number, author: issue.author };
      return quotation(
        issue.isPull ? 'pull_request' : 'issue',
        attributes,
        `${withoutInvisibleCharacters(issue.title)}\n\n${body}`,
      );
    },
  };
}

/** When a request was made, and by which comment if by one. */
export type RequestTime = Pick<Request, 'at'> & Partial<Pick<Request, 'source'>>;

export interface CommentsAtRequest {
  comments: Comment[];
  editedSince: number;
}

/**
 * The comments that the asker could have read. The harness's own reports stay even if they are newer,
 * because a request may have waited in the queue behind the run that wrote them.
 */
export function commentsAtRequest(
  request: RequestTime,
  comments: Comment[],
  reports: Report[],
  minimized: Set<number>,
): CommentsAtRequest {
  const finished = new Set(reports.filter(({ record }) => record.state !== 'running').map(({ comment }) => comment));
  const reported = new Set(reports.map(({ comment }) => comment));
  // Times have whole seconds, so the order of ids settles what came within the request's own second.
  const newestId = request.source?.kind === 'comment' ? request.source.id : Infinity;
  const wasThere = (comment: Comment): boolean =>
    !isAfter(comment.created_at, request.at) &&
    !(comment.id >= newestId && !isAfter(request.at, comment.created_at)) &&
    !reported.has(comment) &&
    !minimized.has(comment.id);
  const isEdited = (comment: Comment): boolean => isAfter(comment.updated_at, request.at);
  return {
    comments: comments.filter((comment) => finished.has(comment) || (wasThere(comment) && !isEdited(comment))),
    editedSince: comments.filter((comment) => wasThere(comment) && isEdited(comment)).length,
  };
}

export function conversationSection({ comments, editedSince }: CommentsAtRequest, reports: Report[]): Section {
  const ours = new Set(reports.map(({ comment }) => comment));
  function* newestFirst(longest: number, allowance: ParseAllowance): Generator<string> {
    for (const comment of comments.toReversed()) {
      const text = keepEnds(visibleText(comment.body ?? '', allowance), longest);
      yield ours.has(comment)
        ? quotation('report', {}, text)
        : quotation('comment', { author: comment.user?.login ?? 'ghost' }, text);
    }
  }
  return {
    weight: 3,
    render(characters) {
      const longest = Math.max(300, Math.min(MAX_COMMENT, characters - 200));
      const texts = newestFirst(longest, ParseAllowance.forSection(characters));
      const kept = takeWithin(texts, characters, (text) => text.length + 2).reverse();
      return paragraphs(
        kept.length < comments.length &&
          `[Left out for length: ${count(comments.length - kept.length, 'older comment')}.]`,
        editedSince > 0 && `[Left out because of edits after the request: ${count(editedSince, 'comment')}.]`,
        ...kept,
      );
    },
  };
}
