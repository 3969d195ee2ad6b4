import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';

const textOf = (name: string): string => fs.readFileSync(path.join(import.meta.dirname, '../examples', name), 'utf8');

describe('what act does not enforce', () => {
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
