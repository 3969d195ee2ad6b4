import { expect, test } from '@jest/globals';
import { answer, type Turn, use } from '../../src/demo/model/script.js';
import { profileOf } from '../../src/model/catalog.js';
import { lastMessage } from '../support/conversation.js';
import { loopFor } from '../support/model.js';

const WORK = use('work', { step: 1 });
const DONE = answer('Done.');
const CUT_OFF = { ...use('work', { step: 'half' }), stopReason: 'max_tokens' };

test.each(['tool_use', 'end_turn', 'stop_sequence', 'pause_turn'])('a whole call runs after %s', async (stopReason) => {
  const { agent, ran } = await loopFor([{ ...WORK, stopReason }, DONE]);

  expect(await agent.run()).toEqual({ reason: 'finished', answer: 'Done.' });
  expect(ran).toEqual([{ step: 1 }]);
});

test.each<Turn>([
  { stopReason: 'max_tokens' },
  { stopReason: 'max_tokens', isCutOff: false },
  { stopReason: 'refusal' },
  { stopReason: 'model_context_window_exceeded' },
  { stopReason: 'end_turn', isCutOff: true },
  { stopReason: 'tool_use', isCutOff: true },
])('no call runs after %j', async (ending) => {
  const { agent, ran, model } = await loopFor([{ ...WORK, ...ending }, DONE]);

  await agent.run();

  expect([ran, model.rejections]).toEqual([[], []]);
});

test('a tool_use stop without a call is asked for again, but not for ever', async () => {
  const empty = { text: 'I will edit it.', stopReason: 'tool_use' };
  const once = await loopFor([empty, WORK, DONE]);
  const always = await loopFor(() => empty);

  expect(await once.agent.run()).toEqual({ reason: 'finished', answer: 'Done.' });
  expect(once.model.exchanges[1]?.request).toEqual(once.model.exchanges[0]?.request);
  expect(await always.agent.run()).toEqual({ reason: 'error', detail: expect.stringContaining('held no call') });
});

test.each([
  [128_000, [32_000, 64_000, 128_000]],
  [16_000, [16_000]],
])('a model that is cut off at its limit of %i is told to write less', async (outputTokens, sizes) => {
  const profile = { ...profileOf('claude-opus-5-6'), outputTokens };
  const { agent, ran, model } = await loopFor([WORK, ...sizes.map(() => CUT_OFF), WORK, DONE], { profile });

  expect(await agent.run()).toMatchObject({ reason: 'finished' });

  const requests = model.exchanges.slice(1, -1).map(({ request }) => request);
  expect(requests.map(({ max_tokens }) => max_tokens)).toEqual([...sizes, outputTokens]);
  expect(requests.map(lastMessage)).toEqual([...sizes.map(() => 'ok'), expect.stringMatching(/cut off.*less at once/)]);
  expect(ran).toEqual([{ step: 1 }, { step: 1 }]);
  // Had the history been edited, the earlier thinking would be rejected and the cache missed.
  expect(model.rejections).toEqual([]);
  expect(model.exchanges.at(-2)?.message?.usage.cache_creation_input_tokens).toBeLessThan(200);
});
