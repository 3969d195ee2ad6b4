import { describe, expect, test } from '@jest/globals';
import {
  answer,
  atOnce,
  bash,
  FINISH,
  FIX,
  FIXED_SOURCE,
  scenario,
  settingsFile,
  SOURCE_PATH,
  WRONG_FIX,
  writeFile,
} from '../support/index.js';
import { NOTES, ownPull, repliesIn, reply, threadEvent } from '../support/pulls.js';

describe('a review', () => {
  test('gets an answer in every thread, and only the fixed one is resolved', async () => {
    const s = await scenario();
    const pull = ownPull(s, NOTES, { draft: true });
    s.reviews.submit(pull, { threads: [{ body: 'ToolResult long ago.', resolved: true }] });
    const event = s.events.review(pull, { body: 'Nearly there.', threads: ['Round up.', 'Rename it.', 'Add a type.'] });
    const [settled, fixed, declined, forgotten] = s.reviews.threads;
    const replies = atOnce(reply(fixed, 'It rounds up now.', true), reply(declined, 'The name is public.', false));

    const run = await s.run([FIX, replies, FINISH], { event });

    expect(run.outputs).toMatchObject({ result: 'updated', commit_sha: s.repository.sha(pull.head) });
    for (const text of ['Nearly there.', 'Round up.', 'Add a type.', '+A note.'])
      expect(run.model.prompt).toContain(text);
    expect(run.model.prompt).not.toContain('ToolResult long ago.');
    expect(repliesIn(fixed)).toEqual([expect.stringMatching(`rounds up now[^]*${run.outputs.commit_sha}`)]);
    expect(repliesIn(declined)).toEqual([expect.stringContaining('The name is public.')]);
    expect(repliesIn(forgotten)).toEqual([expect.stringContaining('gave no answer')]);
    expect(repliesIn(settled)).toEqual([]);
    expect([fixed, declined, forgotten].map((thread) => thread?.resolved)).toEqual([true, false, false]);
    expect(pull.draft).toBe(false);
    for (const file of [...Object.keys(NOTES), SOURCE_PATH]) expect(pull.body).toContain(`- \`${file}\``);
  });

  test('resolves nothing while the checks fail, and turns the pull request into a draft', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    const event = s.events.review(pull, { threads: ['Round up.'] });
    const [thread] = s.reviews.threads;

    const run = await s.run([WRONG_FIX, reply(thread, 'Done.', true), FINISH, FINISH, FINISH, FINISH], { event });

    expect(run.outputs).toMatchObject({ result: 'updated', verification: 'failed' });
    expect(repliesIn(thread)).toEqual([expect.stringContaining('The checks fail')]);
    expect([thread?.resolved, pull.draft]).toEqual([false, true]);
  });

  test('does not name a commit as the fix of a file that was withheld', async () => {
    const s = await scenario({ files: settingsFile({ allowed_commands: ['cp *'] }) });
    const pull = ownPull(s, { ...NOTES, CODEOWNERS: '* @maintainer\n' });
    const event = s.events.review(pull, { threads: [{ body: 'Change the owner.', path: 'CODEOWNERS' }] });
    const [thread] = s.reviews.threads;
    const copy = bash('cp notes.txt CODEOWNERS');

    const run = await s.run([FIX, copy, reply(thread, 'Changed.', true), FINISH], { event });

    expect(run.outputs.result).toBe('updated');
    expect(repliesIn(thread)).toEqual([expect.stringContaining('was withheld')]);
    expect(thread?.resolved).toBe(false);
  });

  test.each(['review', 'comment'])('is one run when the event of its %s comes first', async (first) => {
    const s = await scenario();
    const pull = ownPull(s);
    const review = s.events.review(pull, { body: 'Keep it small.', threads: ['/agent round up', 'And this.'] });
    const [early, late] = first === 'review' ? [review, threadEvent(s)] : [threadEvent(s), review];

    const run = await s.run([FIX, FINISH], { event: early });
    const repeats = [await s.run([], { event: late }), await s.run([], { event: early })];

    expect(run.outputs.result).toBe('updated');
    expect(run.model.prompt).toMatch(/<request>[^]*Keep it small\.\s+\/agent round up\s+<\/request>$/);
    for (const repeat of repeats) expect([repeat.outputs.result, repeat.writes]).toEqual(['skipped', []]);
    expect(s.reviews.threads.map((thread) => repliesIn(thread).length)).toEqual([1, 1]);
    expect(s.repository.commits(pull.head)).toHaveLength(2);
  });

  test("starts nothing when it is the harness's own reply, made with a personal token", async () => {
    const s = await scenario();
    const inputs = { github_token: 'stand-in-personal-token-31c7' };
    s.forge.grants.set(inputs.github_token, { login: 'maintainer', write: true });
    const pull = s.openPull(NOTES, { labels: ['agent'] });
    const event = s.events.review(pull, { threads: ['Round up.'] });
    const [thread] = s.reviews.threads;
    await s.run([FIX, reply(thread, 'Not all of it. Say:\n/agent fix', false), FINISH], { event, inputs });
    const own = thread?.comments[1];
    if (!own) throw new Error('The run did not reply.');
    const review = { ...s.reviews.reviewResource(own.review), state: 'commented' };

    for (const echo of [{ ...event, payload: { ...event.payload, review } }, s.events.reviewComment(own)]) {
      const run = await s.run([], { event: echo, inputs });
      expect([run.outputs.result, run.writes]).toEqual(['skipped', []]);
    }
    expect(own.author).toBe('maintainer');
  });

  test('is answered once when the answer to a reply is lost', async () => {
    const s = await scenario();
    const event = s.events.review(ownPull(s), { threads: ['Why?'] });
    const [thread] = s.reviews.threads;
    const fault = s.traffic.fail({ on: /\/replies$/, when: 'after' });

    const run = await s.run([reply(thread, 'For speed.', true), answer('No change is needed.')], { event });

    expect([run.outputs.result, fault.hits, thread?.resolved]).toEqual(['answered', 1, false]);
    expect(repliesIn(thread)).toEqual([expect.stringMatching(/For speed[^]*No change was made/)]);
  });

  test('works on the head, not on the trial merge that was checked out', async () => {
    const s = await scenario();
    const pull = s.openPull({ [SOURCE_PATH]: FIXED_SOURCE }, { labels: ['agent'] });
    const head = s.repository.sha(pull.head);
    s.repository.commit('main', { 'later.txt': 'Only on the base.\n' });

    const run = await s.run([writeFile('more.txt', 'More.\n'), FINISH], { event: s.events.review(pull) });

    expect(run.outputs.result).toBe('updated');
    expect(s.repository.git('log', '-1', '--format=%P', pull.head)).toBe(head);
    expect(s.repository.text(pull.head, 'later.txt')).toBeUndefined();
    expect(run.job.git('rev-parse', 'HEAD')).toBe(run.job.startSha);
  });
});
