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

  test('the job has only the permissions that it needs, and leaves no token in the checkout', () => {
    const { permissions, steps } = workflow.jobs.agent;
    expect(permissions).toEqual({ contents: 'write', issues: 'write', 'pull-requests': 'write' });
    expect(steps[0].with).toEqual({ 'persist-credentials': false });
  });

  test("no comment can cancel another's job", () => {
    expect(workflow.concurrency).toBeUndefined();
    expect(workflow.jobs.agent.concurrency).toEqual({
      group: expect.stringContaining('github.event.comment.id'),
      'cancel-in-progress': false,
    });
  });
});

describe('the other workflows', () => {
  const reads = { actions: 'read', checks: 'read' };

  test.each([
    [
      'reviews.yml',
      'agent',
      { ...reads, statuses: 'read', contents: 'write', issues: 'write', 'pull-requests': 'write' },
      /review\.id \|\| .*pull_request_review_id \|\| .*comment\.id/,
    ],
    ['ci-repair.yml', 'repair', { contents: 'read' }, /head_sha/],
    ['maintenance.yml', 'task', { ...reads, contents: 'write', 'pull-requests': 'write' }, /matrix\.task/],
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
