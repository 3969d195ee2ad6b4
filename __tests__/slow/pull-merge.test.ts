import { describe, expect, test } from '@jest/globals';
import type { Pull } from '../../src/demo/github/forge.js';
import type { Files } from '../../src/demo/github/repository.js';
import type { Script } from '../../src/demo/model/script.js';
import {
  deleteFile,
  editFile,
  FINISH,
  FIXED_SOURCE,
  lastMessage,
  meanwhile,
  readFile,
  type Run,
  type RunOptions,
  scenario,
  type Scenario,
  SOURCE_PATH,
  writeFile,
} from '../support/index.js';
import { NOTES, ownPull } from '../support/pulls.js';

const WORKFLOW = '.github/workflows/ci.yml';
const STEPS = 'one\ntwo\nthree\nfour\nfive\n';
const RESOLVE = [readFile('list.txt'), writeFile('list.txt', 'ours\ntheirs\n')];

interface Diverged {
  s: Scenario;
  pull: Pull;
  /** The tips of the branch and the base. */
  tips: [string, string];
  merge(script: Script, options?: RunOptions): Promise<Run>;
  parents(): string[];
}

/** The agent's own pull request, which takes even unfinished work: nothing but the merge's own guards holds it back. */
async function diverged(ours: Files, theirs: Files): Promise<Diverged> {
  const s = await scenario({ files: { [SOURCE_PATH]: FIXED_SOURCE, 'list.txt': 'first\n', [WORKFLOW]: STEPS } });
  const pull = ownPull(s, ours);
  return {
    s,
    pull,
    tips: [s.repository.sha(pull.head) ?? '', s.repository.commit('main', theirs)],
    merge: (script, options) => s.run(script, { event: s.events.comment('/agent merge', { on: pull }), ...options }),
    parents: () => s.repository.git('log', '-1', '--format=%P', pull.head).split(' '),
  };
}

const conflicting = (): Promise<Diverged> => diverged({ 'list.txt': 'ours\n' }, { 'list.txt': 'theirs\n' });

