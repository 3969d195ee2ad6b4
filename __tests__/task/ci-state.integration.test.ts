import { describe, expect, test } from '@jest/globals';
import { json } from '../../src/demo/http.js';
import type { RequestContext } from '../../src/task/assignment.js';
import { failuresOf, readCiState } from '../../src/task/ci-state.js';
import { isOwnJob, ownJobFrom } from '../../src/task/own-jobs.js';
import { scenario, type Scenario } from '../support/index.js';
import { assignmentFor, clientFor, ownPull } from '../support/pulls.js';
import type { NewWorkflowRun } from '../support/workflow-runs.js';

const OWN = ownJobFrom({
  GITHUB_WORKFLOW_REF: 'example/project/.github/workflows/agent.yml@refs/heads/main',
  GITHUB_ACTION_REPOSITORY: 'example/Helper',
});
const MIXED = 'jobs: {test: {steps: [{run: npm test}]}, review: {name: Review, steps: [{uses: OWNER/patchbay@v1}]}}';
const files = { '.github/workflows/ci.yml': MIXED };
const failing = (name: string): NewWorkflowRun['jobs'] => ({ [name]: [{ name, conclusion: 'failure', log: [] }] });

async function standingAmong(s: Scenario, runs: NewWorkflowRun[]): Promise<number[]> {
  const pull = ownPull(s);
  const ids = runs.map((run) => s.workflowRuns.add(pull, run).id);
  const [github, commit] = [clientFor(s), s.forge.headSha(pull) ?? ''];
  const context = { github, pinned: { commit: s.repository.sha('main') }, ownJob: OWN } as RequestContext;
  const standing = failuresOf(await readCiState(context, commit));
  return standing.map(({ job }) => ids.indexOf(job?.run_id ?? 0));
}

test.each<[string, NewWorkflowRun[], number[]]>([
  ['a later run that passed', [{}, { conclusion: 'success' }], []],
  ['a later run that failed', [{}, {}], [1]],
  ['a later run that was cancelled', [{}, { conclusion: 'cancelled' }], [0]],
  ['the same name in another workflow', [{}, { name: 'Lint', conclusion: 'success' }], [0]],
  ['a run for another event', [{}, { event: 'push', conclusion: 'success' }], [0]],
  ["Patchbay's jobs, in its own workflow and in CI's", [{ name: 'Agent' }, { jobs: failing('Review') }, {}], [2]],
])('which failures stand with %s', async (_, runs, standing) => {
  expect(await standingAmong(await scenario({ files }), runs)).toEqual(standing);
});

test('if the runs cannot be read, no failure is dropped', async () => {
  const s = await scenario({ files });
  s.traffic.fail({ on: 'GET ~/actions/runs', reply: json(403, { message: 'Resource not accessible' }) });

  expect(await standingAmong(s, [{}, { conclusion: 'success' }])).toEqual([0]);
});

describe('no repair starts', () => {
  test('for a run that has passed since', async () => {
    const s = await scenario({ files });
    const pull = ownPull(s);
    const event = s.events.workflowRun(pull);
    s.workflowRuns.add(pull, { conclusion: 'success' });

    expect(await assignmentFor(s, event)).toMatchObject({ result: 'skipped' });
  });

  test("where only Patchbay's job failed", async () => {
    const s = await scenario({ files });

    expect(await assignmentFor(s, s.events.workflowRun(ownPull(s), { jobs: failing('Review') }))).toMatchObject({
      result: 'skipped',
    });
  });
});

test.each([
  ['test (20)', 'agent.yml', MIXED, false],
  ['Review (docs)', 'ci.yml', MIXED, true],
  ['bot', 'ci.yml', 'jobs: {bot: {steps: [{uses: example/helper@main}]}, test: {}}', true],
  ['lint', 'ci.yml', 'jobs: {a: {name: "${{ matrix.a }}", steps: [{uses: x/patchbay@v1}]}, lint: {}}', false],
  ['call / Agent', 'agent.yml', 'jobs: {call: {uses: example/shared/.github/workflows/a.yml@v1}, test: {}}', true],
  ['call / test', 'ci.yml', 'jobs: {call: {uses: example/shared/.github/workflows/a.yml@v1}}', false],
  ['test', 'ci.yml', '{{', false],
])('whether the job %s of %s is ours (%#)', (name, file, text, expected) => {
  expect(isOwnJob(name, { path: `.github/workflows/${file}`, text }, OWN)).toBe(expected);
});
