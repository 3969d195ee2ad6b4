import { describe, expect, test } from '@jest/globals';
import {
  answer,
  apiError,
  atOnce,
  bash,
  CHECK,
  CHECK_FAILS,
  CHECK_PASSES,
  deleteFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  MODEL_KEY,
  readFile,
  RUNTIME_TOKEN,
  scenario,
  search,
  SOURCE_PATH,
  TEST_PATH,
  TITLE,
  use,
  WRITE_TOKEN,
  writeFile,
  writeInWorkspace,
} from '../support/index.js';

describe('tool calls', () => {
  test('calls of one turn keep their order, a bad one is only an error result, and the history is cached', async () => {
    const s = await scenario();

    const { model, outputs } = await s.run([
      atOnce(use('git_push', {}), use('read_file', { file: SOURCE_PATH }), readFile('../outside.txt')),
      atOnce(bash(CHECK), FIX, readFile(SOURCE_PATH), bash(`${CHECK} 2>&1 | tail -n 1`)),
      FINISH,
    ]);

    expect(model.results).toMatchObject([
      { isError: true, text: expect.stringContaining('git_push') },
      { isError: true, text: expect.stringContaining('path') },
      { isError: true },
      { isError: false, text: expect.stringContaining(CHECK_FAILS) },
      { isError: false },
      { isError: false, text: expect.stringContaining('Math.ceil') },
      { isError: false, text: expect.stringContaining(CHECK_PASSES) },
    ]);
    expect(outputs.result).toBe('opened');
    expect(model.tokens.cacheRead).toBeGreaterThan(model.tokens.input + model.tokens.cacheWrite);
  });

  test('clipping never leaves half a surrogate pair, wherever the cut falls', async () => {
    const wide = '😀'.repeat(60_000);
    const s = await scenario({ files: { 'even.txt': `${wide}\n`, 'odd.txt': `x${wide}x\n` } });
    s.issue.body = `Half of a pair: \ud83d. ${wide}`;
    const calls = ['even.txt', 'odd.txt'].flatMap((path) => [
      readFile(path),
      bash(`cat ${path}`),
      search('😀', { path }),
    ]);

    const { model } = await s.run([atOnce(...calls), answer('Seen.')]);

    expect(model.results).toHaveLength(calls.length);
    for (const { text } of model.results) {
      expect(text).toContain('😀');
      expect(text.length).toBeLessThan(wide.length);
      expect(text.isWellFormed()).toBe(true);
    }
  });

  test('a command that never ends is stopped, and one that leaves a child behind holds nothing up', async () => {
    // Both would end by themselves, but only after the runner has given up on the action.
    const idle = 'setTimeout(() => {}, 150_000)';
    const child = `require('child_process').spawn(process.execPath, ['-e', '${idle}'], { stdio: 'inherit' }).unref();\n`;
    const files = {
      'stubborn.js': `process.on('SIGTERM', () => {});\n${child}console.log('listening');\n${idle};\n`,
      'parent.js': `${child}console.log('started');\n`,
    };
    const s = await scenario({ files });

    const { model, outputs } = await s.run(
      [bash('node stubborn.js', { timeout_seconds: 2 }), bash('node parent.js'), bash('cat'), FIX, FINISH],
      { inputs: { allowed_commands: 'node stubborn.js\nnode parent.js' } },
    );

    expect(model.results[0]?.text).toContain('listening');
    expect(model.results[0]?.text).toMatch(/timed out|time limit|timeout|stopped|killed/i);
    expect(model.results[1]).toMatchObject({ isError: false, text: expect.stringContaining('started') });
    expect(outputs.result).toBe('opened');
  });

  test('commands get none of the job’s secrets, and one found in a file is redacted', async () => {
    const s = await scenario({ files: { 'env.js': "console.log(Object.keys(process.env).join(' '));\n" } });
    const deployKey = 'deploy-key-3c81f07a55e2';

    const { model } = await s.run([bash('node env.js'), readFile('dump.txt'), bash('cat dump.txt'), answer('Seen.')], {
      inputs: { allowed_commands: 'node env.js', redact: deployKey },
      env: { DEPLOY_KEY: deployKey },
      secrets: [deployKey],
      before: (job) =>
        writeInWorkspace(job, { 'dump.txt': `Dump: ${MODEL_KEY} ${WRITE_TOKEN} ${RUNTIME_TOKEN} ${deployKey}\n` }),
    });

    const [variables, ...dumps] = model.results.map(({ text }) => text);
    expect(variables).toMatch(/\bPATH\b/);
    expect(variables).not.toMatch(/INPUT_|DEPLOY_KEY|ACTIONS_RUNTIME|ANTHROPIC_|GITHUB_(ENV|OUTPUT|STATE)/);
    expect(dumps).toEqual([expect.stringContaining('Dump:'), expect.stringContaining('Dump:')]);
  });
});

describe('replies that are not the end', () => {
  test('a call that was cut off is not run, and a paused turn goes on', async () => {
    const s = await scenario();

    const run = await s.run([
      { ...writeFile('half.txt', 'The first ha'), stopReason: 'max_tokens' },
      { ...deleteFile(TEST_PATH), stopReason: 'schema_enforcement_failed' },
      { text: 'One moment.', stopReason: 'pause_turn' },
      FIX,
      FINISH,
    ]);

    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'finished' });
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  });

  test('a stream that breaks is asked for again, and its calls are not run', async () => {
    const s = await scenario();

    await s.run([
      { ...writeFile('overloaded.txt', 'text\n'), interruption: 'overloaded' },
      FIX,
      { ...writeFile('dropped.txt', 'text\n'), interruption: 'drop' },
      readFile(SOURCE_PATH),
      { text: '# Half a tit', interruption: 'close' },
      FINISH,
    ]);

    expect(s.pull).toMatchObject({ title: TITLE, draft: false });
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  });
});

describe('a run that stops early keeps its work as a draft that says why', () => {
  const reading = Array.from({ length: 40 }, (_, index) => readFile(SOURCE_PATH, { limit: index + 1 }));

  test('at the turn limit', async () => {
    const s = await scenario();

    const run = await s.run([FIX, ...reading], { inputs: { max_turns: '3' } });

    expect(run.model.requests).toHaveLength(3);
    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'max_turns' });
    expect(s.pull).toMatchObject({ draft: true, body: expect.stringMatching(/turn/i) });
    expect(s.repository.text(ISSUE_BRANCH, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });

  test('at the cost cap, though every reply is as long as it may be', async () => {
    const s = await scenario();
    const costly = reading.map((turn) => ({ ...turn, outputTokens: Infinity }));

    const run = await s.run([FIX, ...costly], { inputs: { max_cost_usd: '0.5' } });

    expect(run.model.billedUsd).toBeLessThanOrEqual(0.5);
    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'max_cost' });
    expect(s.pull.draft).toBe(true);
  });

  test.each([
    [
      'on a refusal',
      { text: 'No.', stopReason: 'refusal', stopDetails: { type: 'refusal', category: 'cyber' } },
      /cyber/,
    ],
    ['on a stop reason that it does not know', { ...deleteFile(TEST_PATH), stopReason: 'brand_new' }, /brand_new/],
    ['on a final API error', apiError(400, 'Your credit balance is too low.'), /credit balance/],
  ])('%s', async (_, ending, reason) => {
    const s = await scenario();

    const run = await s.run([FIX, ending]);

    expect(run.model.requests).toHaveLength(2);
    expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'error' });
    expect(run.comment).toMatch(reason);
    expect(s.pull.draft).toBe(true);
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  });
});
