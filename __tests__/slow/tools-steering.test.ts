import { expect, test } from '@jest/globals';
import type { Responder } from '../../src/demo/model/script.js';
import { readMarker, writeMarker, type RunRecord } from '../../src/github/markers.js';
import {
  answer,
  atOnce,
  bash,
  FINISH,
  FIX,
  lastMessage,
  readFile,
  requestText,
  scenario,
  settingsFile,
  SOURCE_PATH,
  use,
  writeFile,
} from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { fails, gives, toolNames } from '../support/tools.js';

const explore = (question: string) => use('explore', { question });

describeWith([SANDBOX], 'staying on course', () => {
  test("an approval is a writer's, for exactly the call that the harness recorded, once", async () => {
    const s = await scenario({
      files: settingsFile({ permissions: [{ tool: 'bash', match: 'echo *', effect: 'ask' }] }),
    });
    const wanted = bash('echo migrate');
    const asked = await s.run([wanted, answer('I need approval.')]);
    expect(asked.model.results).toMatchObject([fails('approval')]);
    const command = /\/agent approve \w{8}/.exec(asked.comment)?.[0] ?? '';

    const approvals = [{ id: 'abcdef12', tool: 'bash', input: '{"command":"echo drop"}' }];
    s.forge.addComment(s.issue, 'passer-by', writeMarker({ ...(readMarker(asked.comment) as RunRecord), approvals }));
    const outcomeOf = async (body: string, by?: string): Promise<unknown[]> => {
      const run = await s.run([wanted], { event: s.events.comment(body, { by }) });
      return [run.outputs.result, run.model.requests.length];
    };
    expect(await outcomeOf('/agent approve abcdef12')).toEqual(['refused', 0]);
    expect(await outcomeOf(command, 'passer-by')).toEqual(['refused', 0]);

    const calls = atOnce(bash('echo drop'), bash('echo migrate; echo drop'), wanted, wanted);
    const { model } = await s.run([calls, answer('Done.')], { event: s.events.comment(command) });
    expect(model.results).toMatchObject([fails('approval'), fails('approval'), gives('migrate'), fails('approval')]);
    expect(await outcomeOf(command)).toEqual(['refused', 0]);
  }, 240_000);

  test('the to-do list is in the comment while the run is still going', async () => {
    const s = await scenario();
    const todos = [
      { text: 'Find it', status: 'done' },
      { text: 'Fix it', status: 'in_progress' },
    ];
    let live = '';
    const watch: Responder = async () => {
      while (!(live = s.forge.comments.at(-1)?.body ?? '').includes('Fix it'))
        await new Promise((resolve) => setTimeout(resolve, 50).unref());
      return answer('Done.');
    };

    await s.run([use('todo_write', { todos }), watch]);

    expect(live).toMatch(/Working on it[^]*\[x\] Find it\n- \[ \] Fix it/);
  });

  test('explorers work at once, each in its own context, and the run pays for them', async () => {
    const s = await scenario();
    const questions = ['question-1', 'question-2', 'question-3'];
    const waiting: (() => void)[] = [];
    const respond: Responder = async (request) => {
      const isFirst = request.messages.length === 1;
      if (toolNames(request).includes('explore')) {
        if (isFirst) return atOnce(...questions.map(explore), writeFile(SOURCE_PATH, ''));
        return answer('Done.');
      }
      if (!isFirst)
        return answer(
          `answer to ${requestText(request)
            .match(/question-\d/g)
            ?.join()}`,
        );
      // None is answered until all three have asked.
      await new Promise<void>((resolve) => waiting.push(resolve) === 3 && waiting.forEach((go) => go()));
      return readFile(SOURCE_PATH);
    };

    const { model, outputs } = await s.run(respond);

    expect(model.results.slice(0, 4)).toMatchObject([
      ...questions.map((question) => ({ text: `answer to ${question}` })),
      fails('Read it before'),
    ]);
    expect(toolNames(model.requests[1])).toEqual(['read_file', 'search', 'list_files']);
    expect(lastMessage(model.requests.at(-1))).not.toContain('Math.floor');
    expect(Number(outputs.cost_usd)).toBeCloseTo(model.billedUsd, 3);
  });

  test("explorers that never finish stop at the run's limit, and the work is kept", async () => {
    const s = await scenario();
    const respond: Responder = (request) =>
      toolNames(request).includes('explore') ? atOnce(FIX, ...['a', 'b', 'c'].map(explore)) : readFile(SOURCE_PATH);

    const { model, outputs } = await s.run(respond, { inputs: { max_turns: '6' } });

    expect([outputs.stop_reason, model.requests.length, s.pull.draft]).toEqual(['max_turns', 6, true]);
  });

  test('a plan can change nothing, a later fix is given it, and help needs no model', async () => {
    const touch = { name: 'touch', description: 'Touches.', command: ['touch', 'made'] };
    const s = await scenario({ files: settingsFile({ tools: [touch] }) });

    const plan = await s.run([atOnce(FIX, bash('ls'), use('touch', {})), answer('Round the count upwards.')], {
      event: s.events.comment('/agent plan'),
    });
    expect(plan.model.results).toMatchObject(Array(3).fill(fails('no tool named')));
    expect([plan.outputs.result, s.forge.pulls, plan.job.git('status', '--porcelain')]).toEqual(['answered', [], '']);

    expect((await s.run([FIX, FINISH])).model.prompt).toContain('Round the count upwards.');

    const help = await s.run([], { event: s.events.comment('/agent help') });
    expect([help.model.requests, help.comment]).toEqual([[], expect.stringContaining('/agent plan')]);
  }, 240_000);

  test('a model that repeats a failing call is told so, then stopped, and its work is kept', async () => {
    const s = await scenario();

    const run = await s.run((request) => (request.messages.length === 1 ? FIX : readFile('absent.txt')));

    expect(run.model.results.at(-1)).toMatchObject(fails('repeated this same call'));
    expect([run.outputs.stop_reason, run.model.requests.length, s.pull.draft]).toEqual(['error', 7, true]);
  });
});
