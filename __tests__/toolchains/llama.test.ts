// A real server and a real, tiny model. This shows that the wire and the meter work, not that such a model can fix bugs.
import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { listen } from '../../src/demo/http.js';
import { profileOf, promptSize } from '../../src/model/catalog.js';
import { connect } from '../../src/model/connect.js';
import { textBlock, type Turn } from '../../src/model/messages.js';
import { Redactor } from '../../src/redact/redactor.js';
import { scenario, settingsFile } from '../support/index.js';
import { loopWith } from '../support/model.js';
import { PROTOCOLS, urlsOf } from '../support/protocols.js';
import { describeWith, program, TOOLS } from '../support/requires.js';

const SERVER = program('llama-server', [path.join(TOOLS, 'llama/bin')]);
const WEIGHTS = path.join(TOOLS, 'llama/small.gguf');
const MODEL = { name: 'a small model', met: fs.existsSync(WEIGHTS), remedy: SERVER.remedy };
const KEY = 'fake-local-server-key-7e41b0';
const WINDOW = 8192;
const PRICE = { input: 10, output: 100, cacheRead: 1, cacheWrite: 10, cacheWriteHour: 10 };
const PROFILE = { ...profileOf('small', PRICE), contextTokens: WINDOW, outputTokens: 200 };
/** A real prompt on one busy core. */
const SLOW_MS = 600_000;
const QUESTION = 'What is the capital of France?';

describeWith([SERVER, MODEL], 'llama.cpp', () => {
  let server: ChildProcess;
  let url: string;

  beforeAll(async () => {
    const freePort = await listen(() => Promise.resolve({ status: 404 }));
    freePort.close();
    url = freePort.url;
    const options = `--port ${new URL(url).port} --ctx-size ${WINDOW} --parallel 1 --threads 1 --temp 0 --api-key ${KEY}`;
    const args = ['--model', WEIGHTS, '--host', '127.0.0.1', '--jinja', '--metrics', ...options.split(' ')];
    server = spawn(SERVER.path, args, { env: {}, stdio: 'ignore' });
    while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
      if (server.exitCode !== null) throw new Error(`llama-server ended with ${server.exitCode}.`);
      await sleep(200);
    }
  });
  afterAll(() => void server.kill('SIGKILL'));

  /** The server's own count of the tokens that it has read and written. */
  async function served(): Promise<number[]> {
    const text = await (await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${KEY}` } })).text();
    return ['prompt_tokens', 'tokens_predicted'].map((name) =>
      Number(new RegExp(`^llamacpp:${name}_total (\\S+)`, 'm').exec(text)?.[1]),
    );
  }

  describe.each(PROTOCOLS)('over %s', (provider) => {
    async function send(turns: Turn[], maxTokens: number) {
      const keys = { anthropic_api_key: KEY, openai_api_key: KEY };
      const protocol = await connect({ provider, keys, env: urlsOf(url), fetch, redactor: new Redactor() });
      const tools = [{ name: 'work', description: 'Works.', input_schema: { type: 'object' as const } }];
      const prompt = { system: 'Be brief.', tools, turns };
      const request = { profile: PROFILE, effort: 'high' as const, prompt, signal: new AbortController().signal };
      return protocol.send(request, { maxTokens, silenceMs: 100_000 });
    }
    const user = (text: string): Turn => ({ role: 'user', content: [textBlock(text)] });

    test("a conversation goes on, and the meter agrees with the server's", async () => {
      const before = await served();
      const { agent, budget, journal } = await loopWith({
        provider,
        env: urlsOf(url),
        apiKey: KEY,
        profile: PROFILE,
        task: QUESTION,
      });

      expect(await agent.run()).toEqual({ reason: 'finished', answer: expect.stringContaining('Paris') });
      expect(await agent.run('And of Italy?')).toEqual({ reason: 'finished', answer: expect.stringContaining('Rome') });

      const { input, output, cacheRead } = journal.summary.tokens;
      expect([input, output]).toEqual((await served()).map((total, index) => total - before[index]!));
      expect(cacheRead).toBeGreaterThan(0);
      expect([budget.spentUsd, budget.heldUsd]).toEqual([
        expect.closeTo((input * 10 + cacheRead + output * 100) / 1e6, 6),
        0,
      ]);
    });

    test("the output limit holds, and a turn of the harness's own is taken", async () => {
      const placeholder: Turn = { role: 'assistant', text: '(This reply was cut off.)', calls: [] };
      const { tokens, ending } = await send([user(QUESTION), placeholder, user('Tell a long story about a cat.')], 5);

      expect([tokens.output, ending]).toEqual([5, 'output_limit']);
      expect(promptSize(tokens)).toBeGreaterThan(20);
    });

    test('a prompt past the window is known for one', async () => {
      await expect(send([user('cat dog '.repeat(WINDOW))], 5)).rejects.toMatchObject({
        rejection: { why: 'too_long', statedTokens: WINDOW },
      });
    });
  });

  test(
    'a whole job fits its window, and stays under its cap',
    async () => {
      const settings = { model: 'small', model_price: { input: 1, output: 100 }, context_tokens: WINDOW, max_turns: 1 };
      const s = await scenario({ files: settingsFile({ ...settings, max_cost_usd: 0.15 }) });
      const inputs = { provider: 'openai-compatible', openai_api_key: KEY };
      const event = s.events.comment(`/agent ${QUESTION}`);

      const { outputs } = await s.run([], { event, inputs, env: urlsOf(url), secrets: [KEY], timeoutMs: SLOW_MS });

      expect(outputs.result).toBe('answered');
      expect(Number(outputs.cost_usd)).toBeGreaterThan(0);
      expect(Number(outputs.cost_usd)).toBeLessThanOrEqual(0.15);
    },
    SLOW_MS,
  );
});
