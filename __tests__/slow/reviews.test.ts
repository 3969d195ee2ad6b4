import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import {
  DONE,
  finding,
  LAST_PATH,
  lastOf,
  PROOF,
  PROOF_PATH,
  PROVEN,
  RIGHT,
  underReview,
  WRITE_PROOF,
  WRONG,
} from '../support/findings.js';
import {
  atOnce,
  CHECK,
  editFile,
  FINISH,
  FIXED_SOURCE,
  PROJECT,
  READ_TOKEN,
  scenario,
  SOURCE_PATH,
  STRAY_TOKEN,
  writeFile,
} from '../support/index.js';
import { Local, localSettings } from '../support/local.js';
import { reply } from '../support/pulls.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { DIST } from '../support/scenario.js';

const POST = 'POST ~/pulls/2/reviews';

describe('a finding', () => {
  test('is refused if its quote or its proof shows nothing', async () => {
    const { s, review } = await underReview();
    const refused = {
      'is not in': finding({ quote: 'items.at(-3)' }),
      'Include more': finding({ quote: 'items' }),
      'The proof passes': finding({ proof: CHECK }),
      'did not get as far': finding({ proof: 'node test/absent.test.js' }),
      'A proof runs the code': finding({ proof: `grep nothing ${LAST_PATH}` }),
      'not allowed': finding({ proof: 'curl localhost' }),
    };

    const run = await review([atOnce(...Object.values(refused)), DONE]);

    expect(run.model.results).toMatchObject(
      Object.keys(refused).map((words) => ({ isError: true, text: expect.stringContaining(words) })),
    );
    expect([s.reviews.threads, s.reviews.all[0]?.body]).toEqual([[], expect.stringContaining('no findings')]);
  });

  test('is not reproduced by breaking the code under review', async () => {
    const { s, review } = await underReview();
    const run = await review([editFile(SOURCE_PATH, 'ceil', 'floor'), finding({ proof: CHECK }), DONE]);
    expect([run.model.results[1]?.isError, s.reviews.threads]).toEqual([true, []]);
  });

  test.each([
    ['leaves the proof failing', 'items[0]'],
    ['holds a secret', `${RIGHT} ?? '${STRAY_TOKEN}'`],
  ])('loses a suggestion that %s', async (_, suggestion) => {
    const { s, review } = await underReview();
    await review([WRITE_PROOF, finding({ proof: PROOF, suggestion }), DONE]);
    expect(s.reviews.comments[0]?.body).toContain('**Reproduced.**');
    expect(s.reviews.comments[0]?.body).not.toContain('```suggestion');
  });

  test('outside the diff goes in the body, with its mentions defused', async () => {
    const { s, review } = await underReview();
    await review([finding({ path: SOURCE_PATH, quote: 'Math.ceil', body: 'Ask @maintainer.' }), finding(), DONE]);
    expect(s.reviews.comments).toMatchObject([{ body: expect.stringContaining('**Not reproduced.**') }]);
    expect(s.reviews.all[0]?.body).toContain(`${SOURCE_PATH}:1`);
    expect(s.reviews.all[0]?.body).not.toContain('Ask @maintainer');
  });

  test('is posted though the run meets a limit', async () => {
    const { s, review } = await underReview();
    const run = await review([finding(), WRITE_PROOF, DONE], { inputs: { max_turns: '1' } });
    expect([run.outputs.result, s.reviews.threads.length]).toEqual(['reviewed', 1]);
    expect(s.reviews.all[0]?.body).toContain('stopped early');
  });
});

describe('posting', () => {
  test('happens once when the answer is lost', async () => {
    const { s, review } = await underReview();
    const fault = s.traffic.fail({ on: POST, when: 'after' });
    await review([finding(), DONE]);
    expect([fault.hits, s.reviews.all.length]).toEqual([1, 1]);
  });

  test('keeps the findings when GitHub refuses an anchor, or the review', async () => {
    const { s, review } = await underReview();
    const refusal = (status: number) => ({ status, body: '{"message":"No"}' });
    s.traffic.fail({ on: POST, reply: refusal(403) });
    expect((await review([finding(), DONE])).comment).toContain('the one before');
    s.traffic.fail({ on: POST, reply: refusal(422) });
    await review([finding(), DONE]);
    expect([s.reviews.threads, s.reviews.all[0]?.body]).toEqual([[], expect.stringContaining('the one before')]);
  });
});

