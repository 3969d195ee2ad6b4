import { describe, expect, test } from '@jest/globals';
import type { Pull } from '../../src/demo/github/forge.js';
import type { Script } from '../../src/demo/model/script.js';
import {
  BUGGY_SOURCE,
  editFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  meanwhile,
  type Run,
  scenario,
  type Scenario,
  SOURCE_PATH,
  WRONG_FIX,
} from '../support/index.js';
import { NOTES, ownPull } from '../support/pulls.js';

function ask(s: Scenario, pull: Pull, script: Script, inputs?: Record<string, string>): Promise<Run> {
  return s.run(script, { event: s.events.comment('/agent fix', { on: pull }), inputs });
}

describe("a person's branch", () => {
  test('receives finished work, and its description and draft state stay theirs', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES, { head: 'feature/ünï+code', body: 'My words.', draft: true });

    const run = await ask(s, pull, [FIX, FINISH]);

    expect(run.outputs).toMatchObject({ result: 'updated', branch: pull.head });
    expect(s.repository.text(pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(s.pull).toMatchObject({ body: 'My words.', draft: true });
  });

  test('is spared failing work, which goes to a draft aimed at it, where /agent continue finds it', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES);
    const head = s.repository.sha(pull.head);

    const run = await ask(s, pull, [WRONG_FIX, FINISH, FINISH, FINISH, FINISH]);
    const beside = s.forge.pulls[1];
    expect(run.outputs).toMatchObject({ result: 'opened', verification: 'failed' });
    expect(beside).toMatchObject({ head: `agent/pr-${pull.number}`, base: pull.head, draft: true });

    const event = s.events.comment('/agent continue', { on: pull });
    await s.run([editFile(SOURCE_PATH, 'round', 'ceil'), FINISH], { event });
    expect(s.repository.text(`agent/pr-${pull.number}`, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect([beside?.draft, s.repository.sha(pull.head)]).toEqual([false, head]);
  });

  test('is never pushed to if it is the default branch', async () => {
    const s = await scenario();
    s.repository.commit('release', {});
    const head = s.repository.commit('main', NOTES);
    const pull = s.forge.openPull({ title: 'Release', head: 'main', base: 'release' });

    const run = await ask(s, pull, [FIX, FINISH]);

    expect(run.outputs).toMatchObject({ result: 'opened', branch: `agent/pr-${pull.number}` });
    expect(s.repository.sha('main')).toBe(head);
  });
});

describe('a branch that moves during the run', () => {
  test('is rebased onto, and the report says that this tree was not checked', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES);
    let pushed = '';
    const push = (): string => (pushed = s.repository.commit(pull.head, { 'more.txt': 'More.\n' }));

    const run = await ask(s, pull, [FIX, meanwhile(push, FINISH)]);

    expect(s.repository.git('log', '-1', '--format=%P', pull.head)).toBe(pushed);
    expect(s.repository.changedPaths(pull.head)).toEqual(['more.txt', 'notes.txt', SOURCE_PATH]);
    expect(run.comment).toContain('not the tree checked');
  });

  test('is left as it is on a conflict, and the work goes beside it', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    let pushed = '';
    const theirs = { [SOURCE_PATH]: BUGGY_SOURCE.replace('floor', 'trunc') };

    const run = await ask(s, pull, [FIX, meanwhile(() => (pushed = s.repository.commit(pull.head, theirs)), FINISH)]);

    expect(s.repository.sha(pull.head)).toBe(pushed);
    expect(s.repository.text(`agent/pr-${pull.number}`, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(run.comment).toContain('moved during the run');
  });

  const movedTo = (path: string) => ({ [SOURCE_PATH]: null, [path]: BUGGY_SOURCE });

  test('gets the edit in a file that was renamed', async () => {
    const s = await scenario();
    const pull = ownPull(s);

    await ask(s, pull, [FIX, meanwhile(() => s.repository.commit(pull.head, movedTo('lib/renamed.js')), FINISH)]);

    expect(s.repository.text(pull.head, 'lib/renamed.js')).toBe(FIXED_SOURCE);
  });

  test.each([
    ['moved to a protected path', movedTo('.github/workflows/script.js')],
    ['moved under Git LFS', { ...movedTo('large/script.js'), '.gitattributes': 'large/* filter=lfs\n' }],
    ['given a filter', { '.gitattributes': `${SOURCE_PATH} filter=crypt\n` }],
  ])('is left as it is if the edited file was %s', async (_, theirs) => {
    const s = await scenario();
    const pull = ownPull(s);
    let pushed = '';

    const run = await ask(s, pull, [FIX, meanwhile(() => (pushed = s.repository.commit(pull.head, theirs)), FINISH)]);

    expect(s.repository.sha(pull.head)).toBe(pushed);
    expect(s.repository.text(`agent/pr-${pull.number}`, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(run.comment).toContain('moved during the run');
  });
});

describe('a pull request that is closed', () => {
  test('before the run costs nothing, and the asker is told', async () => {
    const s = await scenario();
    const pull = Object.assign(ownPull(s), { state: 'closed' });

    const run = await ask(s, pull, []);

    expect([run.outputs.result, run.model.requests]).toEqual(['skipped', []]);
    expect(run.comment).toContain('is closed');
  });

  test('during the run gets the patch, and no push', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    const head = s.repository.sha(pull.head);

    const run = await ask(s, pull, [FIX, meanwhile(() => (pull.state = 'closed'), FINISH)]);

    expect(run.outputs.result).toBe('proposed');
    expect(run.comment).toContain(`+${FIXED_SOURCE}`);
    expect([s.repository.sha(pull.head), s.forge.pulls.length]).toEqual([head, 1]);
  });
});

describe('a fork', () => {
  test('gets the patch in the comment, and no setup, even if its branch is named like one here', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES, { fork: 'stranger', head: 'main' });
    const main = s.repository.sha('main');

    const run = await ask(s, pull, [FIX, FINISH], { setup: 'exit 1' });

    expect(run.outputs).toMatchObject({ result: 'proposed', verification: 'fail_then_pass' });
    expect(run.model.prompt).toContain('+A note.');
    expect(run.comment).toContain(`+${FIXED_SOURCE}`);
    expect([s.repository.branches(), s.repository.sha('main')]).toEqual([['main'], main]);
  });

  test('is not billed again when the job is run again', async () => {
    const s = await scenario();
    const event = s.events.comment('/agent fix', { on: s.openPull(NOTES, { fork: 'stranger' }) });
    await s.run([FIX, FINISH], { event });

    const again = await s.run([FIX, FINISH], { event });

    expect([again.outputs.result, again.model.requests]).toEqual(['skipped', []]);
  });
});
