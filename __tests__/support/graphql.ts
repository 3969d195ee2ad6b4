// GraphQL, run against GitHub's published schema: a query that GitHub would refuse fails the test.
import { schema as published } from '@octokit/graphql-schema';
import {
  buildClientSchema,
  graphql,
  type GraphQLFieldResolver,
  type GraphQLSchema,
  type IntrospectionQuery,
} from 'graphql';
import { z } from 'zod';
import { type Forge, isPull, type Issue, type Post, type Pull } from '../../src/demo/github/forge.js';
import { issueUrl, nodeId } from '../../src/demo/github/resources.js';
import { ApiError, type Routes } from '../../src/demo/github/routing.js';
import { json } from '../../src/demo/http.js';
import type { Review, Reviews, Thread, ThreadComment } from './reviews.js';

type Node = Record<string, unknown>;
type PageArguments = { first?: number; last?: number; after?: string | null; before?: string | null };
type Input<Fields> = { input: Fields };

const requestInput = z.object({ query: z.string(), variables: z.record(z.string(), z.unknown()).nullish() });
let schema: GraphQLSchema | undefined;

/** A field that is missing below would come back as null, and hide that the test proves nothing about it. */
const resolveStrictly: GraphQLFieldResolver<Node, unknown> = (node, args, _context, { parentType, fieldName }) => {
  if (!(fieldName in node)) throw new Error(`Add ${parentType.name}.${fieldName} to support/graphql.ts.`);
  const field = node[fieldName];
  return typeof field === 'function' ? field(args) : field;
};

function connection<T>(items: T[], toNode: (item: T) => Node) {
  return ({ first, last, after, before }: PageArguments): Node => {
    const size = first ?? last;
    if (size === undefined || size > 100) throw new Error('A connection needs `first` or `last`, of at most 100.');
    let [start, end] = [Number(after ?? -1) + 1, Number(before ?? items.length)];
    if (first === undefined) start = Math.max(start, end - size);
    else end = Math.min(end, start + size);
    const nodes = items.slice(start, end).map(toNode);
    return {
      nodes,
      edges: nodes.map((node, index) => ({ node, cursor: `${start + index}` })),
      totalCount: items.length,
      pageInfo: {
        hasPreviousPage: start > 0,
        hasNextPage: end < items.length,
        startCursor: `${start}`,
        endCursor: `${end - 1}`,
      },
    };
  };
}

/** Unlike REST, GraphQL gives a bot's login without its suffix. */
function actor(login: string | null): Node | null {
  if (login === null) return null;
  return { __typename: login.endsWith('[bot]') ? 'Bot' : 'User', login: login.replace('[bot]', '') };
}

function lookUp<T extends { id: number }>(records: T[], id: string): T {
  const record = records.find((candidate) => nodeId(candidate) === id);
  if (!record) throw new ApiError(404, `Could not resolve to a node with the global id of '${id}'`);
  return record;
}

