import * as z from 'zod';
import type { GitHub } from './client.js';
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
