// Tasks that are left running: their memory, a base that moves, flaky tests and hunts.
import { describe, expect, test } from '@jest/globals';
import type { Script } from '../../src/demo/model/script.js';
import { suite } from '../support/ci.js';
import { DONE, finding, LAST_PATH, lastOf, PROOF, PROOF_PATH, RIGHT, WRITE_PROOF, WRONG } from '../support/findings.js';
import {
  ACTIONS_BOT,
  BUGGY_SOURCE,
  CHECK,
  editFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  READ_TOKEN,
  scenario,
  settingsFile,
  SOURCE_PATH,
  TITLE,
  use,
  writeFile,
  type RunOptions,
  type Scenario,
} from '../support/index.js';
import { serving } from '../support/registries.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const withTask = (task = {}, files = {}) =>
  scenario({ files: { ...files, ...settingsFile({ tasks: { pages: { prompt: 'Do it.', ...task } } }) } });
const scheduled = (s: Scenario, script: Script, more: RunOptions = {}) =>
  s.run(script, { event: s.events.schedule(), ...more, inputs: { task: 'pages', ...more.inputs } });

async function inTwoJobs(s: Scenario, script: Script) {
  const first = await scheduled(s, script, { inputs: { mode: 'propose' }, token: READ_TOKEN });
  expect(first.writes).toEqual([]);
  return () => scheduled(s, [], { inputs: { mode: 'publish', proposal_path: first.outputs.proposal_path ?? '' } });
}

test('a task is told what became of its pull requests, and only what writers said there', async () => {
  const s = await withTask();
  await scheduled(s, [FIX, FINISH]);
  const { pull } = s;
  s.forge.addComment(pull, 'maintainer', 'in-a-comment');
  s.forge.addComment(pull, 'stranger', 'by-a-stranger');
  s.reviews.submit(pull, { body: 'in-a-review' });
  pull.state = 'closed';
  const other = s.forge.openPull({ title: 'titled-by-a-stranger', head: pull.head, author: 'stranger' });
  s.forge.updatePullRefs();
  other.state = 'closed';

  const { model } = await scheduled(s, [DONE]);

  expect(model.prompt).toMatch(new RegExp(`closed without merging.*${TITLE}[^]*in-a-comment[^]*in-a-review`));
  expect(model.prompt).not.toContain('by-a-stranger');
});

describe('when the base moves', () => {
  test('a needless pull request is closed, even if it conflicts, and that is no rejection', async () => {
    const s = await withTask({ unless: CHECK });
    await scheduled(s, [FIX, FINISH]);
    const { pull } = s;
    s.repository.commit('main', { [SOURCE_PATH]: FIXED_SOURCE.replace(';', '; // Up.') });

    const run = await (await inTwoJobs(s, []))();
    s.repository.commit('main', { [SOURCE_PATH]: BUGGY_SOURCE });
    const again = await scheduled(s, [FIX, FINISH]);

    expect([run.outputs.result, pull.state, again.outputs.result]).toEqual(['skipped', 'closed', 'opened']);
    expect(run.comment).toContain(`\`${CHECK}\` passes on \`main\``);
    expect(again.model.prompt).toContain('as the base no longer needed it');
  });

  test('one that a person has pushed to stays open', async () => {
    const s = await withTask({ unless: CHECK });
    await scheduled(s, [FIX, FINISH]);
    s.repository.commit(s.pull.head, { 'mine.txt': 'Mine.\n' });
    s.repository.commit('main', { [SOURCE_PATH]: FIXED_SOURCE });

    const run = await scheduled(s, []);

    expect([run.outputs.result, s.pull.state, run.writes]).toEqual(['skipped', 'open', []]);
  });

  test('the base is merged in only together with new work', async () => {
    const s = await withTask();
    await scheduled(s, [FIX, FINISH]);
    const tip = s.repository.commit('main', { 'new.js': 'var a;\n' });

    const idle = await scheduled(s, [DONE]);
    await (
      await inTwoJobs(s, [editFile('new.js', 'var', 'let'), FINISH])
    )();

    expect([idle.outputs.result, idle.writes]).toEqual(['answered', []]);
    expect(s.repository.sha(`${s.pull.head}^2`)).toBe(tip);
    expect(s.repository.changedPaths(s.pull.head)).toEqual(['new.js', SOURCE_PATH]);
  });
});

