// The events are Gitea's own webhook payloads. Only the runner and the model are stand-ins.
import { EventEmitter, once } from 'node:events';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { listen } from '../../src/demo/http.js';
import type { Script } from '../../src/demo/model/script.js';
import { type Account, type Gitea, GITEA, startGitea } from '../support/gitea.js';
import {
  closeLater,
  editFile,
  FINISH,
  FIX,
  ISSUE,
  ISSUE_BRANCH,
  type Run,
  scenario,
  SOURCE_PATH,
  TITLE,
  WRONG_FIX,
} from '../support/index.js';
import { describeWith } from '../support/requires.js';

type Listed = { body: string; user: { login: string } }[];

describeWith([GITEA], 'on Gitea', () => {
  let gitea: Gitea;
  let repositories = 0;
  beforeAll(async () => void (gitea = await startGitea()));
  afterAll(() => gitea?.stop());

  /** A new repository with the usual bug, and issue 1 about it. */
  async function project(botPermission = 'admin') {
    const s = await scenario();
    const name = `project-${++repositories}`;
    const repo = `/repos/maintainer/${name}`;
    const deliveries = new EventEmitter();
    const hook = closeLater(
      await listen(({ body }) => {
        const payload = JSON.parse(body.toString()) as { action: string; sender: { login: string } };
        deliveries.emit(`${payload.action} by ${payload.sender.login}`, payload);
        return Promise.resolve({ status: 204 });
      }),
    );
    await gitea.api('maintainer', 'POST /user/repos', { name });
    await gitea.api('maintainer', `PUT ${repo}/collaborators/patchbay`, { permission: botPermission });
    s.repository.git(
      'push',
      `${gitea.url.replace('//', `//x:${gitea.tokens.maintainer}@`)}/maintainer/${name}`,
      'main',
    );
    await gitea.api('stranger', `POST ${repo}/issues`, ISSUE);
    const config = { url: hook.url, content_type: 'json' };
    const events = ['issue_comment', 'pull_request_comment', 'issue_label'];
    await gitea.api('maintainer', `POST ${repo}/hooks`, { type: 'gitea', active: true, events, config });

    const env = {
      GITHUB_SERVER_URL: gitea.url,
      GITHUB_API_URL: `${gitea.url}/api/v1`,
      GITHUB_GRAPHQL_URL: '',
      GITHUB_REPOSITORY: `maintainer/${name}`,
    };
    const run = (event: WorkflowEvent, script: Script, inputs?: Record<string, string>): Promise<Run> =>
      s.run(script, { event, env, inputs, token: gitea.tokens.patchbay });

    /** Does something on Gitea, and returns the payload that it sends for that. */
    async function payloadOf(
      action: string,
      actor: Account,
      route: string,
      body: object,
    ): Promise<WorkflowEvent['payload']> {
      const delivered = once(deliveries, `${action} by ${actor}`);
      await gitea.api(actor, `POST ${repo}${route}`, body);
      return (await delivered)[0] as WorkflowEvent['payload'];
    }
    async function ask(actor: Account, number: number, script: Script): Promise<Run> {
      const payload = await payloadOf('created', actor, `/issues/${number}/comments`, { body: '/agent fix' });
      return run({ name: 'issue_comment', actor, payload }, script);
    }
    const get = <Data = Listed>(route: string): Promise<Data> => gitea.api<Data>('maintainer', `GET ${repo}${route}`);
    const reports = async (number: number): Promise<string[]> =>
      (await get(`/issues/${number}/comments`)).flatMap(({ body, user }) => (user.login === 'patchbay' ? body : []));
    return { repo, run, payloadOf, ask, get, reports };
  }

  test('a comment on an issue becomes a checked pull request, and a stranger is refused', async () => {
    const { ask, get, reports } = await project();

    const refused = await ask('stranger', 1, [FIX, FINISH]);
    const run = await ask('maintainer', 1, [FIX, FINISH]);

    expect(refused.outputs.result).toBe('refused');
    expect(run.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass', pull_request_number: '2' });
    expect(run.model.prompt).toContain(ISSUE.body);
    expect(await get('/pulls')).toMatchObject([
      {
        title: TITLE,
        body: expect.stringContaining('Closes #1'),
        head: { ref: ISSUE_BRANCH, sha: run.outputs.commit_sha },
      },
    ]);
    expect(await get('/pulls/2/files')).toMatchObject([{ filename: SOURCE_PATH }]);
    expect(await reports(1)).toEqual([expect.stringContaining('Opened [#2]')]);
  });

  test.each([
    ['issue', 1],
    ['pull request', 2],
  ])('failing work is no draft but says so, and asking again on the %s adds to it', async (_, number) => {
    const { ask, get } = await project();
    await ask('maintainer', 1, [WRONG_FIX, FINISH]);
    expect(await get('/pulls')).toMatchObject([{ draft: false, body: expect.stringContaining('❌') }]);

    const run = await ask('maintainer', number, [editFile(SOURCE_PATH, 'round', 'ceil'), FINISH]);

    expect(run.outputs).toMatchObject({ result: 'updated', verification: 'fail_then_pass' });
    expect(await get('/pulls')).toMatchObject([{ body: expect.stringContaining('✅') }]);
    expect(await get('/pulls/2/commits')).toHaveLength(2);
  });

  test('a scheduled task opens a pull request, and a label starts nothing', async () => {
    const { repo, run, payloadOf } = await project();
    await gitea.api('maintainer', `POST ${repo}/labels`, { name: 'agent', color: '#000000' });
    const payload = await payloadOf('label_updated', 'maintainer', '/issues/1/labels', { labels: ['agent'] });

    const labelled = await run({ name: 'issues', actor: 'maintainer', payload }, [FIX, FINISH]);
    const scheduled = await run({ name: 'schedule', actor: 'maintainer', payload: {} }, [FIX, FINISH], {
      prompt: 'Fix it.',
    });

    expect([labelled.outputs.result, scheduled.outputs.result]).toEqual(['skipped', 'opened']);
  });

  test('a token that may not read permissions fails before any model call', async () => {
    const run = await (await project('write')).ask('maintainer', 1, [FIX, FINISH]);
    expect([run.outputs.result, run.model.requests]).toEqual(['failed', []]);
    expect(run.log).toMatch(/permission of maintainer.*admin of the repository/);
  });
});
