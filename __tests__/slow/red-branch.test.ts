import { expect, test } from '@jest/globals';
import {
  answer,
  BUGGY_SOURCE,
  FINISH,
  FIX,
  FIXED_SOURCE,
  scenario,
  settingsFile,
  SOURCE_PATH,
  type Scenario,
} from '../support/index.js';

const GREEN = { conclusion: 'success' } as const;

async function greenMain(): Promise<Scenario> {
  const s = await scenario({ files: { [SOURCE_PATH]: FIXED_SOURCE, ...settingsFile({ repair_branches: ['main'] }) } });
  s.workflowRuns.add('main', GREEN);
  return s;
}
const addNotes = (s: Scenario, ...names: string[]): void =>
  names.forEach((name) => s.repository.commit('main', { [name]: 'More.\n' }));

test('a red branch gets its culprit and one pull request', async () => {
  const s = await greenMain();
  addNotes(s, 'a', 'b');
  const culprit = s.repository.commit('main', { [SOURCE_PATH]: BUGGY_SOURCE });
  addNotes(s, 'c', 'd', 'e');

  const run = await s.run([FIX, FINISH], { event: s.events.workflowRun('main', { log: ['the wrong count'] }) });
  addNotes(s, 'f');
  const later = await s.run([], { event: s.events.workflowRun('main') });

  expect(run.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass', branch: 'agent/repair-main' });
  expect(run.model.prompt).toMatch(new RegExp(`the wrong count[^]*commit ${culprit} broke it[^]*\\+.*floor`));
  expect(s.pull.body).toContain(`It broke in ${culprit}`);
  expect([later.outputs.result, later.writes]).toEqual(['skipped', []]);
});

test('nothing is said if the branch has moved on and is green', async () => {
  const s = await greenMain();
  s.repository.commit('main', { [SOURCE_PATH]: BUGGY_SOURCE });
  const event = s.events.workflowRun('main');
  s.repository.commit('main', { [SOURCE_PATH]: FIXED_SOURCE });

  const run = await s.run([], { event });

  expect([run.outputs.result, run.writes, run.model.requests, run.summary]).toEqual(['skipped', [], [], '']);
});

test.each([
  ['the settings do not name', 'other', 'push'],
  ['is run for something else than a push or a schedule', 'main', 'workflow_dispatch'],
])('a branch that %s is left alone', async (_, branch, event) => {
  const s = await greenMain();
  s.repository.commit(branch, { [SOURCE_PATH]: BUGGY_SOURCE }, { from: 'main' });
  const run = await s.run([], { event: s.events.workflowRun(branch, { event }) });
  expect([run.outputs.result, run.writes]).toEqual(['skipped', []]);
});

test('a failure that only CI shows gets one issue, until the branch is green', async () => {
  const s = await greenMain();
  for (const cause of ['Windows', 'macOS']) {
    addNotes(s, cause);
    await s.run([answer(`It fails only on ${cause}.`)], { event: s.events.workflowRun('main') });
  }
  expect(s.forge.issues.slice(1)).toMatchObject([
    { state: 'open', body: expect.stringMatching(/does not show[^]*macOS/) },
  ]);

  addNotes(s, 'repaired');
  await s.run([], { event: s.events.workflowRun('main', { name: 'Lint', ...GREEN }) });
  expect(s.forge.issues[1]?.state).toBe('open');
  await s.run([], { event: s.events.workflowRun('main', GREEN) });
  expect(s.forge.issues[1]?.state).toBe('closed');
});

test('a link to a job brings its log', async () => {
  const s = await scenario();
  const { id, jobs } = s.workflowRuns.add('main', { log: ['the real cause'] });
  const event = s.events.comment(`/agent why? ${s.forge.webUrl}/actions/runs/${id}/job/${jobs[0]?.id}`);
  expect((await s.run([answer('Looked.')], { event })).model.prompt).toContain('the real cause');
});
