import { describe, expect, test } from '@jest/globals';
import type { Responder, Turn } from '../../src/demo/model/script.js';
import {
  answer,
  apiError,
  atOnce,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE,
  lastMessage,
  readFile,
  requestText,
  scenario,
  settingsFile,
  SOURCE_PATH,
  use,
} from '../support/index.js';

const MAX_FINDING_SIZE = { outputTokens: 1_000_000 };
const TODOS = use('todo_write', { todos: [{ text: 'Document the rounding', status: 'pending' }] });
const isExplorer = (request: Parameters<Responder>[0]): boolean => !request.tools.some(({ name }) => name === 'bash');
const prose = (seed: number, lines: number): string =>
  Array.from({ length: lines }, (_, line) => `Line ${line} of part ${seed} says little, at some length.\n`).join('');

/** Follows `turns` however often the conversation restarts, and writes a note when asked for one. */
function outlasting(turns: Turn[]): Responder {
  const left = [...turns];
  return ({ tools }) => (tools.length === 0 ? answer('NOTE: the rounding is fixed.') : (left.shift() ?? FINISH));
}

describe('the cap on cost', () => {
  test('holds when subagents run together and every reply is as long as it may be', async () => {
    const s = await scenario();
    const explore = atOnce(...['a', 'b', 'c', 'd'].map((question) => use('explore', { question })));
    const main = [FIX];

    const run = await s.run(
      (request) =>
        isExplorer(request) ? { ...readFile(SOURCE_PATH), ...MAX_FINDING_SIZE } : (main.shift() ?? explore),
      { inputs: { max_cost_usd: '1.5' } },
    );

    expect(run.model.billedUsd).toBeGreaterThan(1);
    expect(run.model.billedUsd).toBeLessThanOrEqual(1.5);
    expect(Number(run.outputs.cost_usd)).toBeCloseTo(run.model.billedUsd, 3);
    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'max_cost' });
  });

  test('holds when streams break after they were billed in full', async () => {
    const s = await scenario();
    const main = [FIX];

    const run = await s.run(() => main.shift() ?? { ...FINISH, ...MAX_FINDING_SIZE, interruption: 'drop' }, {
      inputs: { max_cost_usd: '1' },
    });

    expect(run.model.billedUsd).toBeLessThanOrEqual(1);
    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'max_cost' });
    expect(run.comment).toContain('held for replies of unknown cost');
  });

  test('that is too small for one request makes none', async () => {
    const run = await (await scenario()).run([FIX], { inputs: { max_cost_usd: '0.001' } });
    expect(run.model.requests).toEqual([]);
    expect(run.comment).toContain('max_cost_usd');
  });

  test('needs a price, and an unknown model gets no parameter that it may not accept', async () => {
    const s = await scenario();
    const refused = await s.run([FIX], { inputs: { model: 'local-coder' } });
    expect(refused.model.requests).toEqual([]);
    expect(refused.comment).toContain('model_price');

    s.repository.commit('main', settingsFile({ model: 'local-coder', model_price: { input: 10, output: 100 } }));
    const { model, outputs } = await s.run([FIX, FINISH]);

    const { input, cacheWrite, cacheRead, output } = model.tokens;
    expect(model.requests.filter((request) => request.thinking ?? request.output_config)).toEqual([]);
    expect(Number(outputs.cost_usd)).toBeGreaterThanOrEqual(
      ((input + cacheWrite + cacheRead / 10) * 10 + output * 100) / 1e6,
    );
    expect(outputs.result).toBe('opened');
  });
});

test.each([
  ['claude-opus-5-6', { thinking: { type: 'adaptive' }, output_config: { effort: 'xhigh' } }],
  ['claude-sonnet-4-6', { thinking: { type: 'adaptive' }, output_config: { effort: 'high' } }],
  ['claude-haiku-4-5', {}],
])('%s is sent only the parameters that it accepts', async (model, expected) => {
  const run = await (await scenario()).run([answer('Seen.')], { inputs: { model, effort: 'xhigh' } });
  const { thinking, output_config } = run.model.requests[0] ?? {};
  expect({ thinking, output_config }).toEqual(expected);
});

test('near the turn limit the model is told once to wrap up, and `continue` has the to-dos', async () => {
  const s = await scenario();
  const read = readFile(SOURCE_PATH);
  const first = await s.run([TODOS, FIX, read, read, read], { inputs: { max_turns: '5' } });

  expect(first.model.requests.map((request) => /wrap up/i.test(lastMessage(request)))).toEqual([
    false,
    false,
    false,
    true,
    false,
  ]);
  expect(s.pull).toMatchObject({ draft: true, body: expect.stringContaining('- [ ] Document the rounding') });

  const second = await s.run([FINISH], { event: s.events.comment('/agent continue') });

  expect(second.model.prompt).toContain('Document the rounding');
  expect(second.outputs.verification).not.toBe('failed');
  expect(s.pull.draft).toBe(false);
});

test('the deadline ends a silent stream, and a wait that would pass it is not begun', async () => {
  const silent = await (
    await scenario()
  ).run([FIX, { ...FINISH, interruption: 'hang' }], { inputs: { timeout_minutes: '0.1' } });
  expect(silent.outputs).toMatchObject({ result: 'opened', stop_reason: 'timeout' });

  const limited = await (
    await scenario()
  ).run([FIX, apiError(429, 'Slow down', { headers: { 'retry-after': '7200' } })]);
  expect(limited.outputs).toMatchObject({ result: 'opened', stop_reason: 'timeout' });
  expect(limited.comment).toContain('asked for a wait');
});

describe('a long run', () => {
  const parts = (count: number, lines: number): Record<string, string> =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`notes/${index}.txt`, prose(index, lines)]));

  test('takes over 93% of its input from the cache in 40 turns', async () => {
    const files = parts(38, 40);
    const s = await scenario({ files });

    const { model, outputs } = await s.run([...Object.keys(files).map((file) => readFile(file)), FIX, FINISH]);

    const { input, cacheWrite, cacheRead } = model.tokens;
    expect(model.requests).toHaveLength(40);
    expect(cacheRead / (input + cacheWrite + cacheRead)).toBeGreaterThan(0.93);
    expect(Number(outputs.cost_usd)).toBeCloseTo(model.billedUsd, 3);
  });

  test.each([
    ['the window that the API states', {}],
    ['a window that shows only when a prompt is refused', { onLookup: () => apiError(404, 'Not found') }],
  ])('outgrows %s, and restarts with the task, the to-dos and the files changed', async (_, options) => {
    const files = parts(12, 300);
    const s = await scenario({ files });
    const turns = [TODOS, FIX, ...Object.keys(files).map((file) => readFile(file))];

    const { model, outputs } = await s.run(outlasting(turns), { contextTokens: 30_000, ...options });

    const restarted = model.requests.findLast(({ messages, tools }) => messages.length === 1 && tools.length > 0);
    for (const kept of [ISSUE.title, 'Document the rounding', 'NOTE: the rounding', `changed: ${SOURCE_PATH}`]) {
      expect(restarted && requestText(restarted)).toContain(kept);
    }
    expect(outputs).toMatchObject({ result: 'opened', stop_reason: 'finished' });
    expect(Number(outputs.cost_usd)).toBeCloseTo(model.billedUsd, 3);
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });
});
