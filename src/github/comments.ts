import * as z from 'zod';
import { NOT_REPEATED, statusOf, type GitHub } from './client.js';
import { userSchema } from './pulls.js';

export const commentSchema = z.object({
  id: z.number(),
  body: z.string().nullish(),
  user: userSchema.nullish(),
  created_at: z.string(),
  updated_at: z.string(),
});
export type Comment = z.infer<typeof commentSchema>;

/** Oldest first, every page. */
export async function listComments(github: GitHub, number: number): Promise<Comment[]> {
  const query = { ...github.repo, issue_number: number, per_page: 100 };
  return z.array(commentSchema).parse(await github.api.paginate(github.api.issues.listComments, query));
}

/** Lists what was written or edited from `since` on. While nothing changes, asking again costs none of the rate limit. */
export function commentPoller({ api, repo }: GitHub, number: number, since: string): () => Promise<Comment[]> {
  const query = { ...repo, issue_number: number, since, per_page: 100, ...NOT_REPEATED };
  let known: { etag?: string; comments: Comment[] } = { comments: [] };
  return async () => {
    try {
      const conditional = known.etag ? { 'if-none-match': known.etag } : {};
      const { data, headers } = await api.issues.listComments({ ...query, headers: conditional });
      // A full first page stays the same when more is written.
      const isWhole = data.length < query.per_page;
      const comments = z
        .array(commentSchema)
        .parse(isWhole ? data : await api.paginate(api.issues.listComments, query));
      known = { etag: isWhole ? headers.etag : undefined, comments };
    } catch (error) {
      if (statusOf(error) !== 304) throw error;
    }
    return known.comments;
  };
}

/** Sent once: wrap it in `GitHub.createOnce`. Returns the comment's id. */
export async function createComment(github: GitHub, number: number, body: string): Promise<number> {
  const { data } = await github.api.issues.createComment({
    ...github.repo,
    issue_number: number,
    body,
    ...NOT_REPEATED,
  });
  if (data.user) github.learnLogin(data.user.login);
  return data.id;
}

export async function updateComment(github: GitHub, id: number, body: string): Promise<void> {
  await github.api.issues.updateComment({ ...github.repo, comment_id: id, body });
}

/** The HTML of an issue, comment or review. `apiPath` is its REST path beneath the repository. */
export async function renderedBody(github: GitHub, apiPath: string): Promise<string> {
  const headers = { accept: 'application/vnd.github.full+json' };
  const response = await github.api.request(`GET /repos/{owner}/{repo}/${apiPath}`, { ...github.repo, headers });
  return (response.data as { body_html?: string }).body_html ?? '';
}

export type ReactionTarget = { kind: 'comment' | 'review_comment'; id: number } | { kind: 'issue'; number: number };

export async function addEyesReaction({ api, repo }: GitHub, target: ReactionTarget): Promise<void> {
  const eyes = { ...repo, content: 'eyes' } as const;
  if (target.kind === 'issue') await api.reactions.createForIssue({ ...eyes, issue_number: target.number });
  else if (target.kind === 'comment') await api.reactions.createForIssueComment({ ...eyes, comment_id: target.id });
  else await api.reactions.createForPullRequestReviewComment({ ...eyes, comment_id: target.id });
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export async function allPages<Node>(
  fetchPage: (after: string | null) => Promise<Page<Node>>,
  first?: Page<Node>,
): Promise<Node[]> {
  let page = first ?? (await fetchPage(null));
  const nodes = [...page.nodes];
  while (page.pageInfo.hasNextPage) {
    page = await fetchPage(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

const COMMENTS = `comments(first: 100, after: $after) {
  nodes { fullDatabaseId isMinimized } pageInfo { hasNextPage endCursor } }`;
const MINIMIZED = `query ($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { issueOrPullRequest(number: $number) {
    ... on Issue { ${COMMENTS} } ... on PullRequest { ${COMMENTS} } } } }`;

/** Comments that a moderator has hidden. Only GraphQL knows, and a server without it has no such thing. */
export async function minimizedComments(github: GitHub, number: number): Promise<Set<number>> {
  type Node = { fullDatabaseId: string; isMinimized: boolean };
  type Data = { repository: { issueOrPullRequest: { comments: Page<Node> } } };
  const nodes = await allPages(async (after) => {
    const data = await github.graphql<Data>(MINIMIZED, { ...github.repo, number, after });
    return data.repository.issueOrPullRequest.comments;
  }).catch(() => []);
  return new Set(nodes.filter((node) => node.isMinimized).map((node) => Number(node.fullDatabaseId)));
}

export async function deleteComment(github: GitHub, id: number): Promise<void> {
  await github.api.issues.deleteComment({ ...github.repo, comment_id: id });
}
