import { afterEach, expect, jest, test } from '@jest/globals';
import { prefixesOf } from '../../src/demo/model/request.js';
import { answer, type Script, type Turn, use } from '../../src/demo/model/script.js';
import { conversationOf } from '../support/conversation.js';
import { type Loop, loopFor, type LoopOptions } from '../support/model.js';

const DONE = answer('Done.');
const command = (minutes: number): Turn => use('work', { minutes });

function pass(minutes: number): void {
  const later = Date.now() + minutes * 60_000;
  jest.spyOn(Date, 'now').mockReturnValue(later);
}

function slowLoop(script: Script, options: LoopOptions = {}): Promise<Loop> {
  return loopFor(script, { ...options, onCall: ({ input }) => pass((input as { minutes: number }).minutes) });
}

function lifetimes({ model }: Loop): string[] {
  return model.exchanges.map(({ request }) => [...new Set(prefixesOf(request).flatMap(({ ttl }) => ttl ?? []))].join());
}

afterEach(() => void jest.restoreAllMocks());

test('after a command has outlasted the cache, the hour is used, and priced as it is billed', async () => {
  const loop = await slowLoop([command(4), command(4), command(6), command(0), command(20), DONE]);

  await loop.agent.run();

  const { exchanges } = loop.model;
  expect(lifetimes(loop)).toEqual(['5m', '5m', '5m', '1h', '1h', '1h']);
  const hits = exchanges.map(({ message }) => Boolean(message?.usage.cache_read_input_tokens));
  expect(hits).toEqual([false, true, true, false, true, true]);
  expect(loop.budget.spentUsd).toBeCloseTo(conversationOf(exchanges).billedUsd, 8);
});

test("so it is after the harness's own checks", async () => {
  const loop = await slowLoop([DONE, DONE]);

  await loop.agent.run();
  pass(6);
  await loop.agent.run('A check failed.');

  expect(lifetimes(loop)).toEqual(['5m', '1h']);
});

test.each([0.12, 0.14, 0.2, 0.5])(
  'a cap of $%d holds when the hour and the longest reply are billed',
  async (capUsd) => {
    const loop = await slowLoop([command(6), { ...DONE, outputTokens: Infinity }], { capUsd });

    await loop.agent.run();

    expect(lifetimes(loop)).toEqual(capUsd < 0.2 ? ['5m'] : ['5m', '1h']);
    expect(conversationOf(loop.model.exchanges).billedUsd).toBeLessThanOrEqual(capUsd);
  },
);

test('a provider that rejects the hour gets five minutes from then on', async () => {
  const rejection = { status: 400, type: 'invalid_request_error', message: 'cache_control.ttl: not permitted' };
  const loop = await slowLoop([command(6), rejection, command(6), DONE]);

  expect(await loop.agent.run()).toMatchObject({ reason: 'finished' });
  expect(lifetimes(loop)).toEqual(['5m', '1h', '5m', '5m']);
});