function root(forge: Forge, reviews: Reviews, viewer: string): Node {
  const post = (__typename: string, record: Post & { minimized?: boolean }): Node => ({
    __typename,
    id: nodeId(record),
    databaseId: record.id,
    fullDatabaseId: `${record.id}`,
    author: actor(record.author),
    body: record.body ?? '',
    createdAt: record.createdAt,
    updatedAt: record.editedAt ?? record.createdAt,
    lastEditedAt: record.editedAt ?? null,
    editor: record.editedAt ? actor(record.author) : null,
    isMinimized: record.minimized ?? false,
    viewerDidAuthor: record.author === viewer,
  });

  const review = (record: Review): Node => ({
    ...post('PullRequestReview', record),
    state: record.state,
    submittedAt: record.createdAt,
  });

  const threadComment = (record: ThreadComment): Node => ({
    ...post('PullRequestReviewComment', record),
    path: record.thread.path,
    diffHunk: record.thread.diffHunk,
    url: reviews.commentResource(record).html_url,
    pullRequestReview: review(record.review),
  });

  const thread = (record: Thread): Node => ({
    __typename: 'PullRequestReviewThread',
    id: nodeId(record),
    path: record.path,
    line: record.outdated ? null : record.line,
    originalLine: record.line,
    startLine: null,
    originalStartLine: null,
    isResolved: record.resolved,
    isOutdated: record.outdated,
    viewerCanResolve: true,
    comments: connection(record.comments, threadComment),
  });

  const pullFields = (record: Pull): Node => ({
    isDraft: record.draft,
    isCrossRepository: record.fork !== undefined,
    baseRefName: record.base,
    headRefName: record.head,
    headRefOid: () => forge.headSha(record),
    reviews: connection(
      reviews.all.filter(({ pull }) => pull === record),
      review,
    ),
    reviewThreads: connection(
      reviews.threads.filter(({ pull }) => pull === record),
      thread,
    ),
  });

  const issue = (record: Issue): Node => ({
    ...post(isPull(record) ? 'PullRequest' : 'Issue', record),
    number: record.number,
    title: record.title,
    state: record.state.toUpperCase(),
    repository: { nameWithOwner: forge.fullName },
    timelineItems: connection([], () => ({})),
    closedByPullRequestsReferences: connection(
      forge.pulls.filter(({ body }) => new RegExp(`(closes|fixes) #${record.number}\\b`, 'i').test(body ?? '')),
      issue,
    ),
    url: issueUrl(forge, record),
    comments: connection(record.comments, (comment) => post('IssueComment', comment)),
    ...(isPull(record) && pullFields(record)),
  });

  const numbered = (records: Issue[]) => (args: { number: number }) => {
    const record = records.find(({ number }) => number === args.number);
    if (!record) throw new ApiError(404, `Could not resolve to a node with the number of ${args.number}.`);
    return issue(record);
  };

  const setDraft = (draft: boolean) => (args: Input<{ pullRequestId: string }>) => {
    if (draft && !forge.policy.drafts)
      throw new ApiError(422, 'Draft pull requests are not supported in this repository.');
    const pull = Object.assign(lookUp(forge.pulls, args.input.pullRequestId), { draft });
    return { clientMutationId: null, pullRequest: issue(pull) };
  };

  return {
    viewer: { login: viewer },
    repository: {
      issue: numbered(forge.issues.filter((record) => !isPull(record))),
      pullRequest: numbered(forge.pulls),
      issueOrPullRequest: numbered(forge.issues),
    },
    node({ id }: { id: string }) {
      const record = lookUp([...forge.issues, ...reviews.threads], id);
      return 'number' in record ? issue(record) : thread(record);
    },
    convertPullRequestToDraft: setDraft(true),
    markPullRequestReadyForReview: setDraft(false),
    resolveReviewThread: ({ input }: Input<{ threadId: string }>) => ({
      clientMutationId: null,
      thread: thread(Object.assign(lookUp(reviews.threads, input.threadId), { resolved: true })),
    }),
    addPullRequestReviewThreadReply: ({ input }: Input<{ pullRequestReviewThreadId: string; body: string }>) => ({
      clientMutationId: null,
      comment: threadComment(
        reviews.reply(lookUp(reviews.threads, input.pullRequestReviewThreadId), viewer, input.body),
      ),
    }),
  };
}

export function graphqlRoutes(forge: Forge, reviews: Reviews): Routes {
  return {
    'POST /api/graphql': async (call) => {
      const { query, variables } = call.input(requestInput);
      schema ??= buildClientSchema(published.json as IntrospectionQuery, { assumeValid: true });
      const { data, errors } = await graphql({
        schema,
        source: query,
        variableValues: variables,
        rootValue: root(forge, reviews, call.grant.login),
        fieldResolver: resolveStrictly,
      });
      // An ApiError is GitHub's answer to a sound query. Any other error is a mistake, which the action might swallow.
      const refusals = errors?.map(({ message, path, originalError }) => {
        if (!(originalError instanceof ApiError)) throw new Error(`${message}\n${query}`);
        return { type: originalError.status === 404 ? 'NOT_FOUND' : 'UNPROCESSABLE', path, message };
      });
      return json(200, { data, errors: refusals });
    },
  };
}
