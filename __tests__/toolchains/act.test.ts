import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { stringify } from 'yaml';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { ACT, example, runWorkflow } from '../support/act.js';
import {
  BUGGY_SOURCE,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  MODEL_KEY,
  scenario,
  type Scenario,
  SOURCE_PATH,
  temporaryFolder,
  TITLE,
  WRITE_TOKEN,
} from '../support/index.js';
import { describeWith } from '../support/requires.js';

const AGENT = example('agent.yml');
const NODE_24 = expect.stringMatching(/^v24\./);

describeWith(ACT, 'examples/agent.yml under act', () => {
  test('a comment runs the built action on Node.js 24, to a checked pull request', async () => {
    const s = await scenario();
    const run = await runWorkflow(s, AGENT, [FIX, FINISH]);

    expect(s.pull).toMatchObject({ title: TITLE, head: ISSUE_BRANCH, base: 'main', draft: false });
    expect(s.pull.body).toContain('npm test');
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
    expect(s.repository.text(ISSUE_BRANCH, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(s.issue.comments.at(-1)?.body).toContain(`#${s.pull.number}`);
    const outputs = { result: 'opened', verification: 'fail_then_pass', pull_request_number: String(s.pull.number) };
    expect(run.jobs).toMatchObject([{ result: 'success', outputs, summary: expect.stringContaining(TITLE) }]);
    expect(run.starts).toEqual([
      { entry: 'action.js', node: NODE_24 },
      { entry: 'post.js', node: NODE_24 },
    ]);
    const sent = JSON.stringify([run.model.requests, s.traffic.requests]);
    for (const secret of [MODEL_KEY, WRITE_TOKEN]) expect(sent).not.toContain(secret);
  });

  test.each<[string, (s: Scenario) => WorkflowEvent]>([
    ['the label', (s) => s.events.label()],
    ['a command in capitals on a later line', (s) => s.events.comment('Same here.\r\n\r\n/AGENT fix')],
  ])('%s opens a pull request', async (_, eventIn) => {
    const s = await scenario();
    const run = await runWorkflow(s, AGENT, [FIX, FINISH], { event: eventIn(s) });

    expect(run.jobs).toMatchObject([{ result: 'success', outputs: { result: 'opened' } }]);
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });

  test.each<[string, (s: Scenario) => WorkflowEvent]>([
    ['chatter', (s) => s.events.comment('Thanks, I see this too.')],
    ['a path with /agent in it', (s) => s.events.comment('Is it in src/agent/loop.ts?')],
    ['a quoted command', (s) => s.events.comment('> /agent fix\n\nDid that work?')],
    ['a comment with no body', (s) => s.events.comment(null)],
    ["a bot's comment", (s) => s.events.comment('To go on:\n/agent continue', { by: 'patchbay[bot]' })],
    ['another label', (s) => s.events.label('bug')],
  ])('%s starts no job', async (_, eventIn) => {
    const s = await scenario();
    const run = await runWorkflow(s, AGENT, [FIX, FINISH], { event: eventIn(s) });

    expect(run.jobs).toEqual([]);
    expect(s.traffic.requests).toEqual([]);
  });

  test('someone who may not write gets a job, but no model call', async () => {
    const s = await scenario();
    const event = s.events.comment('/agent fix', { by: 'stranger' });
    const run = await runWorkflow(s, AGENT, [FIX, FINISH], { event });

    expect(run.jobs).toMatchObject([{ result: 'success', outputs: { result: 'refused' } }]);
    expect(run.model.requests).toEqual([]);
    expect(s.forge.pulls).toEqual([]);
  });

  test('without the secret, the job fails and the comment names what is missing', async () => {
    const s = await scenario();
    // An empty `--secret` makes act ask for the value, so the workflow names one that does not exist.
    const workflow = path.join(temporaryFolder(), 'agent.yml');
    fs.writeFileSync(workflow, fs.readFileSync(AGENT, 'utf8').replace('secrets.ANTHROPIC_API_KEY', 'secrets.UNSET'));
    const run = await runWorkflow(s, workflow, [FIX, FINISH]);

    expect(run.jobs).toMatchObject([{ result: 'failure', outputs: { result: 'failed' } }]);
    expect(s.issue.comments.at(-1)?.body).toContain('anthropic_api_key');
  });
});

describeWith(ACT, 'runWorkflow', () => {
  function scheduled(jobs: Record<string, unknown>): string {
    const file = path.join(temporaryFolder(), 'workflow.yml');
    fs.writeFileSync(file, stringify({ on: { schedule: [{ cron: '17 4 * * *' }] }, jobs }));
    return file;
  }

  test('carries an artifact from one job to each job of a matrix', async () => {
    const s = await scenario();
    const workflow = scheduled({
      first: {
        'runs-on': 'ubuntu-latest',
        steps: [{ uses: 'actions/checkout@v7' }, { uses: 'actions/upload-artifact@v7', with: { path: SOURCE_PATH } }],
      },
      second: {
        needs: 'first',
        'runs-on': 'ubuntu-latest',
        strategy: { matrix: { folder: ['a', 'b'] }, 'max-parallel': 1 },
        steps: [
          { uses: 'actions/download-artifact@v8', with: { name: 'artifact', path: '${{ matrix.folder }}' } },
          { id: 'read', run: 'echo "source=$(cat ${{ matrix.folder }}/*)" >>"$GITHUB_OUTPUT"' },
        ],
      },
    });
    const run = await runWorkflow(s, workflow, [], { event: s.events.schedule() });

    const second = { id: 'second', result: 'success', outputs: { source: BUGGY_SOURCE.trim() } };
    expect(run.jobs).toMatchObject([
      { id: 'first', result: 'success' },
      { ...second, matrix: { folder: 'a' } },
      { ...second, matrix: { folder: 'b' } },
    ]);
  });

  test.each([
    ['a workflow that act rejects', { 'no-such-key': true, steps: [{ run: 'true' }] }, /workflow is not valid/],
    ['an action with no stand-in', { steps: [{ uses: 'example/other@v1' }] }, /no stand-in for example\/other@v1/],
  ])('throws for %s', async (_, job, message) => {
    const s = await scenario();
    const workflow = scheduled({ only: { 'runs-on': 'ubuntu-latest', ...job } });
    await expect(runWorkflow(s, workflow, [], { event: s.events.schedule() })).rejects.toThrow(message);
  });
});
