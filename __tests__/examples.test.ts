// What running the example workflows under act does not enforce.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';

const textOf = (name: string): string => fs.readFileSync(path.join(import.meta.dirname, '../examples', name), 'utf8');

describe('agent.yml', () => {
  const workflow = parse(textOf('agent.yml'));

  test('the action asks for the Node.js that it is tested on', () => {
    expect(parse(textOf('../action.yml')).runs.using).toBe('node24');
  });

  test('the checkout is of the default branch, and keeps no token', () => {
    expect(workflow.jobs.agent.steps[0].with).toEqual({
      ref: '${{ github.event.repository.default_branch }}',
      'persist-credentials': false,
    });
  });
});

test('the caller gives the reusable workflow the permissions and secrets that it asks for', () => {
  const [called, caller] = [parse(textOf('reusable.yml')), parse(textOf('reusable-caller.yml')).jobs.agent];

  expect(caller.permissions).toEqual(called.jobs.agent.permissions);
  expect(Object.keys(caller.secrets)).toEqual(Object.keys(called.on.workflow_call.secrets));
});

describe('each workflow', () => {
  const reads = { actions: 'read', checks: 'read' };

  test.each([
    [
      'agent.yml',
      'agent',
      { ...reads, statuses: 'read', contents: 'write', issues: 'write', 'pull-requests': 'write' },
      /review\.id \|\| .*pull_request_review_id \|\| .*comment\.id/,
    ],
    ['ci-repair.yml', 'repair', { contents: 'read' }, /head_sha/],
    [
      'dependabot-repair.yml',
      'repair',
      { ...reads, contents: 'write', issues: 'write', 'pull-requests': 'write' },
      /head_sha/,
    ],
    ['dependency-bump.yml', 'bump', { ...reads, contents: 'write', 'pull-requests': 'write' }, /dependency-bump/],
    ['review.yml', 'review', { ...reads, contents: 'write', issues: 'read', 'pull-requests': 'write' }, /number/],
    [
      'maintenance.yml',
      'task',
      { ...reads, contents: 'write', issues: 'write', 'pull-requests': 'write' },
      /matrix\.task/,
    ],
  ])('%s has least permissions, and a group for each request', (name, job, permissions, group) => {
    const workflow = parse(textOf(name));

    expect([workflow.permissions, workflow.concurrency]).toEqual([{}, undefined]);
    expect(workflow.jobs[job].permissions).toEqual(permissions);
    expect(workflow.jobs[job].concurrency).toEqual({
      group: expect.stringMatching(group),
      'cancel-in-progress': false,
    });
  });
});
