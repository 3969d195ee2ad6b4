import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import type { Responder } from '../../src/demo/model/script.js';
import { answer, FINISH, FIX, scenario, SOURCE_PATH, type Scenario } from '../support/index.js';

/** Answers once the job has read the thread for a stop, and has had time to act. */
function afterPoll({ traffic }: Scenario): Responder {
  const polls = (): number => traffic.requests.filter(({ route }) => route === 'GET ~/issues/1/comments').length;
  return async () => {
    for (const before = polls(); polls() === before;) await sleep(100);
    await sleep(1500);
    return FINISH;
  };
}

test('it ends a run that waits for the model, keeps the work, and itself calls none', async () => {
  const s = await scenario();
  let stopping: ReturnType<Scenario['run']> | undefined;
  const hang: Responder = () => {
    stopping = s.run([], { event: s.events.comment('/agent stop') });
    return { ...answer('Thinking'), interruption: 'hang' };
  };

  const run = await s.run([FIX, hang]);

  expect([run.outputs.stop_reason, s.pull.draft]).toEqual(['cancelled', true]);
  expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  expect(run.summary).toContain('maintainer asked it to stop');
  expect(await stopping).toMatchObject({ outputs: { result: 'answered' }, model: { requests: [] } });
});

test('it ends a job that was still waiting for a runner, before any model call', async () => {
  const s = await scenario();
  const event = s.events.label();
  s.events.comment('/agent stop');

  const run = await s.run([], { event });

  expect([run.outputs.stop_reason, run.model.requests]).toEqual(['cancelled', []]);
});

test('it ends a check too', async () => {
  const s = await scenario();
  const finish: Responder = () => (s.events.comment('/agent stop'), FINISH);

  const run = await s.run([FIX, finish], { inputs: { verify: 'sleep 600' } });

  expect([run.outputs.stop_reason, s.pull.draft]).toEqual(['cancelled', true]);
});

test("an earlier stop, a stranger's, a quoted one and a sentence stop nothing", async () => {
  const s = await scenario();
  s.events.comment('/agent stop');
  const event = s.events.comment();
  s.events.comment('/agent stop', { by: 'stranger' });
  for (const text of ['> /agent stop', '```\n/agent stop\n```', '/agent stop the leak']) s.events.comment(text);

  const run = await s.run([FIX, afterPoll(s)], { event });

  expect(run.outputs.stop_reason).toBe('finished');
});
