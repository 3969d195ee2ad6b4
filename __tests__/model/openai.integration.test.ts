// Where servers of OpenAI's two protocols differ from each other.
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { header, json } from '../../src/demo/http.js';
import { answer } from '../../src/demo/model/script.js';
import { profileOf } from '../../src/model/catalog.js';
import { mergeDelta } from '../../src/model/openai-chat/deltas.js';
import { meterOf } from '../../src/model/openai-sdk/content.js';
import { loopWith, type LoopOptions } from '../support/model.js';
import { chunk, failure, startVendor, stream, WIRES, type ProtocolName, type Step } from '../support/protocols.js';

const DONE = answer('Done.');
const BOTH = ['openai', 'openai-compatible'] as const;

async function run(provider: ProtocolName, steps: Step[], options: LoopOptions = {}) {
  const { env, requests } = await startVendor(provider, steps);
  const loop = await loopWith({
    provider,
    env,
    profile: { ...profileOf('gpt-5'), outputTokens: 64_000 },
    task: 'Work.',
    ...options,
  });
  return { ...loop, requests, result: await loop.agent.run() };
}

describe.each(BOTH)('%s', (provider) => {
  test('a local server needs no key', async () => {
    const { result, requests } = await run(provider, [DONE], { apiKey: '' });

    expect([result.reason, header(requests[0]!, 'authorization')]).toEqual(['finished', '']);
  });

  test.each([
    ['a page', { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>' }],
    ["Anthropic's events", stream(WIRES.anthropic.events(DONE, 1))],
    ['the other events', stream(WIRES[BOTH.find((other) => other !== provider)!].events(DONE, 1))],
  ])('%s in place of a reply is not asked for again', async (_, reply) => {
    const { result, requests } = await run(provider, [reply]);

    expect([result, requests.length]).toMatchObject([{ detail: expect.stringContaining('another protocol') }, 1]);
  });

  test.each([
    [failure(429, 'You exceeded your current quota', { code: 'insufficient_quota' }), 'Add credit'],
    [json(400, [{ error: { code: 400, message: 'API key not valid.' } }]), 'API key not valid. Check openai_api_key'],
    [json(404, { object: 'error', message: 'The model `x` does not exist.' }), 'Set `model`'],
    [failure(400, 'Function tools with reasoning_effort are not supported. Use /v1/responses.'), 'provider: openai'],
  ])('a final error gets its remedy (%#)', async (reply, remedy) => {
    const { result, requests } = await run(provider, [reply]);

    expect([result, requests.length]).toMatchObject([{ detail: expect.stringContaining(remedy) }, 1]);
  });

  test('an error in mid-stream is tried again', async () => {
    const { result } = await run(provider, [stream([{ error: { code: 502, message: 'Provider down' } }]), DONE]);

    expect(result.reason).toBe('finished');
  });

  test('a rate limit in the stream costs nothing, and its wait is honoured', async () => {
    const error = { code: 'rate_limit_exceeded', message: 'Please try again in 9000.5s.' };
    const { result, budget } = await run(provider, [stream([{ error }])]);

    expect([result, budget.heldUsd]).toMatchObject([{ reason: 'timeout', modelFault: 'overloaded' }, 0]);
  });

  test("a filter's 400 is a refusal", async () => {
    const { result } = await run(provider, [failure(400, 'The prompt was filtered.', { code: 'content_filter' })]);

    expect(result).toMatchObject({ modelFault: 'refused' });
  });

  test('a limit that does not fit beside the prompt is lowered, and the window is remembered', async () => {
    const message = "'max_tokens' is too large: 32000. This model's maximum context length is 32768 tokens.";
    const { agent, requests } = await run(provider, [failure(400, message), DONE]);
    await agent.run('Again.');

    expect(requests.map(({ maxTokens }) => maxTokens)).toEqual([32_000, 16_000, expect.closeTo(29_500, -3)]);
  });

  test.each(['max_model_len=16384', 'max_model_len=max_total_tokens=16384'])(
    'the window is learned from %s',
    async (limit) => {
      const small: Step = ({ maxTokens }) =>
        maxTokens > 16_384 ? failure(400, `max_tokens=${maxTokens} cannot be greater than ${limit}.`) : DONE;
      const { agent, result, requests } = await run(provider, [small]);
      await agent.run('Again.');

      expect(result.reason).toBe('finished');
      expect(requests.map(({ maxTokens }) => Math.round(maxTokens / 1000))).toEqual([32, 15, 13]);
    },
  );

  test("a wait in the details of Gemini's 429 is kept", async () => {
    const error = { code: 429, message: 'Over the quota.', details: [{ retryDelay: '9000s' }] };
    const { result, requests } = await run(provider, [json(429, [{ error }])]);

    expect([result, requests.length]).toMatchObject([{ detail: expect.stringContaining('asked for a wait') }, 1]);
  });

  test('retries end inside the deadline', async () => {
    const { result } = await run(provider, [failure(503, 'Too busy')], { minutes: 0.002 });

    expect(result.reason).toBe('timeout');
  });

  test('a lower output limit and a lower effort are learned once', async () => {
    const picky: Step = ({ maxTokens, text }) => {
      if (maxTokens > 8192) return failure(400, 'Invalid max_tokens value, the valid range is [1, 8192]');
      return /effort":"high/.test(text) ? failure(400, "Unsupported value: 'high' for reasoning.effort") : DONE;
    };
    const { agent, requests, budget } = await run(provider, [picky]);
    await agent.run('Again.');

    expect(requests.map(({ maxTokens }) => maxTokens)).toEqual([32_000, 16_000, 8000, 8000, 8000]);
    expect([requests[4]!.text.includes('effort":"medium'), budget.heldUsd]).toEqual([true, 0]);
  });

  test('a server that refuses every limit is never asked without one', async () => {
    const { result, requests } = await run(provider, [failure(400, 'max_tokens is too large')]);

    expect([result.reason, requests.every(({ maxTokens }) => maxTokens >= 1024)]).toEqual(['error', true]);
  });
});

test.each([
  ['openai', {}, '', 'openai_api_key is empty'],
  ['openai-compatible', {}, 'a-key', 'OPENAI_BASE_URL is not set'],
  ['openai', { OPENAI_BASE_URL: 'http://me:secret@127.0.0.1' }, 'a-key', 'not a usable URL'],
  ['openai', {}, 'sk-ant-oat01-fake', 'subscription token'],
] as const)('%s with %j and the key %j is refused before any request', async (provider, env, apiKey, message) => {
  await expect(loopWith({ provider, env, apiKey })).rejects.toThrow(message);
});

describe('Responses', () => {
  test('nothing is stored, and every item goes back whole', async () => {
    const { agent, requests } = await run('openai', [DONE]);
    await agent.run('Again.');

    expect(requests[1]!.json).toMatchObject({ store: false, include: ['reasoning.encrypted_content'] });
    expect(requests[1]!.json.input).toMatchObject([
      {},
      { encrypted_content: 'thought-1' },
      { phase: 'commentary' },
      {},
    ]);
  });

  test('a model that does not reason is not asked to', async () => {
    const { result, requests } = await run('openai', [
      failure(400, "Unsupported parameter: 'reasoning.effort' is not supported", { param: 'reasoning.effort' }),
      failure(400, 'Encrypted content is not supported with this model.', { param: 'include' }),
      DONE,
    ]);

    expect([result.reason, requests[2]!.json.reasoning, requests[2]!.json.include]).toEqual([
      'finished',
      undefined,
      undefined,
    ]);
  });
});

describe('Chat Completions', () => {
  const call = (id: string, more: object): object => ({
    id,
    function: { name: 'work', arguments: `{"id":"${id}"}` },
    ...more,
  });

  test.each([[{}], [{ index: 0 }]])("Gemini's calls with %j stay apart, and keep their signatures", async (index) => {
    const extra_content = { google: { thought_signature: 'signed' } };
    const calls = [call('a', { ...index, extra_content }), call('b', index)];
    const reply = stream([...calls.map((one) => chunk({ role: 'assistant', tool_calls: [one] })), chunk({}, 'stop')]);
    const { ran, requests } = await run('openai-compatible', [reply, DONE]);

    expect(ran).toEqual([{ id: 'a' }, { id: 'b' }]);
    expect(requests[1]!.json.messages).toMatchObject([
      { role: 'system' },
      { role: 'user', content: 'Work.' },
      { role: 'assistant', tool_calls: [{ id: 'a', extra_content }, { id: 'b' }] },
      { tool_call_id: 'a' },
      { tool_call_id: 'b' },
    ]);
  });

  test("a router's own, higher charge is what counts", async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 10, cost: 0.5 };
    const { budget } = await run('openai-compatible', [stream([{ ...chunk({ content: 'Done.' }, 'stop'), usage }])]);

    expect(budget.spentUsd).toBe(0.5);
  });

  test('a tool turn with no reasoning goes back with an empty one', async () => {
    const reply = stream([chunk({ reasoning_content: null, tool_calls: [call('a', {})] }, 'tool_calls')]);
    const { requests } = await run('openai-compatible', [reply, DONE]);

    expect(requests[1]!.json.messages).toMatchObject([{}, {}, { reasoning_content: '' }, {}]);
  });

  test('the newer name of the limit is used once the server asks for it', async () => {
    const refusal = failure(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    const { requests } = await run('openai-compatible', [refusal, DONE]);

    expect([requests[1]!.json.max_tokens, requests[1]!.json.max_completion_tokens]).toEqual([undefined, 32_000]);
  });

  test("OpenRouter's reasoning details and DeepSeek's empty reasoning are kept", () => {
    const detail = (fields: object): object => ({ reasoning_details: [{ index: 0, format: 'f', ...fields }] });
    const deltas = [
      { ...detail({ type: 'reasoning.text', text: 'a' }), reasoning_content: '' },
      { ...detail({ type: 'reasoning.text', text: 'b', signature: 's' }), reasoning_content: null },
      detail({ type: 'reasoning.encrypted', data: 'x' }),
    ];

    expect(deltas.reduce(mergeDelta, {})).toEqual({
      reasoning_content: '',
      reasoning_details: [
        { index: 0, format: 'f', type: 'reasoning.text', text: 'ab', signature: 's' },
        { index: 0, format: 'f', type: 'reasoning.encrypted', data: 'x' },
      ],
    });
  });

  test('calls come out whole however their pieces are interleaved', () => {
    const pieces = fc.array(fc.tuple(fc.nat(2), fc.string()));
    const property = fc.property(pieces, (sent) => {
      const deltas = sent.map(([index, text]) => ({ tool_calls: [{ index, function: { arguments: text } }] }));
      const wanted = [...new Set(sent.map(([index]) => index))].map((index) => ({
        index,
        function: { arguments: sent.flatMap(([at, text]) => (at === index ? text : [])).join('') },
      }));
      expect(deltas.reduce(mergeDelta, {}).tool_calls ?? []).toEqual(wanted);
    });
    fc.assert(property, { seed: 1 });
  });
});

test('cache writes are not paid for twice, and reasoning that only the total shows is paid for', () => {
  expect(meterOf({ input: 1000, cacheRead: 600, cacheWrite: 300, output: 10, total: 1500 }).tokens).toEqual({
    input: 100,
    cacheRead: 600,
    cacheWrite: 300,
    output: 500,
  });
});
