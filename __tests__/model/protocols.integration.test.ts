// What must hold whichever protocol carries the conversation. The model is scripted: this shows only the harness.
import { describe, expect, test } from '@jest/globals';
import { answer, use } from '../../src/demo/model/script.js';
import { MODEL_KEY } from '../../src/demo/model/server.js';
import { profileOf } from '../../src/model/catalog.js';
import { PNG } from '../support/images.js';
import { loopWith, type LoopOptions } from '../support/model.js';
import { failure, PROTOCOLS, startVendor, type Step } from '../support/protocols.js';

const PRICE = { input: 10, output: 100, cacheRead: 1, cacheWrite: 10, cacheWriteHour: 10 };
const PROFILE = profileOf('house-coder', PRICE);
/** Of a reply with the stand-in's usual usage. */
const REPLY_USD = 0.022;
const WORK = use('work', { on: 'this' });
const DONE = answer('Done.');
const IMAGE = { type: 'image', mediaType: 'image/png', base64: PNG.toString('base64') } as const;

describe.each(PROTOCOLS)('%s', (provider) => {
  async function run(steps: Step[], options: LoopOptions = {}) {
    const { env, requests } = await startVendor(provider, steps);
    const loop = await loopWith({ provider, env, profile: PROFILE, ...options });
    loop.journal.redactor.add(MODEL_KEY);
    return { ...loop, requests, result: await loop.budget.timed(() => loop.agent.run(`The key is ${MODEL_KEY}.`)) };
  }

  test('calls are run and answered, and reasoning goes back as it came', async () => {
    const both = { text: 'Two things.', calls: [1, 2].map((step) => ({ name: 'work', input: { step } })) };
    const { result, ran, requests } = await run([both, DONE], { result: { text: 'it broke', isError: true } });

    expect([result, ran]).toEqual([{ reason: 'finished', answer: 'Done.' }, [{ step: 1 }, { step: 2 }]]);
    const { text } = requests[1]!;
    expect(text).toContain('thought-1');
    expect(text.match(/call_1_\d/g)).toEqual(['call_1_0', 'call_1_1', 'call_1_0', 'call_1_1']);
    expect(text).toMatch(/Error: it broke|"is_error":true/);
  });

  test('cached tokens have their own price', async () => {
    const { budget, journal } = await run([WORK, DONE]);

    expect(budget.spentUsd).toBeCloseTo(2 * REPLY_USD);
    expect(journal.summary.tokens).toEqual({ input: 2000, cacheRead: 4000, cacheWrite: 0, output: 200 });
  });

  test('the cap holds against a model that spends all it may', async () => {
    let billed = 0;
    const spendAll: Step = ({ maxTokens, text }) => {
      const usage = { fresh: Math.ceil(text.length / 4), cached: 0, output: Math.min(maxTokens, 3000) };
      billed += (usage.fresh * PRICE.input + usage.output * PRICE.output) / 1e6;
      return { ...WORK, usage };
    };
    const { result, budget } = await run([spendAll], { capUsd: 2 });

    expect(result.reason).toBe('max_cost');
    expect(budget.spentUsd).toBeCloseTo(billed);
    expect(billed).toBeGreaterThan(1.5);
    expect(billed).toBeLessThanOrEqual(2);
  });

  test('a server that reports no usage does not make the run free', async () => {
    const { result, requests } = await run([{ ...WORK, usage: null }], { capUsd: 5 });

    expect(result.reason).toBe('max_cost');
    expect(requests.length).toBeLessThan(5);
  });

  test.each([429, 503])('a %d is tried again, at no cost', async (status) => {
    const { result, budget } = await run([failure(status, 'Rate limit: too many tokens a minute'), DONE]);

    expect([result.reason, budget.spentUsd, budget.heldUsd]).toEqual(['finished', expect.closeTo(REPLY_USD), 0]);
  });

  test.each(['drop', 'close'] as const)(
    'after a %s in mid-reply no call runs, and its cost is held',
    async (connection) => {
      const { result, ran, budget } = await run([{ ...WORK, connection }, DONE]);

      expect([result.reason, ran]).toEqual(['finished', []]);
      expect(budget.heldUsd).toBeGreaterThan(1);
    },
  );

  test('the deadline cuts a silent stream', async () => {
    const { result, ran } = await run([{ ...WORK, connection: 'hang' }], { minutes: 0.005 });

    expect([result.reason, ran]).toEqual(['timeout', []]);
  });

  test('a call that was cut off never runs', async () => {
    const { result, ran } = await run([{ ...WORK, ending: 'cut_off' }, DONE]);

    expect([result.reason, ran]).toEqual(['finished', []]);
  });

  test("a refusal and a wait past the deadline are the model's fault, and a wrong key is not", async () => {
    const busy = { ...failure(429, 'Slow down'), headers: { 'retry-after': '86400' } };
    const steps: Step[] = [{ ...WORK, ending: 'refusal' }, busy, failure(401, 'No')];
    const runs = await Promise.all(steps.map((step) => run([step])));

    expect(runs.map(({ result }) => result)).toMatchObject([
      { reason: 'error', modelFault: 'refused' },
      { reason: 'timeout', modelFault: 'overloaded' },
      { reason: 'error', modelFault: undefined, detail: expect.stringMatching(/_api_key/) },
    ]);
    expect(runs.map(({ requests, ran }) => [requests.length, ran])).toEqual(Array(3).fill([1, []]));
  });

  test('a long conversation starts again from a summary', async () => {
    const long = { ...WORK, usage: { fresh: 190_000, cached: 0, output: 10 } };
    const { result, requests } = await run([long, answer('My note.'), DONE]);

    expect(result.reason).toBe('finished');
    expect(requests[1]!.json.tools).toBeUndefined();
    expect(requests[2]!.text).toContain('My note.');
    expect(requests[2]!.text).not.toContain('thought-1');
  });

  test.each([
    'prompt is too long: 250000 tokens > 200000 maximum',
    'Your input exceeds the context window of this model.',
    "This endpoint's maximum context length is 163840 tokens.",
    'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
    'request (9000 tokens) exceeds the available context size (8192 tokens), try increasing it',
  ])('it also does after "%s"', async (message) => {
    const { result, requests } = await run([WORK, failure(400, message), answer('My note.'), DONE], { task: 'Work.' });

    expect(result).toEqual({ reason: 'finished', answer: 'Done.' });
    expect(requests[3]!.text).toContain('My note.');
  });

  test.each([
    [400, 'Could not process image'],
    [404, 'No endpoints found that support image input'],
    [500, 'image input is not supported - hint: you may need to provide the mmproj'],
  ])('an image is sent, and left out after a %d', async (status, message) => {
    const { result, requests, journal } = await run([failure(status, message), DONE], { images: [IMAGE] });

    expect([result.reason, ...requests.map(({ text }) => text.includes(IMAGE.base64))]).toEqual([
      'finished',
      true,
      false,
    ]);
    expect(journal.summary.notices).toEqual([expect.stringContaining('rejected an image')]);
  });

  test('the key is sent only as a header', async () => {
    const { requests } = await run([DONE]);

    expect(JSON.stringify(requests[0]!.headers)).toContain(MODEL_KEY);
    expect(requests[0]!.text).not.toContain(MODEL_KEY);
  });

  test('an empty reply and half a surrogate pair can be sent back', async () => {
    const { agent, requests } = await run([use('work', { on: '\ud83d' }, 'a \ud83d'), {}, DONE]);

    await agent.run('Go on.');

    expect(requests[2]!.text).toContain('(No answer.)');
    expect(requests[2]!.text).not.toMatch(/(?<!\\)\\ud83d/);
  });

  test.each(PROTOCOLS.filter((other) => other !== provider))(
    'a server for %s gets an error that says so',
    async (other) => {
      const { env } = await startVendor(other, [DONE]);
      const { agent } = await loopWith({ provider, env });

      expect(await agent.run()).toMatchObject({
        reason: 'error',
        detail: expect.stringMatching(/protocol.*`provider/),
      });
    },
  );
});
