import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { validate } from '@octokit/graphql-schema';
import { GitHub } from '../../src/github/client.js';
import { minimizedComments } from '../../src/github/comments.js';
import { getIssue, pullsClosing } from '../../src/github/issues.js';
import { type Pull, setDraft } from '../../src/github/pulls.js';
import { listReviews, resolveThread } from '../../src/github/review-threads.js';

const SOURCE = path.resolve(import.meta.dirname, '../../src');

/** The documents are put together from parts, so they are collected by making each call. */
async function documentsSent(): Promise<string[]> {
  const page = (nodes: unknown[], hasNextPage = false): object => ({
    nodes,
    pageInfo: { hasNextPage, endCursor: '1' },
  });
  const data = {
    viewer: { login: 'maintainer' },
    node: { comments: page([{ fullDatabaseId: '1' }]) },
    repository: {
      issueOrPullRequest: { comments: page([]), repository: { nameWithOwner: 'a/b' }, timelineItems: page([]) },
      issue: { closedByPullRequestsReferences: page([]) },
      pullRequest: { reviews: page([]), reviewThreads: page([{ id: 'T', comments: page([], true) }]) },
    },
  };
  const documents: string[] = [];
  const url = 'http://github.invalid';
  const repository = { owner: 'a', repo: 'b', serverUrl: url, apiUrl: url, graphqlUrl: `${url}/graphql` };
  const github = new GitHub(repository, 'stand-in', async (_, init) => {
    documents.push(JSON.parse(String(init?.body)).query);
    return Response.json({ data });
  });

  await github.login();
  for (const read of [getIssue, pullsClosing]) await read(github, 1, '2026-01-01T00:00:00Z');
  await minimizedComments(github, 1);
  for (const draft of [true, false]) await setDraft(github, { node_id: 'P' } as Pull, draft);
  for (const thread of (await listReviews(github, 1)).threads) await resolveThread(github, thread);
  return documents;
}

test("every GraphQL document is valid in GitHub's schema", async () => {
  const documents = await documentsSent();

  expect(new Set(documents).size).toBe(9);
  expect(documents.flatMap((document) => validate(document).map(({ message }) => message))).toEqual([]);
});

test('the source makes no GraphQL call that the test above leaves out', () => {
  const files = fs.readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
  const callers = files.flatMap((file) => {
    const calls = fs.readFileSync(path.join(SOURCE, file), 'utf8').match(/(?<!api)\.graphql[<(]/g) ?? [];
    return calls.map(() => path.basename(file, '.ts'));
  });

  expect(callers.sort()).toEqual([
    'client',
    'comments',
    'issues',
    'issues',
    'pulls',
    'review-threads',
    'review-threads',
    'review-threads',
  ]);
});