describeWith([SANDBOX], 'a flaky test', () => {
  const REPORT = use('report_flaky_test', { command: 'node --test test/late.test.js' });
  const LATE = 'fetch(process.env.TURNS).then((reply) => reply.json())';

  /** It fails at every `period`th call of a server, which no clean state resets. */
  async function flaky(period: number) {
    const turns = await serving(() => String(turns.hits.length % period === 0));
    const files = {
      [SOURCE_PATH]: FIXED_SOURCE,
      'src/late.js': `exports.isLate = async () => ${LATE};\n`,
      'test/late.test.js': suite({ waits: "!(await require('../src/late.js').isLate())" }).replace(
        '() =>',
        'async () =>',
      ),
      ...settingsFile({ services: [Number(new URL(turns.url).port)], pass_env: [`TURNS=${turns.url}`] }),
    };
    return scenario({ files });
  }

  test('is repeated as often as its rate asks, in this round and the next', async () => {
    const s = await flaky(10);

    await s.run([REPORT, editFile('src/late.js', LATE, 'false'), FINISH]);
    expect(s.pull.body).toMatch(/✅[^]*2 of 20 runs failed before, and 0 of 29 after\./);

    const event = s.events.comment('/agent wait first', { on: s.pull });
    const run = await s.run(
      [editFile('src/late.js', 'false', 'new Promise((done) => setTimeout(done, 1))'), FINISH, FINISH],
      { event },
    );
    expect(JSON.stringify(run.model.requests.at(-1))).toContain('seems to add a retry, a sleep or a skip');
    expect(s.pull.body).toContain('what may be a retry, a sleep or a skip, in `src/late.js`');
    expect(s.pull.body).not.toContain('✅');
  });

  test('has its rate reported even if nothing is changed', async () => {
    const run = await (await flaky(4)).run([REPORT, DONE]);

    expect(run.comment).toContain('5 of 20 runs failed');
  });

  test('gets no tick if it fails once afterwards', async () => {
    const s = await flaky(4);

    await s.run([REPORT, editFile('src/late.js', 'exports', '// Fixed.\nexports'), FINISH, FINISH]);

    expect(s.pull.body).toMatch(/5 of 20 runs failed before, and 1 of \d after\. It is not fixed/);
    expect(s.pull.body).not.toContain('✅');
  });
});

describe('a hunt', () => {
  const hunted = () =>
    withTask(
      { output: 'issues' },
      { [SOURCE_PATH]: FIXED_SOURCE, [LAST_PATH]: lastOf(WRONG), 'src/many.js': '// a0\n// a1\n// a2\n// a3\n' },
    );
  const filed = (s: Scenario) => s.forge.issues.filter((issue) => issue.author === ACTIONS_BOT && !('head' in issue));

  test('files a proved bug once, wherever it is quoted, and a fix starts from its test', async () => {
    const s = await hunted();

    const run = await scheduled(s, [
      WRITE_PROOF,
      finding({ proof: PROOF }),
      finding({ quote: '// The last', body: 'A hunch.' }),
      DONE,
    ]);
    const [issue] = filed(s);
    expect([run.outputs.result, filed(s).length, issue?.title, s.repository.branches()]).toEqual([
      'reviewed',
      1,
      'It gives the one before',
      ['main'],
    ]);
    expect(issue?.body).toMatch(/It gives the one before[^]*\+require[^]*not the last/);
    expect(run.summary).toContain('A hunch.');

    const fix = await s.run([editFile(LAST_PATH, WRONG, RIGHT), FINISH], {
      event: s.events.comment('/agent fix', { on: issue }),
    });
    expect(s.repository.changedPaths(fix.outputs.branch ?? '')).toEqual([LAST_PATH, PROOF_PATH]);

    Object.assign(issue ?? {}, { state: 'closed' });
    const again = await scheduled(s, [
      WRITE_PROOF,
      finding({ proof: PROOF }),
      finding({ proof: PROOF, quote: '// The last' }),
      DONE,
    ]);
    expect([again.model.results[1]?.isError, filed(s).length]).toEqual([true, 1]);
  });

  test('files three at most, however often its proposal is published', async () => {
    const s = await hunted();
    const turns = [0, 1, 2, 3].flatMap((index) => [
      writeFile(`test/a${index}.js`, `process.exit(${index + 1});\n`),
      finding({ path: 'src/many.js', quote: `a${index}`, body: `Bug ${index}.`, proof: `node test/a${index}.js` }),
    ]);

    const publish = await inTwoJobs(s, [...turns, DONE]);
    await publish();
    const run = await publish();

    expect(filed(s).map(({ title }) => title)).toEqual(['Bug 0', 'Bug 1', 'Bug 2']);
    expect(run.summary).toContain('Bug 3.');
  });
});
