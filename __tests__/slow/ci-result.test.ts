// The repository's own CI has the last word on the agent's pull request.
import { describe, expect, test } from '@jest/globals';
import type { Files } from '../../src/demo/github/repository.js';
import { ci } from '../support/ci.js';
import {
  answer,
  editFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  scenario,
  SOURCE_PATH,
  TEST_PATH,
  writeFile,
  type Scenario,
} from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import type { NewWorkflowRun } from '../support/workflow-runs.js';

const GREEN = { conclusion: 'success' } as const;
const LOOKED = [answer('It is a flake.')];

async function withPull(files?: Files, inputs?: Record<string, string>): Promise<Scenario> {
  const s = await scenario({ files });
  await s.run([FIX, FINISH], { inputs });
  return s;
}
const hear = (s: Scenario, fields?: NewWorkflowRun) => s.run(LOOKED, { event: s.events.workflowRun(s.pull, fields) });
const stateOf = ({ pull }: Scenario) => ({ draft: pull.draft, tick: pull.body?.includes('✅') });

describe('red CI', () => {
  test('takes the tick and the ready state, which come back when it passes', async () => {
    const s = await withPull();
    s.pull.body = `${s.pull.body?.replace(/^✅.*/mu, '$& I checked too.')}\n\nA note of mine.`;

    const red = await hear(s);
    expect(stateOf(s)).toEqual({ draft: true, tick: false });
    expect(s.pull.body).toMatch(/CI failed.*actions\/runs\/\d+.*disagree/);
    expect(red.model.prompt).toContain('does not show here');

    s.workflowRuns.add(s.pull, { status: 'in_progress' });
    await hear(s, { name: 'Lint', ...GREEN });
    expect(stateOf(s)).toEqual({ draft: true, tick: false });

    const green = await hear(s, GREEN);
    expect(stateOf(s)).toEqual({ draft: false, tick: true });
    expect([green.outputs.result, green.comments, green.model.requests]).toEqual(['skipped', [], []]);
    expect(s.pull.body).toMatch(/CI passed[^]*A note of mine/);
    expect(s.pull.body).not.toContain('CI failed');

    await s.run([writeFile('more.txt', 'More.\n'), FINISH]);
    expect(s.pull.body).not.toContain('CI passed');
    expect(s.pull.body).toContain('I checked too.');
  });

  test("leaves a person's draft a draft", async () => {
    const s = await withPull();
    s.pull.draft = true;
    await hear(s);
    await hear(s, GREEN);
    expect(stateOf(s)).toEqual({ draft: true, tick: true });
  });

  test('and its repair leave work that stopped at a limit a draft', async () => {
    const s = await withPull({}, { max_turns: '1' });
    const run = await s.run([writeFile('more.txt', 'More.\n'), FINISH], { event: s.events.workflowRun(s.pull) });
    await hear(s, GREEN);
    expect([run.outputs.result, s.pull.draft]).toEqual(['updated', true]);
  });

  test('is not undone by checking the same commit again', async () => {
    const s = await withPull();
    await hear(s);
    await s.run([answer('It is all there.')], { event: s.events.comment('/agent continue', { on: s.pull }) });
    expect(stateOf(s)).toEqual({ draft: true, tick: false });
  });

  test('costs nothing if the base fails in the same tests, and is repaired if it fails in others', async () => {
    const s = await withPull();
    s.workflowRuns.add('main', { log: ['ok 1 - a', 'not ok 2 - feeds the walrus'] });

    const same = await hear(s, { log: ['ok 1 - a', 'ok 2 - b', 'not ok 3 - feeds the walrus'] });
    expect([same.model.requests, same.comments, stateOf(s)]).toEqual([[], [], { draft: false, tick: false }]);
    expect(s.pull.body).toContain('on `main` too');

    const other = await hear(s, { log: ['not ok 2 - feeds the walrus', 'not ok 3 - counts pages'] });
    expect(other.model.requests).toHaveLength(1);
  });

  test('in several runs gives one repair, which sees them all', async () => {
    const s = await withPull();
    const events = ['CI', 'Lint'].map((name) => s.events.workflowRun(s.pull, { name, log: [`${name} is unhappy`] }));

    const runs = await Promise.all(events.map((event) => s.run(LOOKED, { event })));

    expect(runs.map(({ model }) => model.prompt).filter(Boolean)).toEqual([
      expect.stringMatching(/CI is unhappy[^]*Lint is unhappy/),
    ]);
    expect(s.pull.comments).toHaveLength(1);
    expect(s.pull.body).toMatch(/CI failed.*\[CI].*\[Lint]/);
  });

  test("on a person's branch is repaired on the merge, and only the repair is pushed", async () => {
    const s = await scenario({ files: { [SOURCE_PATH]: FIXED_SOURCE, 'src/size.js': 'exports.size = 10;\n' } });
    const pull = s.openPull(
      { [TEST_PATH]: "process.exitCode = require('../src/size.js').size === 10 ? 0 : 1;\n" },
      { labels: ['agent'] },
    );
    const head = s.repository.sha(pull.head);
    s.repository.commit('main', { 'src/size.js': 'exports.pageSize = 10;\n' });

    const run = await s.run([editFile(TEST_PATH, ').size', ').pageSize'), FINISH], {
      event: s.events.workflowRun(pull),
    });

    expect(run.model.prompt).toContain('also fail in this sandbox');
    expect(s.repository.git('log', '-1', '--format=%P', pull.head)).toBe(head);
    expect(s.repository.git('diff', '--name-only', `${head}..${pull.head}`)).toBe(TEST_PATH);
    expect(run.comment).toContain('ran on the merge');
  });
});

