import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import type { Responder } from '../../src/demo/model/script.js';
import { ACT, example, runWorkflow } from '../support/act.js';
import {
  answer,
  CHECK,
  FINISH,
  FIX,
  FIXED_SOURCE,
  requestText,
  scenario,
  type Scenario,
  SOURCE_PATH,
  writeFile,
} from '../support/index.js';
import { NOTES, ownPull, repliesIn, threadEvent } from '../support/pulls.js';
import { describeWith } from '../support/requires.js';

type Case = [string, (s: Scenario) => WorkflowEvent];
const textOf = (name: string): string => fs.readFileSync(example(name), 'utf8');

function inThread(s: Scenario, body: string): WorkflowEvent {
  s.reviews.submit(s.openPull(NOTES), { threads: [body] });
  return threadEvent(s);
}

describeWith(ACT, 'reviews with examples/agent.yml under act', () => {
  test("a review of the agent's pull request leads to a commit and a reply", async () => {
    const s = await scenario();
    const event = s.events.review(ownPull(s), { threads: ['Round up.'] });
    const run = await runWorkflow(s, example('agent.yml'), [FIX, FINISH], { event });

    expect(run.jobs).toMatchObject([{ result: 'success', outputs: { result: 'updated' } }]);
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(repliesIn(s.reviews.threads[0])).toHaveLength(1);
  });

  test.each<Case>([
    ['a command on an issue', (s) => s.events.comment('/agent help')],
    ['a command in a thread', (s) => inThread(s, 'Hm.\r\n/agent help')],
    ['a command in a review', (s) => s.events.review(s.openPull(NOTES), { body: '/agent help' })],
    ['a review of a labelled pull request', (s) => s.events.review(s.openPull(NOTES, { labels: ['agent'] }))],
  ])('%s starts a job', async (_, eventIn) => {
    const s = await scenario();
    const run = await runWorkflow(s, example('agent.yml'), [FINISH], { event: eventIn(s) });

    expect(run.jobs).toMatchObject([{ result: 'success', outputs: { result: 'answered' } }]);
  });

  test.each<Case>([
    ['chatter', (s) => s.events.comment('Thanks.', { on: ownPull(s) })],
    ['chatter in a thread', (s) => inThread(s, 'See src/agent/loop.ts.')],
    ["a review of a person's pull request", (s) => s.events.review(s.openPull(NOTES))],
    ["a bot's review", (s) => s.events.review(ownPull(s), { author: 'patchbay[bot]' })],
    ['a review on a fork', (s) => s.events.review(s.openPull(NOTES, { fork: 'stranger' }), { body: '/agent fix' })],
  ])('%s starts no job', async (_, eventIn) => {
    const s = await scenario();

    expect((await runWorkflow(s, example('agent.yml'), [], { event: eventIn(s) })).jobs).toEqual([]);
  });
});

describeWith(ACT, 'examples/ci-repair.yml under act', () => {
  test('a failed run is repaired as the App', async () => {
    const s = await scenario();
    s.forge.grants.set('77-stand-in-app-key', { login: 'repairs[bot]', write: true });
    const event = s.events.workflowRun(ownPull(s), { log: ['expected 3 pages'] });
    const app = { vars: { AGENT_APP_CLIENT_ID: '77' }, secrets: { AGENT_APP_KEY: 'stand-in-app-key' } };
    const run = await runWorkflow(s, example('ci-repair.yml'), [FIX, FINISH], { event, ...app });

    expect(run.jobs).toMatchObject([{ result: 'success', outputs: { result: 'updated' } }]);
    expect(run.model.prompt).toContain('expected 3 pages');
    expect(s.pull.comments).toMatchObject([{ author: 'repairs[bot]', body: expect.not.stringContaining('CI waits') }]);
  });

  test.each<Case>([
    [
      "a run that passed on a person's branch",
      (s) => s.events.workflowRun(s.openPull(NOTES), { conclusion: 'success' }),
    ],
    ["a fork's run", (s) => s.events.workflowRun(s.openPull(NOTES, { fork: 'stranger', labels: ['agent'] }))],
  ])('%s starts no job', async (_, eventIn) => {
    const s = await scenario();

    expect((await runWorkflow(s, example('ci-repair.yml'), [], { event: eventIn(s) })).jobs).toEqual([]);
  });
});

describeWith(ACT, 'examples/maintenance.yml under act', () => {
  test('each task of the example settings gets a job, and those with work to do a pull request', async () => {
    const lock = { name: 'pages', lockfileVersion: 3, requires: true, packages: { '': { name: 'pages' } } };
    const s = await scenario({
      files: {
        '.github/agent.yml': textOf('.github/agent.yml'),
        '.npmrc': 'offline=true\naudit=false\nupdate-notifier=false\n',
        'package.json': JSON.stringify({ name: 'pages', scripts: { test: CHECK, lint: CHECK } }),
        'package-lock.json': `${JSON.stringify(lock, null, 2)}\n`,
      },
    });
    const model: Responder = (request) => {
      if (request.messages.length > 1) return FINISH;
      const text = requestText(request);
      if (text.includes('Run the linter')) return FIX;
      return text.includes('Compare README.md') ? writeFile('README.md', 'Pages.\n') : answer('Nothing to do.');
    };
    const run = await runWorkflow(s, example('maintenance.yml'), model, { event: s.events.schedule() });

    const results = run.jobs.map(({ id, matrix, outputs }) => [matrix.task ?? id, outputs.result]);
    expect(Object.fromEntries(results)).toEqual({
      list: 'answered',
      'lint-debt': 'opened',
      'dependency-bump': 'answered',
      'bug-hunt': 'reviewed',
      'stale-docs': 'opened',
    });
    expect(s.repository.changedPaths('agent/task-lint-debt')).toEqual([SOURCE_PATH]);
    expect(s.repository.changedPaths('agent/task-stale-docs')).toEqual(['README.md']);
  });
});
