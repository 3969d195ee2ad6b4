import { NOT_REPEATED, statusOf, type GitHub } from './client.js';
import { allPages, type Page } from './comments.js';

/** A comment in a review thread, or the text of a review itself. */
export interface ReviewComment {
  id: number;
  body: string;
  /** As REST spells it, with `[bot]`. */
  author?: string;
  createdAt: string;
  editedAt?: string;
  isMinimized: boolean;
}

export interface ReviewThread {
  nodeId: string;
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  line?: number;
  /** The first line, if the comment is on several. */
  startLine?: number;
  hunk: string;
  /** The first names the thread. */
  comments: (ReviewComment & { review?: number })[];
}

export interface Reviews {
  threads: ReviewThread[];
  /** The newest reviews' own texts. */
  summaries: ReviewComment[];
}

interface ReviewCommentNode {
  fullDatabaseId: string;
  body: string;
  author: { login: string; __typename: string } | null;
  createdAt: string;
  lastEditedAt: string | null;
  isMinimized: boolean;
}
type CommentNode = ReviewCommentNode & { diffHunk: string; pullRequestReview: { fullDatabaseId: string } | null };

interface ThreadNode {
  id: string;
  isResolved: boolean;
  isOutdated: boolean;
  path: string;
  line: number | null;
  originalLine: number | null;
  startLine: number | null;
  originalStartLine: number | null;
  comments: Page<CommentNode>;
}

const PAGE = 'pageInfo { hasNextPage endCursor }';
const COMMENT_FIELDS = 'fullDatabaseId body author { login __typename } createdAt lastEditedAt isMinimized';
const COMMENTS = `nodes { ${COMMENT_FIELDS} diffHunk pullRequestReview { fullDatabaseId } } ${PAGE}`;
const THREADS = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviews(last: 20) { nodes { ${COMMENT_FIELDS} } }
    reviewThreads(first: 100, after: $after) {
      nodes { id isResolved isOutdated path line originalLine startLine originalStartLine
        comments(first: 20) { ${COMMENTS} } } ${PAGE} } } } }`;
const MORE_COMMENTS = `query ($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENTS} } } } }`;
const RESOLVE = 'mutation ($id: ID!) { resolveReviewThread(input: { threadId: $id }) { clientMutationId } }';

function reviewCommentOf({
  fullDatabaseId,
  body,
  author,
  createdAt,
  lastEditedAt,
  isMinimized,
}: ReviewCommentNode): ReviewComment {
  const login = author?.__typename === 'Bot' ? `${author.login}[bot]` : author?.login;
  return {
    id: Number(fullDatabaseId),
    body,
    author: login,
    createdAt,
    editedAt: lastEditedAt ?? undefined,
    isMinimized,
  };
}

async function threadOf(github: GitHub, node: ThreadNode): Promise<ReviewThread> {
  type Data = { node: { comments: Page<CommentNode> } };
  const more = async (after: string | null): Promise<Page<CommentNode>> =>
    (await github.graphql<Data>(MORE_COMMENTS, { id: node.id, after })).node.comments;
  const comments = await allPages(more, node.comments);
  return {
    nodeId: node.id,
    isResolved: node.isResolved,
    isOutdated: node.isOutdated,
    path: node.path,
    line: node.line ?? node.originalLine ?? undefined,
    startLine: (node.line === null ? node.originalStartLine : node.startLine) ?? undefined,
    hunk: comments[0]?.diffHunk ?? '',
    comments: comments.map((comment) => ({
      ...reviewCommentOf(comment),
      review: Number(comment.pullRequestReview?.fullDatabaseId) || undefined,
    })),
  };
}

/** Only GraphQL knows which threads are resolved. A server without it is taken to have none. */
export async function listReviews(github: GitHub, number: number): Promise<Reviews> {
  type Data = {
    repository: { pullRequest: { reviews: { nodes: ReviewCommentNode[] }; reviewThreads: Page<ThreadNode> } };
  };
  let summaries: ReviewComment[] = [];
  const nodes = await allPages(async (after) => {
    const { pullRequest } = (await github.graphql<Data>(THREADS, { ...github.repo, number, after })).repository;
    summaries = pullRequest.reviews.nodes.map(reviewCommentOf);
    return pullRequest.reviewThreads;
  }).catch((error: unknown) => {
    if (statusOf(error) === 404 || statusOf(error) === 405) return [];
    throw error;
  });
  const threads = await Promise.all(nodes.map((node) => threadOf(github, node)));
  return { threads: threads.filter(({ comments }) => comments.length > 0), summaries };
}

export const threadId = (thread: ReviewThread): number => thread.comments[0]?.id ?? 0;

export async function resolveThread(github: GitHub, thread: ReviewThread): Promise<void> {
  await github.graphql(RESOLVE, { id: thread.nodeId });
}

/** Sent once: wrap it in `GitHub.createOnce`. */
export async function replyToThread(github: GitHub, pull: number, thread: ReviewThread, body: string): Promise<void> {
  const reply = { ...github.repo, pull_number: pull, comment_id: threadId(thread), body };
  await github.api.pulls.createReplyForReviewComment({ ...reply, ...NOT_REPEATED });
}