describeWith([SANDBOX], 'a draft that only CI can judge', () => {
  const UNJUDGED = { 'package.json': '{}', ...ci({ test: ['docker run image npm test'], lint: ['true'] }) };
  const jobs = (conclusion: 'success' | 'skipped') => ({
    ...GREEN,
    jobs: { test: [{ name: 'test', conclusion, log: [] }], lint: [{ name: 'lint', ...GREEN, log: [] }] },
  });

  test('becomes ready once all of CI has passed, its tests among it', async () => {
    const s = await withPull(UNJUDGED, { verify: '' });
    const slow = s.workflowRuns.add(s.pull, { name: 'Slow', status: 'in_progress', ...GREEN });
    expect((await hear(s, jobs('skipped'))).writes).toEqual([]);

    slow.status = 'completed';
    await hear(s, jobs('skipped'));
    expect([s.pull.draft, s.pull.body]).toEqual([true, expect.stringContaining('job test` was not seen to pass')]);

    await hear(s, jobs('success'));
    expect([s.pull.draft, s.pull.body]).toEqual([false, expect.not.stringContaining('Not ready to merge')]);

    s.pull.draft = true;
    await hear(s, jobs('success'));
    expect(s.pull.draft).toBe(true);
  });
});

test('CI outside Actions is heard too, and a held run is said to wait', async () => {
  const s = await withPull();
  const red = await s.run(LOOKED, { event: s.events.status(s.pull, 'failure', 'The otters did not add up') });
  expect([stateOf(s), red.model.prompt]).toEqual([{ draft: true, tick: false }, expect.stringContaining('otters')]);

  s.workflowRuns.add(s.pull, { conclusion: 'action_required', jobs: {} });
  await s.run([], { event: s.events.status(s.pull, 'success') });
  expect([stateOf(s), s.pull.body]).toEqual([{ draft: false, tick: true }, expect.stringContaining('**CI waits**')]);
});

test.each([
  ['pull_request', /CI waits/],
  ['push', /do not start/],
  ['[push, merge_group]', /do not start/],
  ['{pull_request: {paths: [docs/**]}}', /^(?![^]*GITHUB_TOKEN)/],
  ['workflow_dispatch', /^(?![^]*GITHUB_TOKEN)/],
])('with CI on %s, a new pull request says %s', async (event, words) => {
  const s = await withPull({ '.github/workflows/ci.yml': `on: ${event}\njobs: {}\n` });
  expect(s.pull.body).toMatch(words);
});

test('with two jobs, the second writes the result, and needs no proposal where nothing is repaired', async () => {
  const s = await withPull();
  const log = ['not ok 1 - feeds the walrus'];
  s.workflowRuns.add('main', { log });
  const event = s.events.workflowRun(s.pull, { log });

  const first = await s.run([], { event, inputs: { mode: 'propose' } });
  const second = await s.run([], { event, inputs: { mode: 'publish', proposal_path: 'none.json' } });

  expect([first.outputs.result, first.writes, second.outputs.result, second.comments]).toEqual([
    'skipped',
    [],
    'skipped',
    [],
  ]);
  expect(stateOf(s)).toEqual({ draft: false, tick: false });
});
