// What is asked of a server's cache over OpenAI's protocols, and what that is taken to cost.
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { answer, use } from '../../src/demo/model/script.js';
import { profileOf } from '../../src/model/catalog.js';
import { loopWith, type LoopOptions } from '../support/model.js';
import { chunk, failure, startVendor, stream, type ProtocolName, type Step } from '../support/protocols.js';

const [WORK, DONE] = [use('work', {}), answer('Done.')];
const CLAUDE = 'anthropic/claude-opus-5.5';

async function run(provider: ProtocolName, model: string, steps: Step[], options: LoopOptions = {}) {
  const { env, requests } = await startVendor(provider, steps);
  const loop = await loopWith({ provider, env, profile: profileOf(model), task: 'Work.', ...options });
  return { ...loop, requests, result: await loop.agent.run() };
}

afterEach(() => void jest.restoreAllMocks());

describe('Claude behind a router', () => {
  const billing = (more: object): Step =>
    stream([{ ...chunk({ content: 'Done.' }, 'stop'), usage: { prompt_tokens: 1e5, completion_tokens: 1, ...more } }]);

  test('has the system prompt marked, and the ends of this request and the last', async () => {
    const { requests } = await run('openai-compatible', CLAUDE, [WORK, WORK, DONE]);

    const marked = (requests[2]!.json.messages as object[]).map((each) => /cache_control/.test(JSON.stringify(each)));
    expect(marked).toEqual([true, false, false, true, false, true]);
  });

  test.each(['Unknown field: cache_control', 'messages[0].content must be a string'])(
    'is asked without marks after "%s"',
    async (message) => {
      const { result, requests } = await run('openai-compatible', CLAUDE, [failure(400, message), WORK, DONE]);

      expect(result.reason).toBe('finished');
      expect(requests.map(({ text }) => text.includes('cache_control'))).toEqual([true, false, false]);
    },
  );

  test.each([
    ['counted writes', CLAUDE, { prompt_tokens_details: { cache_write_tokens: 50_000 } }, 0.45],
    ['writes that are not counted', CLAUDE, {}, 0.5],
    ['writes that the price table leaves out', 'anthropic/claude-3.7-sonnet', {}, 0.375],
  ])('is billed for %s', async (_, model, usage, usd) => {
    expect((await run('openai-compatible', model, [billing(usage)])).budget.spentUsd).toBeCloseTo(usd, 3);
  });

  test('is billed for the hour once it is asked for', async () => {
    const { agent, budget, requests } = await run('openai-compatible', CLAUDE, [billing({})]);
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 6 * 60_000);
    await agent.run('Again.');

    expect([requests[1]!.text.includes('"ttl":"1h"'), budget.spentUsd]).toEqual([true, expect.closeTo(0.5 + 0.8, 3)]);
  });
});

describe.each(['openai', 'openai-compatible'] as const)('the cache key with %s', (provider) => {
  const keysOf = async (steps: Step[], task: string): Promise<unknown[]> =>
    (await run(provider, 'gpt-5', steps, { task })).requests.map(({ json }) => json.prompt_cache_key);

  test('is one for each conversation', async () => {
    const [[first, second], [other]] = [await keysOf([WORK, DONE], 'One.'), await keysOf([DONE], 'Two.')];

    expect([first, second, first === other]).toEqual([expect.stringMatching(/^\w{32}$/), first, false]);
  });

  test('is left out once it was refused', async () => {
    const keys = await keysOf([failure(400, 'Unrecognized request argument: prompt_cache_key'), WORK, DONE], 'One.');

    expect(keys.map(Boolean)).toEqual([true, false, false]);
  });
});

test("another vendor's model gets neither marks nor a key", async () => {
  const { requests } = await run('openai-compatible', 'gemini-2.5-pro', [DONE]);

  expect(requests[0]!.text).not.toMatch(/cache_control|prompt_cache_key/);
});
