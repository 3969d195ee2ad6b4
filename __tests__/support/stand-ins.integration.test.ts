// The end-to-end tests are only as strict as the stand-ins, so these try the stand-ins with the real clients.
import Anthropic from '@anthropic-ai/sdk';
import { describe, expect, test } from '@jest/globals';
import { Octokit } from '@octokit/rest';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isolatedEnvironment } from '../../src/demo/host.js';
import type { Script } from '../../src/demo/model/script.js';
import { startModel } from '../../src/demo/model/server.js';
import { basicCredential } from '../../src/demo/runner/checkout.js';
import { Job } from '../../src/demo/runner/job.js';
import {
  answer,
  closeLater,
  FIXED_SOURCE,
  MODEL_KEY,
  READ_TOKEN,
  readFile,
  scenario,
  type Scenario,
  SOURCE_PATH,
  temporaryFolder,
  TEST_PATH,
  WRITE_TOKEN,
  writeInWorkspace,
} from './index.js';

describe('GitHub', () => {
  const repo = { owner: 'example', repo: 'project' };
  const log = { debug() {}, info() {}, warn() {}, error() {} };
  const connect = (s: Scenario, auth = WRITE_TOKEN) => new Octokit({ auth, log, baseUrl: `${s.github.url}/api/v3` });

  test('refuses a write with a read token, and a body that is too long', async () => {
    const s = await scenario();
    const comment = (token: string, body: string) =>
      connect(s, token).issues.createComment({ ...repo, issue_number: 1, body });

    await expect(comment(READ_TOKEN, 'Hello')).rejects.toMatchObject({ status: 403 });
    await expect(comment(WRITE_TOKEN, 'x'.repeat(65_537))).rejects.toMatchObject({ status: 422 });
    expect(s.issue.comments).toEqual([]);
  });

  test.each([
    ['before', 0],
    ['after', 1],
  ] as const)('a fault %s a write takes effect leaves %d comments', async (when, count) => {
    const s = await scenario();
    s.traffic.fail({ on: 'POST ~/issues/1/comments', when });

    const attempt = connect(s).issues.createComment({ ...repo, issue_number: 1, body: 'Hello' });

    await expect(attempt).rejects.toMatchObject({ status: 502 });
    expect(s.issue.comments).toHaveLength(count);
  });

  test('takes a push, but not with a doubled credential or a workflow file', async () => {
    const s = await scenario();
    const home = temporaryFolder();
    const job = new Job({ forge: s.forge, event: s.events.comment(), token: WRITE_TOKEN, home, host: process.env });
    const push = (file: string, ...options: string[]) => {
      writeInWorkspace(job, { [file]: 'text\n' });
      job.git('add', file);
      job.git('-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.invalid', 'commit', '-m', file);
      const place = { cwd: job.workspace, env: isolatedEnvironment(process.env, home) };
      return promisify(execFile)('git', [...options, 'push', 'origin', 'HEAD:refs/heads/topic'], place);
    };
    const again = `http.${s.github.url}/.extraheader=Authorization: Basic ${basicCredential(WRITE_TOKEN)}`;

    await push('one.txt');
    await expect(push('two.txt', '-c', again)).rejects.toThrow('400');
    await expect(push('.github/workflows/ci.yml')).rejects.toThrow('`workflows` permission');
    expect(s.repository.changedPaths('topic')).toEqual(['one.txt']);
  });

  test("serves a fork's review threads, and notices a query that the schema does not allow", async () => {
    const s = await scenario();
    const pull = s.openPull({ 'notes.txt': 'text\n' }, { fork: 'contributor' });
    s.events.review(pull, { threads: ['Rename this.', 'And this.'] });
    const api = connect(s);
    const threads = (fields: string) =>
      api.graphql(`{ repository(owner: "example", name: "project") { pullRequest(number: 2) {
        reviewThreads(last: 1) { nodes { ${fields} } } } } }`);
    const thread = s.reviews.threads[1];

    await api.pulls.createReplyForReviewComment({
      ...repo,
      pull_number: 2,
      comment_id: thread!.comments[0]!.id,
      body: 'Done.',
    });
    await api.graphql(`mutation { resolveReviewThread(input: {threadId: "NODE_${thread!.id}"}) { thread { id } } }`);

    const nodes = [{ isResolved: true, comments: { nodes: [{ body: 'And this.' }, { body: 'Done.' }] } }];
    expect(await threads('isResolved comments(first: 5) { nodes { body } }')).toEqual({
      repository: { pullRequest: { reviewThreads: { nodes } } },
    });
    await expect(threads('isSettled')).rejects.toThrow('isSettled');
    expect(s.github.crashes).toHaveLength(1);
  });

  test("leads from a commit to its failed job's log", async () => {
    const s = await scenario();
    const pull = s.openPull({ 'notes.txt': 'text\n' });
    s.events.workflowRun(pull, { log: ['1 test failed'] });
    const { actions } = connect(s);

    const runs = await actions.listWorkflowRunsForRepo({ ...repo, head_sha: s.forge.headSha(pull) });
    const jobs = await actions.listJobsForWorkflowRun({ ...repo, run_id: runs.data.workflow_runs[0]!.id });
    const text = await actions.downloadJobLogsForWorkflowRun({ ...repo, job_id: jobs.data.jobs[0]!.id });

    expect(text.data).toMatch(/^\d{4}-\S+Z 1 test failed$/m);
  });

  test('builds and signs a commit through the Git Data API, and moves a ref only forward', async () => {
    const s = await scenario();
    const { git } = connect(s);
    const base = (await git.getCommit({ ...repo, commit_sha: s.repository.sha('main')! })).data;

    const blob = await git.createBlob({ ...repo, content: btoa(FIXED_SOURCE), encoding: 'base64' });
    const tree = await git.createTree({
      ...repo,
      base_tree: base.tree.sha,
      tree: [
        { path: SOURCE_PATH, mode: '100644', sha: blob.data.sha },
        { path: TEST_PATH, mode: '100644', sha: null },
      ],
    });
    const commit = await git.createCommit({ ...repo, message: 'Fix', tree: tree.data.sha, parents: [base.sha] });
    await git.createRef({ ...repo, ref: 'refs/heads/topic', sha: commit.data.sha });

    expect(commit.data.verification.verified).toBe(true);
    expect(s.repository.text('topic', SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(s.repository.changedPaths('topic')).toEqual([SOURCE_PATH, TEST_PATH]);
    await expect(git.updateRef({ ...repo, ref: 'heads/topic', sha: base.sha })).rejects.toThrow('fast forward');
  });
});

describe('the model', () => {
  const question: Anthropic.MessageParam = { role: 'user', content: 'A long question. '.repeat(200) };

  async function connect(script: Script) {
    const model = closeLater(await startModel(script));
    const client = new Anthropic({ apiKey: MODEL_KEY, authToken: null, baseURL: model.url, maxRetries: 0 });
    const tools: Anthropic.Tool[] = [{ name: 'read_file', input_schema: { type: 'object' } }];
    const fixed = { model: 'claude-opus-5-6', max_tokens: 1000, tools, cache_control: { type: 'ephemeral' as const } };
    return (...messages: Anthropic.MessageParam[]) => client.messages.stream({ ...fixed, messages }).finalMessage();
  }

  test('reads a continued conversation from the cache, and refuses a broken one', async () => {
    const ask = await connect([readFile('notes.txt'), answer('Done.')]);
    const first = await ask(question);
    const reply: Anthropic.MessageParam = { role: 'assistant', content: first.content };
    const { id } = first.content.find((block) => block.type === 'tool_use')!;
    const result = (content: string): Anthropic.MessageParam => ({
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: id, content }],
    });

    const second = await ask(question, reply, result('text'));

    expect(second.usage.cache_read_input_tokens).toBeGreaterThan(512);
    expect(second.usage.cache_read_input_tokens).toBe(first.usage.cache_creation_input_tokens);
    await expect(ask(question, reply, { role: 'user', content: 'Go on.' })).rejects.toThrow('tool_result');
    await expect(ask(question, reply, result('\ud83d'))).rejects.toThrow('surrogate');
    await expect(ask({ role: 'user', content: 'Edited.' }, reply, result('text'))).rejects.toThrow(
      'different conversation',
    );
  });

  test.each(['overloaded', 'drop', 'close'] as const)(
    'a stream that ends in %s gives no message',
    async (interruption) => {
      const ask = await connect([{ text: 'Half a', interruption }]);

      await expect(ask(question)).rejects.toBeInstanceOf(Anthropic.AnthropicError);
    },
  );
});
