// Each example's own inputs, with an event that it is meant for.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { loadRunInputs } from '../../src/settings/load.js';
import { scenario, type Scenario } from '../support/index.js';
import { assignmentFor, NOTES, ownPull } from '../support/pulls.js';

interface Workflow {
  on: Record<string, unknown>;
  jobs: Record<string, { steps?: { uses?: string; with?: Record<string, unknown> }[] }>;
}

const FOLDER = path.join(import.meta.dirname, '../../examples');
const textOf = (name: string): string => fs.readFileSync(path.join(FOLDER, name), 'utf8');
const workflowOf = (name: string): Workflow => parse(textOf(name)) as Workflow;

/** An expression stands for a secret, a path or the name of a task. This does for each. */
function inputsOf(name: string): Record<string, string>[] {
  const valueOf = (value: unknown): string => String(value).replace(/\$\{\{.*?\}\}/g, 'lint-debt');
  return Object.values(workflowOf(name).jobs)
    .flatMap(({ steps = [] }) => steps.filter(({ uses }) => uses?.startsWith('OWNER/patchbay@')))
    .map((step) => Object.fromEntries(Object.entries(step.with ?? {}).map(([key, value]) => [key, valueOf(value)])));
}

function failedUpdate(s: Scenario): WorkflowEvent {
  const pull = s.openPull(NOTES, { head: 'dependabot/npm_and_yarn/pager-2.0.0', author: 'dependabot[bot]' });
  s.events.label('agent', { on: pull, by: 'dependabot[bot]' });
  return s.events.workflowRun(pull);
}

const EVENTS: Record<string, (s: Scenario) => WorkflowEvent> = {
  'agent.yml': (s) => s.events.review(ownPull(s)),
  'ci-repair.yml': (s) => s.events.workflowRun(ownPull(s)),
  'dependabot-repair.yml': failedUpdate,
  'dependency-bump.yml': (s) => s.events.schedule(),
  'maintenance.yml': (s) => s.events.schedule(),
  'reusable.yml': (s) => s.events.label(),
  'review.yml': (s) => s.events.pullRequest(s.openPull(NOTES)),
  'two-jobs.yml': (s) => s.events.comment(),
};

test('every example that uses the action has an event here', () => {
  const names = fs.readdirSync(FOLDER).filter((name) => name.endsWith('.yml') && inputsOf(name).length > 0);

  expect(Object.keys(EVENTS)).toEqual(names.sort());
});

test.each(Object.entries(EVENTS))('%s starts work as it is pasted', async (name, eventIn) => {
  const s = await scenario({ files: { '.github/agent.yml': textOf('.github/agent.yml') } });
  const event = eventIn(s);
  const known = Object.keys((parse(textOf('../action.yml')) as { inputs: object }).inputs);

  expect(workflowOf(name.replace('reusable', 'reusable-caller')).on).toHaveProperty(event.name);
  for (const inputs of inputsOf(name)) {
    expect(known).toEqual(expect.arrayContaining(Object.keys(inputs)));
    if (loadRunInputs(inputs).mode === 'list') continue;
    expect(await assignmentFor(s, event, inputs)).toMatchObject({ kind: 'work' });
  }
});

test('under default settings Dependabot may not ask', async () => {
  const s = await scenario();

  expect(await assignmentFor(s, failedUpdate(s))).toMatchObject({ result: 'refused' });
});
