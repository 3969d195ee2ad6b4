import { minimizedComments, type Comment } from '../github/comments.js';
import type { Situation } from '../task/assign.js';
import { visibleText } from '../text/visible.js';
import { conversation, freeze, openingPost } from './conversation.js';
import { NO_MATERIAL, type Material } from './material.js';

const MENTIONING_COMMENTS = 5;

/** What GitHub knows about a request, as it stood when the request was made. */
export async function gather({ github, request, reports }: Situation, comments: Comment[]): Promise<Material> {
  const { thread } = request;
  if (!thread) return NO_MATERIAL;
  const hasOthers = freeze(request, comments, reports, new Set()).comments.length > reports.length;
  const frozen = freeze(
    request,
    comments,
    reports,
    hasOthers ? await minimizedComments(github, thread.number) : new Set(),
  );
  const recent = frozen.comments.slice(-MENTIONING_COMMENTS).map(({ body }) => body ?? '');
  return {
    sections: [openingPost(thread), conversation(frozen, reports)],
    images: [],
    mentions: [thread.title, thread.body, ...recent.reverse()].map(visibleText).join('\n'),
  };
}