describe('/agent merge', () => {
  test("needs no model for a clean merge, and brings the base's change to a workflow", async () => {
    const { s, pull, tips, merge, parents } = await diverged(NOTES, { [WORKFLOW]: 'new\n' });

    const run = await merge([]);

    expect(run.outputs).toMatchObject({ result: 'updated', verification: 'passed', cost_usd: '0.0000' });
    expect(run.model.requests).toEqual([]);
    expect(parents()).toEqual(tips);
    expect(s.repository.text(pull.head, WORKFLOW)).toBe('new\n');
    expect(run.comment).not.toContain('Withheld');
  });

  test('commits what the model resolves, with two parents', async () => {
    const { s, pull, tips, merge, parents } = await conflicting();

    const run = await merge([...RESOLVE, FINISH]);

    expect(run.outputs).toMatchObject({ result: 'updated', verification: 'passed' });
    expect(run.model.results[0]?.text).toContain('<<<<<<<');
    expect(parents()).toEqual(tips);
    expect(s.repository.text(pull.head, 'list.txt')).toBe('ours\ntheirs\n');
    expect(run.job.git('status', '--porcelain')).toBe('');
  });

  test.each([
    ['all the markers', editFile('list.txt', 'ours', 'mine')],
    ['only the line between the sides', writeFile('list.txt', 'ours\n=======\ntheirs\n')],
  ])('pushes nothing when the model leaves %s', async (_, edit) => {
    const { s, pull, tips, merge } = await conflicting();

    const run = await merge([readFile('list.txt'), edit, FINISH, FINISH, FINISH, FINISH]);

    expect(lastMessage(run.model.requests.at(-1))).toContain('Conflict markers remain in list.txt');
    expect(run.outputs.result).toBe('proposed');
    expect(run.comment).toContain('conflict markers remain');
    expect(s.repository.sha(pull.head)).toBe(tips[0]);
    expect(s.repository.branches()).toEqual([pull.head, 'main']);
  });

  test.each([
    ['both sides changed', 'theirs\n'],
    ['the base deleted', null],
  ])('leaves a protected file that %s to a person', async (_, theirs) => {
    const { s, pull, tips, merge } = await diverged({ [WORKFLOW]: 'ours\n' }, { [WORKFLOW]: theirs });

    const run = await merge([]);

    expect([run.outputs.result, run.model.requests]).toEqual(['failed', []]);
    expect(run.comment).toContain('conflicts in a protected file');
    expect(s.repository.sha(pull.head)).toBe(tips[0]);
  });

  test('lets the model settle a file that one side changed and the other deleted', async () => {
    const { s, pull, tips, merge, parents } = await diverged({ 'list.txt': 'ours\n' }, { 'list.txt': null });

    const run = await merge([deleteFile('list.txt'), FINISH]);

    expect(run.model.prompt).toContain('These files conflict: list.txt');
    expect(parents()).toEqual(tips);
    expect(s.repository.text(pull.head, 'list.txt')).toBeUndefined();
  });

  test('says how to merge by hand when the token may not push the merged workflow', async () => {
    const changed = (line: string): Files => ({ [WORKFLOW]: STEPS.replace(line, 'changed') });
    const { s, pull, tips, merge } = await diverged(changed('one'), changed('five'));

    const run = await merge([]);

    expect(run.outputs.result).toBe('proposed');
    expect(run.comment).toContain('may not change workflow files');
    expect(run.comment).toContain(`git merge ${tips[1].slice(0, 7)}`);
    expect(s.repository.sha(pull.head)).toBe(tips[0]);
  });

  test('says so when the branch is up to date', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES);

    const run = await s.run([], { event: s.events.comment('/agent merge', { on: pull }) });

    expect([run.outputs.result, run.model.requests]).toEqual(['answered', []]);
    expect(run.comment).toContain('already has every commit');
    expect(s.repository.commits(pull.head)).toHaveLength(1);
  });

  test('finds a distant merge base, and leaves the clone as shallow as it was', async () => {
    const { s, tips, merge, parents } = await diverged(NOTES, { 'list.txt': 'theirs\n' });
    const empty = 'commit refs/heads/main\ncommitter maintainer <maintainer@example.invalid> now\ndata 0\n';
    s.repository.raw(['fast-import', '--quiet', '--date-format=now'], `${empty}from ${tips[1]}\n${empty.repeat(150)}`);

    const run = await merge([]);

    expect(s.repository.commits('main', tips[1])).toHaveLength(151);
    expect(parents()).toEqual([tips[0], s.repository.sha('main')]);
    expect(run.job.git('rev-list', '--count', 'HEAD')).toBe('1');
  });

  test("brings the base's change to a workflow onto a branch that has moved", async () => {
    const { s, pull, merge } = await diverged(
      { 'list.txt': 'ours\n' },
      { 'list.txt': 'theirs\n', [WORKFLOW]: 'new\n' },
    );

    await merge([...RESOLVE, meanwhile(() => s.repository.commit(pull.head, NOTES), FINISH)]);

    expect(s.repository.text(pull.head, WORKFLOW)).toBe('new\n');
  });

  test('keeps a commit that was pushed meanwhile', async () => {
    const { s, pull, tips, merge, parents } = await conflicting();
    let pushed = '';

    const run = await merge([...RESOLVE, meanwhile(() => (pushed = s.repository.commit(pull.head, NOTES)), FINISH)]);

    expect(run.outputs.result).toBe('updated');
    expect(parents()).toEqual([pushed, tips[1]]);
    expect(s.repository.changedPaths(pull.head)).toEqual(['list.txt', 'notes.txt']);
  });

  test('is taken up again by /agent continue after a limit', async () => {
    const { s, pull, tips, merge, parents } = await conflicting();
    const stopped = await merge([readFile('list.txt'), FINISH], { inputs: { max_turns: '1' } });
    expect([stopped.outputs.stop_reason, s.repository.sha(pull.head)]).toEqual(['max_turns', tips[0]]);

    await s.run([...RESOLVE, FINISH], { event: s.events.comment('/agent continue', { on: pull }) });

    expect(parents()).toEqual(tips);
  });
});
