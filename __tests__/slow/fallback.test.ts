// Both models are scripted: this shows when the harness hands over, not that the second model does better.
import { expect, test } from '@jest/globals';
import type { Failure, Responder, Turn } from '../../src/demo/model/script.js';
import {
  answer,
  CHECK,
  CHECK_FAILS,
  editFile,
  FINISH,
  FIX,
  ISSUE,
  readFile,
  requestText,
  scenario,
  settingsFile,
  SOURCE_PATH,
  writeFile,
  WRONG_FIX,
} from '../support/index.js';
import { PROTOCOLS, startVendor } from '../support/protocols.js';

const [CHEAP, DEAR] = ['claude-haiku-5-5', 'claude-opus-5-5'];
const inputs = { model: CHEAP, fallback_model: DEAR };
const GIVES_UP = answer('# A try\n\nThis is all that I can do.');
const MEND = editFile(SOURCE_PATH, 'round', 'ceil');

/** The last step of each is repeated. */
function pair(cheap: (Turn | Failure)[], dear: Turn[]): Responder {
  return ({ model }) => {
    const steps = model === CHEAP ? cheap : dear;
    return (steps.length > 1 ? steps.shift() : steps[0]) as Turn;
  };
}

test('failing checks hand over the task, the change and the failures, and the report says who did what', async () => {
  const s = await scenario();

  const run = await s.run(pair([WRONG_FIX, GIVES_UP], [MEND, FINISH]), { inputs });

  const first = run.model.requests.find(({ model }) => model === DEAR)!;
  expect(first.messages).toHaveLength(1);
  for (const part of [ISSUE.body, '+exports.pageCount = (items, size) => Math.round', CHECK_FAILS])
    expect(requestText(first)).toContain(part);
  expect([run.outputs.verification, s.pull.draft]).toEqual(['fail_then_pass', false]);
  expect(s.pull.body).toMatch(/claude-haiku-5-5 left the checks failing.*src\/pages\.js.*left to claude-opus-5-5/);
});

test("the second model inherits neither the first one's account nor what it has read", async () => {
  const s = await scenario({ files: { 'NOTES.txt': 'Keep this.\n' } });
  const dear = [writeFile('NOTES.txt', 'Gone.\n'), MEND, answer('It rounds up now.')];

  await s.run(pair([readFile('NOTES.txt'), WRONG_FIX, GIVES_UP], dear), { inputs });

  expect([s.pull.title, s.repository.changedPaths(s.pull.head)]).toEqual([ISSUE.title, [SOURCE_PATH]]);
  expect(s.pull.body).not.toContain('all that I can do');
});

test('a task that the first model gives up on goes to the second', async () => {
  const s = await scenario({ files: settingsFile({ tasks: { mend: { prompt: 'Mend it.', unless: CHECK } } }) });
  const options = { event: s.events.comment('/agent run mend'), inputs };

  const run = await s.run(pair([answer('I could not find the cause.')], [FIX, FINISH]), options);

  expect(run.outputs.verification).toBe('fail_then_pass');
});

test('a model that stays overloaded is replaced', async () => {
  const s = await scenario();
  const overloaded = { status: 529, type: 'overloaded_error', message: 'Overloaded' };

  const run = await s.run(pair([WRONG_FIX, overloaded], [MEND, FINISH]), { inputs });

  expect([run.outputs.verification, run.outputs.stop_reason]).toEqual(['fail_then_pass', 'finished']);
  expect(s.pull.body).toContain('stayed overloaded');
});

test.each([
  ['passing checks', [FIX, FINISH], {}],
  ['a limit of the run', [WRONG_FIX, GIVES_UP], { max_turns: '1' }],
])('%s is no reason to pay for the second model', async (_, steps, more) => {
  const s = await scenario();

  const run = await s.run(pair(steps, []), { inputs: { ...inputs, ...more } });

  expect(new Set(run.model.requests.map(({ model }) => model))).toEqual(new Set([CHEAP]));
});

test('if the second model changes nothing, the failure stands', async () => {
  const s = await scenario();

  const run = await s.run(pair([WRONG_FIX, GIVES_UP], [GIVES_UP]), { inputs });

  expect([run.outputs.verification, s.pull.draft]).toEqual(['failed', true]);
});

test.each(PROTOCOLS.slice(1))("with %s, the second model is sent none of the first's reasoning", async (provider) => {
  const s = await scenario();
  const key = 'fake-other-vendor-key-5d20c1';
  const { env, requests } = await startVendor(provider, [WRONG_FIX, { ending: 'refusal' }, MEND, FINISH]);
  const models = { provider, openai_api_key: key, model: 'gpt-5-mini', fallback_model: 'gpt-5' };
  s.issue.body = `${ISSUE.body} My key is ${key}.`;

  const run = await s.run([], { inputs: models, env, secrets: [key] });

  expect(requests.map(({ json }) => json.model)).toEqual(['gpt-5-mini', 'gpt-5-mini', 'gpt-5', 'gpt-5']);
  expect(requests[2]!.text).not.toContain('thought-1');
  expect(requests.map(({ text }) => text).join()).not.toContain(key);
  // Twice 1,000 fresh, 2,000 cached and 100 written tokens, at each model's own price.
  expect([run.outputs.verification, run.outputs.cost_usd]).toEqual(['fail_then_pass', '0.0060']);
});
