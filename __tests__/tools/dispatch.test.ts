import { setImmediate as nextTick } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import * as z from 'zod';
import type { RunEvent } from '../../src/journal/events.js';
import { Stopped } from '../../src/model/budget.js';
import { approvalByComment } from '../../src/tools/approvals.js';
import { Dispatcher, MAX_RESULT } from '../../src/tools/dispatch.js';
import { Registry } from '../../src/tools/registry.js';
import { withRepeatGuard } from '../../src/tools/repeats.js';
import { defineTool, type Effect, type Tool } from '../../src/tools/tool.js';
import { dispatchOptions, fails, gives, settle } from '../support/tools.js';

function tool(name: string, run: (text: string) => unknown = (text) => text, effect: Effect = 'reads'): Tool {
  return defineTool({
    name,
    description: name,
    effect,
    input: z.strictObject({ text: z.string().default('') }),
    output: z.string(),
    subjects: ({ text }) => [{ text }],
    run: async ({ text }) => (await run(text)) as string,
    render: (output) => output,
  });
}

describe('the one path', () => {
  test('a call that is unknown, invalid or denied never runs, and each is logged', async () => {
    const ran: string[] = [];
    const events: RunEvent[] = [];
    const options = dispatchOptions([
      { tool: 'say', match: 'rude*', effect: 'deny' },
      { tool: 'gone', effect: 'deny' },
    ]);
    options.context.journal.subscribe((event) => events.push(event));
    const tools = ['say', 'gone'].map((name) => tool(name, (text) => (ran.push(text), text)));
    const toolbox = new Dispatcher(tools, options);

    const results = await settle(
      toolbox,
      ['gone'],
      ['say', { text: 1 }],
      ['say', { text: 'rude' }],
      ['say', { text: 'hi' }],
    );

    expect(results).toMatchObject([fails('Use one of: say.'), fails('schema'), fails('not allowed'), gives('hi')]);
    expect(ran).toEqual(['hi']);
    expect(toolbox.definitions.map(({ name }) => name)).toEqual(['say']);
    for (const type of ['tool_call', 'tool_result']) expect(events.filter((e) => e.type === type)).toHaveLength(4);
    expect(options.context.journal.summary.refused).toEqual(['say: rude']);
  });

  test('a throw, misshapen output and silence each give a usable result', async () => {
    const tools = [tool('throws', () => Promise.reject(new Error('broke'))), tool('lies', () => 5), tool('mute')];
    const results = await settle(new Dispatcher(tools, dispatchOptions()), ['throws'], ['lies'], ['mute']);
    expect(results).toMatchObject([fails('broke'), fails('does not fit'), gives('(no output)')]);
  });

  test('secrets are redacted before the result is cut, in errors too, and the end is kept', async () => {
    const secret = 'qqqq-a-value-to-keep-qqqq';
    const options = dispatchOptions();
    options.context.journal.redactor.add(secret);
    const long = `${`${secret}..`.repeat(20_000)}\nthe end`;
    const tools = [tool('long', () => long), tool('throws', () => Promise.reject(new Error(long)))];
    for (const { text } of await settle(new Dispatcher(tools, options), ['long'], ['throws'])) {
      expect(text).not.toContain('qq');
      expect(text).toMatch(/the end$/);
      expect(text.length).toBeLessThanOrEqual(MAX_RESULT);
    }
  });

  test('neighbouring reads overlap, anything else runs alone, and results keep their order', async () => {
    const steps: string[] = [];
    const work = async (text: string): Promise<string> => {
      steps.push(`+${text}`);
      await nextTick();
      steps.push(`-${text}`);
      return text;
    };
    const toolbox = new Dispatcher([tool('r', work), tool('w', work, 'writes')], dispatchOptions());
    const calls = ['r1', 'r2', 'w3', 'w4', 'r5'];
    const results = await settle(toolbox, ...calls.map((text): [string, unknown] => [text.charAt(0), { text }]));
    expect(steps.join(' ')).toBe('+r1 +r2 -r1 -r2 +w3 -w3 +w4 -w4 +r5 -r5');
    expect(results.map(({ text }) => text)).toEqual(calls);
  });

  test('a limit met inside a tool stops the run once its neighbours have ended', async () => {
    const ended: string[] = [];
    const slow = (text: string): Promise<string> => nextTick().then(() => (ended.push(text), text));
    const spent = tool('spent', () => Promise.reject(new Stopped('max_cost', 'spent')));
    const toolbox = new Dispatcher([spent, tool('r', slow), tool('w', slow, 'writes')], dispatchOptions());
    await expect(settle(toolbox, ['spent'], ['r', { text: 'r' }], ['w', { text: 'w' }])).rejects.toThrow(Stopped);
    expect(ended).toEqual(['r']);
  });

  test('a request for approval that a comment could not show whole is not made', () => {
    const { journal } = dispatchOptions().context;
    expect(() => approvalByComment(journal, undefined)('say', { text: 'x'.repeat(20_000) })).toThrow('too long');
    expect(journal.summary.approvals).toEqual([]);
  });
});

describe('the repeat guard', () => {
  const guarded = () => withRepeatGuard(new Dispatcher([tool('say')], dispatchOptions()));

  test('warns on the third turn and stops on the sixth', async () => {
    const toolbox = guarded();
    const warned: boolean[] = [];
    for (let turn = 0; turn < 5; turn++)
      warned.push((await settle(toolbox, ['nope'], ['nope'])).every(({ text }) => text.includes('repeated')));
    expect(warned).toEqual([false, false, true, true, true]);
    await expect(settle(toolbox, ['nope'])).rejects.toThrow(Stopped);
  });

  test('leaves alone successes, differing failures, and a failure that is far from the last', async () => {
    const toolbox = guarded();
    for (let turn = 0; turn < 30; turn++) {
      const results = await settle(toolbox, ['say'], ['nope', { turn }], [turn % 4 ? 'say' : 'seldom']);
      expect(JSON.stringify(results)).not.toContain('repeated');
    }
  });
});

describe('the two tiers', () => {
  function registry(): Registry {
    const made = new Registry();
    for (const directory of ['a/b', undefined, 'a'])
      made.add({ tool: tool('where', () => directory ?? 'application'), source: 'a test', directory });
    made.add({ tool: tool('only_a', undefined, 'runs'), source: 'a test', directory: 'a' });
    return made;
  }

  test.each([
    ['.', 'application'],
    ['ab', 'application'],
    ['a', 'a'],
    ['a/bc', 'a'],
    ['a/b/c', 'a/b'],
  ])('in %s the tool is that of %s', async (directory, text) => {
    const toolbox = registry().materialise(directory, ['reads'], dispatchOptions());
    expect(await settle(toolbox, ['where'])).toEqual([{ text, isError: false }]);
  });

  test("a directory's tool is offered only there, and only if its effect is wanted", () => {
    const count = (directory: string, effects: Effect[]): number =>
      registry().materialise(directory, effects, dispatchOptions()).definitions.length;
    expect([count('a', ['reads', 'runs']), count('.', ['reads', 'runs']), count('a', ['reads'])]).toEqual([2, 1, 1]);
  });

  test.each([undefined, 'a'])('a duplicate in the tier of %s names both sources', (directory) => {
    expect(() => registry().add({ tool: tool('where'), source: 'a plugin', directory })).toThrow(
      /a test and by a plugin/,
    );
  });
});
