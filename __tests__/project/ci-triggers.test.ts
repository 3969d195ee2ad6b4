import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { ciTriggersOf, withCiTriggers } from '../../src/project/ci/ci-triggers.js';

const EXAMPLE = fs.readFileSync('examples/agent.yml', 'utf8');

async function workflowFor(texts: Record<string, string>, branches: string[] = []) {
  const files = {
    paths: Object.keys(texts),
    isExecutable: () => false,
    read: (file: string) => Promise.resolve(texts[file]),
  };
  const text = withCiTriggers(EXAMPLE, await ciTriggersOf(files, 'main', branches));
  return parse(text) as { on: Record<string, unknown>; jobs: { agent: { if: string } } };
}

test('listens for the workflows that a change starts, by the names that GitHub shows', async () => {
  const { on, jobs } = await workflowFor(
    {
      '.github/workflows/a.yml': "name: C++ and Bob's\non: pull_request",
      '.github/workflows/b.yml': 'on: push',
      '.github/workflows/stale.yml': 'name: Stale\non: schedule',
      '.github/workflows/broken.yml': '{{',
    },
    ['main'],
  );

  expect(on.workflow_run).toEqual({
    workflows: ["C\\+\\+ and Bob's", '.github/workflows/b.yml'],
    types: ['completed'],
  });
  expect(on).not.toHaveProperty('status');
  expect(jobs.agent.if).toContain(`fromJSON('["main"]')`);
});

test('listens for check suites and statuses where CI is elsewhere', async () => {
  const { on, jobs } = await workflowFor({ '.circleci/config.yml': '' });

  expect(Object.keys(on).slice(-3)).toEqual(['pull_request_review_comment', 'check_suite', 'status']);
  expect(jobs.agent.if).toContain("startsWith(github.event.check_suite.head_branch, 'agent/')");
});

test('a workflow whose blob cannot be read is passed over', async () => {
  const paths = ['.github/workflows/lost.yml', '.github/workflows/ci.yml'];
  const read = (file: string) =>
    file === paths[0] ? Promise.reject(new Error('missing')) : Promise.resolve('name: CI\non: pull_request\n');
  expect((await ciTriggersOf({ paths, read, isExecutable: () => false }, 'main', [])).workflows).toEqual(['CI']);
});
