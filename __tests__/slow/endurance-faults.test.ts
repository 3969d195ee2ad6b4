import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { json } from '../../src/demo/http.js';
import {
  apiError,
  atOnce,
  bash,
  FINISH,
  FIX,
  FIXED_SOURCE,
  meanwhile,
  RATE_LIMITED,
  readInWorkspace,
  scenario,
  SOURCE_PATH,
  TOKEN_EXPIRED,
  use,
} from '../support/index.js';

test.each([
  [
    'a spend limit',
    apiError(429, 'Limit reached', { errorCode: 'enforced_spend_limit_reached' }),
    'Raise the spend limit',
  ],
  ['data retention', apiError(400, 'This model requires 30-day data retention'), 'claude-opus-5-5'],
  ['no credit', apiError(402, 'Your credit balance is too low'), 'Add credit'],
])('%s is final, with the remedy, and the work is kept', async (_, failure, remedy) => {
  const s = await scenario();

  const run = await s.run([FIX, failure, FINISH]);

  expect(run.model.requests).toHaveLength(2);
  expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'error' });
  expect(run.comment).toContain(remedy);
  expect(s.pull.draft).toBe(true);
});

describe.each(['SIGINT', 'SIGKILL'] as const)('after %s', (signal) => {
  test('in the middle of a command, the draft has the edits, the to-dos and the cost, and no by-product', async () => {
    const check = "require('fs').writeFileSync('coverage.txt', 'begun'); setTimeout(() => {}, 60_000);\n";
    const s = await scenario({ files: { 'slow.js': check } });
    const strike = async (): Promise<void> => {
      while (s.job?.running && !readInWorkspace(s.job, 'coverage.txt')) await sleep(20);
      s.job?.signal(signal);
    };
    const todos = use('todo_write', { todos: [{ text: 'Add a test', status: 'pending' }] });

    const run = await s.run([meanwhile(() => void strike(), atOnce(todos, FIX, bash('node slow.js')))], {
      inputs: { verify: 'node slow.js' },
    });

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(s.pull).toMatchObject({ draft: true, body: expect.stringContaining('- [ ] Add a test') });
    expect(run.comment).toMatch(/cancelled[^]*\/agent continue[^]*\$0\.0\d/);
    expect(run.job.git('status', '--porcelain')).toBe('');
  });
});

describe('on GitHub', () => {
  test('both kinds of rate limit are waited out', async () => {
    const s = await scenario();
    const reset = (): string => String(Math.floor(Date.now() / 1000));
    const primary = () =>
      json(403, { message: 'API rate limit exceeded' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset() });
    const faults = [
      s.traffic.fail({ on: /permission$/, reply: primary }),
      s.traffic.fail({ on: 'POST ~/pulls', reply: RATE_LIMITED, times: 2 }),
    ];

    const run = await s.run([FIX, FINISH]);

    expect(faults.map(({ hits }) => hits)).toEqual([1, 2]);
    expect(run.outputs).toMatchObject({ result: 'opened', pull_request_number: `${s.pull.number}` });
  });

  test('once the token has expired, the patch and the remedy are in the summary and beside the proposal', async () => {
    const s = await scenario();
    const expire = () => s.traffic.fail({ on: /./, reply: TOKEN_EXPIRED, times: Infinity });

    const run = await s.run([FIX, meanwhile(expire, FINISH)]);

    const patch = path.join(path.dirname(run.outputs.proposal_path ?? ''), 'change.patch');
    expect(run.outputs.result).toBe('proposed');
    expect(run.summary).toContain('expires after an hour');
    for (const text of [run.summary, fs.readFileSync(patch, 'utf8')]) expect(text).toContain(`+${FIXED_SOURCE}`);
  });

  test('sixty changes of progress make only a few edits of the comment', async () => {
    const s = await scenario();
    const steps = Array.from({ length: 60 }, (_, step) =>
      meanwhile(() => sleep(30), use('todo_write', { todos: [{ text: `Step ${step}`, status: 'in_progress' }] })),
    );

    const run = await s.run([...steps, FIX, FINISH]);

    const edits = run.writes.filter(({ route }) => route.startsWith('PATCH ~/issues/comments/'));
    expect(edits[0]?.body).toMatch(/Working on it/);
    expect(edits.length).toBeLessThan(9);
    expect(run.comment).toContain('Step 59');
  });

  test('a comment that was deleted in mid-run is written anew', async () => {
    const s = await scenario();
    const remove = async (): Promise<void> => {
      while (s.forge.comments.length < 2) await sleep(20);
      s.forge.comments.pop();
    };

    const run = await s.run([FIX, meanwhile(remove, FINISH)]);

    expect(run.comments).toEqual([expect.stringContaining(`#${s.pull.number}`)]);
  });
});