describe('a later review', () => {
  test('sees only what changed, repeats nothing, and resolves a thread once its proof passes', async () => {
    const { s, pull, review } = await underReview();
    await review(PROVEN);
    const [thread] = s.reviews.threads;

    s.repository.commit(pull.head, { 'notes.txt': 'A note.\n' });
    const second = await review([finding({ body: 'In other words.' }), DONE]);
    expect(second.model.prompt).toContain('Files to review: notes.txt\n');
    expect(second.model.results[0]?.text).toContain('not raised again');
    expect([s.reviews.threads.length, thread?.resolved]).toEqual([1, false]);

    s.repository.commit(pull.head, { [LAST_PATH]: lastOf('items.at(-1)') });
    await review([DONE]);
    expect(thread?.resolved).toBe(true);
  });

  test('starts by itself only with the input, for a writer, and never for a fork', async () => {
    const { s, pull, review } = await underReview();
    const others = [{ fork: 'maintainer' }, { author: 'stranger', head: 'theirs' }];
    const inputs = { review: 'true' };
    const results = [(await review([], { event: s.events.pullRequest(pull) })).outputs.result];
    for (const fields of others) {
      const event = s.events.pullRequest(s.openPull({ [LAST_PATH]: lastOf(WRONG) }, fields));
      results.push((await review([], { event, inputs })).outputs.result);
    }
    results.push((await review([DONE], { event: s.events.pullRequest(pull), inputs })).outputs.result);
    expect(results).toEqual(['skipped', 'skipped', 'refused', 'reviewed']);
  });
});

test('/agent fix takes up an open finding with its test', async () => {
  const { s, pull, review } = await underReview();
  await review(PROVEN);
  const [thread] = s.reviews.threads;

  const run = await s.run([editFile(LAST_PATH, WRONG, RIGHT), reply(thread, 'Fixed.', true), FINISH], {
    event: s.events.comment('/agent fix', { on: pull }),
  });

  expect([run.outputs.result, thread?.resolved]).toEqual(['updated', true]);
  expect(s.repository.text(pull.head, PROOF_PATH)).toContain('last([1, 2])');
});

describeWith([SANDBOX], 'with a sandbox', () => {
  test("a fork's pull request is reviewed", async () => {
    const { s, review } = await underReview({ fork: 'stranger' });
    const run = await review(PROVEN);
    expect([run.outputs.result, s.reviews.threads.length]).toEqual(['reviewed', 1]);
  });

  test('in two jobs the first writes nothing, and publishing twice posts once', async () => {
    const { s, pull, review } = await underReview();
    const event = s.events.comment('/agent review', { on: pull });
    const proposed = await review(PROVEN, { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
    expect(proposed.writes).toEqual([]);
    expect(fs.readFileSync(proposed.outputs.proposal_path ?? '', 'utf8')).toContain('the one before');

    const inputs = { mode: 'publish', proposal_path: proposed.outputs.proposal_path ?? '', anthropic_api_key: '' };
    await review([], { event, inputs });
    await review([], { event, inputs });
    expect([s.reviews.all.length, s.reviews.threads.length]).toEqual([1, 1]);
  });
});

test('/agent reproduce does not call a test that passes a reproduction', async () => {
  const s = await scenario({ files: { [SOURCE_PATH]: FIXED_SOURCE } });
  const run = await s.run([writeFile('test/more.test.js', "require('node:test')('more', () => {});\n"), DONE], {
    event: s.events.comment('/agent reproduce'),
    inputs: { verify: 'node --test' },
  });
  expect(run.comment).toContain('could not be reproduced');
});

test('an action that lies in the workspace runs none of the code that a fork puts there', async () => {
  const names = fs.readdirSync(DIST);
  const vendored = (textOf: (name: string) => string) =>
    Object.fromEntries(names.map((name) => [`vendored/${name}`, textOf(name)]));
  // The demo's part of the bundle holds the stand-ins' secrets.
  const files = vendored((name) => fs.readFileSync(path.join(DIST, name), 'utf8').replaceAll('stand-in-', ''));
  const s = await scenario({ files });
  const pull = s.openPull(
    vendored(() => 'process.exit(7);\n'),
    { fork: 'stranger' },
  );
  const run = await s.run([DONE], { event: s.events.comment('/agent review', { on: pull }), distDir: 'vendored' });
  expect([run.exitCode, run.outputs.result]).toEqual([0, 'reviewed']);
});

test('patchbay review prints the findings of a branch, and leaves it alone', async () => {
  const local = new Local({ ...PROJECT, ...localSettings(), [LAST_PATH]: lastOf(RIGHT) });
  expect(await local.patchbay(['review'])).toMatchObject({ code: 1, err: expect.stringContaining('no commit that') });
  local.git('switch', '--quiet', '--create', 'topic');
  local.commit('Rework', { [LAST_PATH]: lastOf(WRONG) });

  const printed = await local.patchbay(['review', 'main', '--json'], { script: PROVEN });

  expect(JSON.parse(printed.out)).toMatchObject({
    version: 1,
    result: 'reviewed',
    findings: [{ path: LAST_PATH, line: 2, reproduced: true, proof: { command: PROOF, on_base: 'passes' } }],
  });
  expect([printed.code, local.git('status', '--porcelain')]).toEqual([0, '']);
});
