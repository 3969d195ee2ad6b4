// The pull request itself, options in a request, and when and where the agent speaks.
import { describe, expect, test } from '@jest/globals';
import { DONE, LAST_PATH, lastOf, underReview, WRONG } from '../support/findings.js';
import {
  ACTIONS_BOT,
  answer,
  atOnce,
  editFile,
  FINISH,
  FIX,
  ISSUE,
  ISSUE_BRANCH,
  READ_TOKEN,
  readFile,
  scenario,
  SOURCE_PATH,
  SUMMARY,
  TITLE,
  use,
  writeFile,
  type Scenario,
} from '../support/index.js';
import { settingsFile } from '../support/project.js';

const update = (input: Record<string, unknown>) => use('update_pull_request', input);
const onPull = (s: Scenario, body: string) => ({ event: s.events.comment(body, { on: s.pull }) });
const MORE = [writeFile('more.txt', 'More.\n'), answer('# Add more\n\nA later summary.')];

describe('update_pull_request', () => {
  test("replaces every summary, and keeps the verdict and a person's words among them", async () => {
    const s = await scenario();
    await s.run([FIX, FINISH]);
    await s.run(MORE, onPull(s, '/agent add more'));
    s.pull.body = s.pull.body?.replace(SUMMARY, `${SUMMARY}\n\nA remark of mine.`) ?? '';
    const head = s.repository.sha(ISSUE_BRANCH);

    const run = await s.run([update({ title: 'Round up', description: 'One account.' }), DONE], {
      event: s.events.comment('/agent reword it'),
    });

    expect(run.model.prompt).toContain('A later summary.');
    expect(s.pull.body).toMatch(/✅[^]*> One account\.\n\nA remark of mine\.\n\n<!-- patchbay-checks/);
    expect(s.pull.body).not.toMatch(/rounded down|later summary|Added in/);
    expect([s.pull.title, s.repository.sha(ISSUE_BRANCH)]).toEqual(['Round up', head]);
    expect(run.comment).toContain('Updated the title and the description');
  });

  test('leaves the issue open through later rounds, until that is changed', async () => {
    const s = await scenario();
    await s.run([atOnce(FIX, update({ closes_issue: false })), FINISH]);

    const later = await s.run(MORE, onPull(s, '/agent add more'));
    expect(later.model.prompt).toContain(ISSUE.body);
    expect(s.pull.body).toContain('Part of #1');
    expect(s.pull.body).not.toContain('Closes');

    await s.run([update({ closes_issue: true }), DONE], onPull(s, '/agent that is all of it'));
    expect(s.pull.body).toContain('Closes #1');
  });

  test("is not offered on a person's pull request", async () => {
    const s = await scenario();
    const pull = s.openPull({ 'mine.txt': 'Mine.\n' }, { body: 'My words.' });

    const run = await s.run([update({ description: 'Theirs.' }), DONE], onPull(s, '/agent reword it'));

    expect([run.model.results[0]?.isError, pull.body]).toEqual([true, 'My words.']);
  });

  test('a draft that stopped at a limit takes the words of the run that finishes it', async () => {
    const s = await scenario();
    await s.run([FIX], { inputs: { max_turns: '1' }, event: s.events.comment('/agent fix --model claude-sonnet-5-6') });
    expect(s.pull).toMatchObject({ draft: true, title: ISSUE.title });

    const run = await s.run([FINISH], onPull(s, '/agent continue'));

    expect(run.model.requests[0]?.model).toBe('claude-sonnet-5-6');
    expect(s.pull).toMatchObject({
      draft: false,
      title: TITLE,
      body: expect.stringContaining(`words:\n\n> ${SUMMARY}`),
    });
  });
});

describe('options', () => {
  test('choose the base, the model and a draft that lasts, in two jobs too', async () => {
    const s = await scenario();
    s.repository.commit('release/2.x', { VERSION: '2.9\n' });
    const event = s.events.comment('/agent fix --base release/2.x --model claude-sonnet-5-6 --draft keep it small');

    const first = await s.run([readFile('VERSION'), FIX, FINISH], {
      event,
      inputs: { mode: 'propose' },
      token: READ_TOKEN,
    });
    await s.run([], { event, inputs: { mode: 'publish', proposal_path: first.outputs.proposal_path ?? '' } });
    await s.run(MORE, onPull(s, '/agent add more'));

    expect([first.model.requests[0]?.model, first.model.results[0]?.text]).toEqual([
      'claude-sonnet-5-6',
      expect.stringContaining('2.9'),
    ]);
    expect(first.model.prompt).toMatch(/branch "release\/2\.x".*--base/);
    expect(s.pull).toMatchObject({ base: 'release/2.x', draft: true, body: expect.stringContaining('✅') });
  });

  test('a second base gets a pull request of its own', async () => {
    const s = await scenario();
    s.repository.commit('old', { VERSION: '1\n' });
    await s.run([FIX, FINISH]);

    await s.run([FIX, FINISH], { event: s.events.comment('/agent fix --base old') });

    expect(s.forge.pulls.map(({ head, base }) => [head, base])).toEqual([
      [ISSUE_BRANCH, 'main'],
      [`${ISSUE_BRANCH}--on-old`, 'old'],
    ]);
  });

  test.each([
    ['--base absent', 'no branch named `absent`'],
    ['--base ../main', 'no branch named `../main`'],
    ['--base', 'needs the name of a branch'],
    ['--model unheard-of', 'price of `unheard-of` is not known'],
  ])('%s is answered before any cost', async (options, said) => {
    const s = await scenario();

    const run = await s.run([], { event: s.events.comment(`/agent fix ${options}`) });

    expect([run.outputs.result, run.model.requests, run.comment]).toEqual([
      'answered',
      [],
      expect.stringContaining(said),
    ]);
  });
});

describe('a reply in a thread', () => {
  /** `earlier` are the thread's comments so far, as author and text. */
  async function replying(earlier: [string, string][], body: string) {
    const s = await scenario();
    s.forge.roles.colleague = 'write';
    const pull = s.openPull({ 'mine.txt': 'Mine.\n' }, { labels: ['agent'] });
    const [[author, first] = ['', ''], ...rest] = earlier;
    s.reviews.submit(pull, { author, state: 'COMMENTED', threads: [{ path: 'mine.txt', line: 1, body: first }] });
    const thread = s.reviews.comments[0]?.thread;
    if (!thread) throw new Error('There is no thread.');
    for (const [by, text] of rest) s.reviews.reply(thread, by, text);
    const event = s.events.review(pull, { state: 'COMMENTED', body: null, threads: [] });
    const review = s.reviews.all.at(-1);
    Object.assign(s.reviews.reply(thread, 'maintainer', body), { review });
    return { s, thread, event };
  }
  const ASKED: [string, string] = ['colleague', 'Should this round?'];
  const ANSWERED: [string, string] = [ACTIONS_BOT, 'It does.'];

  test.each<[string, [string, string][], string]>([
    ['to a person', [ASKED], 'I will do that.'],
    ['to a person who answered the agent', [ASKED, ANSWERED, ['colleague', 'Does it?']], 'Yes.'],
    ['that mentions someone else', [ASKED, ANSWERED], 'What do you think, @colleague?'],
  ])('%s starts nothing', async (_, earlier, body) => {
    const { s, event } = await replying(earlier, body);

    const run = await s.run([], { event });

    expect([run.outputs.result, run.writes]).toEqual(['skipped', []]);
  });

  test.each<[[string, string][], string]>([
    [[ASKED, ANSWERED], 'And with `@decorated` input?'],
    [[ASKED], '/agent why, @colleague asks?'],
  ])('to the agent is answered there, once, with no comment: %j %s', async (earlier, body) => {
    const { s, event, thread } = await replying(earlier, body);

    const run = await s.run([answer('It gives zero.')], { event });
    const again = await s.run([], { event });

    expect(thread.comments.at(-1)?.body).toMatch(/It gives zero[^]*Cost/);
    expect([run.writes.filter(({ route }) => route.includes('issues')), again.outputs.result]).toEqual([[], 'skipped']);
  });
});

test("a later round's comment is short, and says whether the verdict has changed", async () => {
  const s = await scenario();
  await s.run([FIX, FINISH]);

  const same = await s.run(MORE, onPull(s, '/agent add more'));
  const broken = await s.run([editFile(SOURCE_PATH, 'ceil', 'floor'), FINISH, FINISH], onPull(s, '/agent undo it'));

  expect(same.comment).toMatch(/Pushed \w+ .* Add more\n\nThe verdict is the same: ✅/);
  expect(broken.comment).toContain('The verdict has changed: ❌');
  for (const { comment } of [same, broken]) expect(comment.replace(/<!--.*-->/, '').length).toBeLessThan(600);
  expect(broken.summary).toContain('### Checks');
});

test("reviews of pushes keep one entry, and never take the base's lines for the author's", async () => {
  const { s, pull, review } = await underReview();
  const onPush = (script: Parameters<typeof review>[0]) =>
    review(script, { event: s.events.pullRequest(pull, 'synchronize'), inputs: { review: 'true' } });
  const rebased = (files: Record<string, string>): void => {
    s.repository.git('update-ref', `refs/heads/${pull.head}`, 'main');
    s.repository.commit(pull.head, files);
    s.forge.updatePullRefs();
  };
  const fromBase = (text: string): string => `// From the base.\n\n\n${text}`;
  await onPush([DONE]);

  s.repository.commit('main', { [LAST_PATH]: fromBase(s.repository.text('main', LAST_PATH) ?? '') });
  rebased({ [LAST_PATH]: fromBase(lastOf(WRONG)) });
  const same = await onPush([]);
  rebased({ [LAST_PATH]: `${fromBase(lastOf(WRONG))}// Mine.\n` });
  const more = await onPush([DONE]);

  expect(same.model.requests).toEqual([]);
  expect(more.model.prompt).toMatch(/^\+\/\/ Mine\./m);
  expect(more.model.prompt).not.toMatch(/^\+(\/\/ From the base|exports)/m);
  expect([s.reviews.all.length, s.forge.comments.length]).toEqual([0, 1]);
});

describe('a folder', () => {
  const files = {
    '.gitignore': '*.log\n',
    'lib/a.js': 'a\n',
    'lib/deep/b.js': 'b\n',
    'old/c.js': 'c\n',
    'kept/CODEOWNERS': '\n',
    'kept/d.js': 'd\n',
  };
  const options = { inputs: { verify: 'none', protected_paths: 'kept/CODEOWNERS' } };

  test('is moved or deleted whole, or not at all', async () => {
    const s = await scenario({ files });
    const calls = [
      use('move_file', { from: 'lib', to: 'lib/inner' }),
      use('move_file', { from: 'kept', to: 'other' }),
      use('delete_file', { path: 'kept' }),
      use('delete_file', { path: '.' }),
      use('move_file', { from: 'lib', to: 'old/c.js' }),
      use('move_file', { from: 'lib', to: 'core/lib' }),
      use('delete_file', { path: 'old' }),
    ];

    const run = await s.run([...calls, FINISH], options);

    expect(run.model.results.map(({ isError }) => isError)).toEqual([true, true, true, true, true, false, false]);
    expect(
      s.repository.git('ls-tree', '-r', '--name-only', ISSUE_BRANCH, 'core', 'lib', 'old', 'kept').split('\n'),
    ).toEqual(['core/lib/a.js', 'core/lib/deep/b.js', 'kept/CODEOWNERS', 'kept/d.js']);
  });

  test('cannot carry a file past a rule', async () => {
    const s = await scenario({
      files: {
        ...files,
        ...settingsFile({ permissions: [{ tool: 'read_file', match: 'lib/deep/b.js', effect: 'deny' }] }),
      },
    });

    const run = await s.run([use('move_file', { from: 'lib', to: 'core' }), DONE], options);

    expect(run.model.results[0]?.text).toContain('lib/deep/b.js is not allowed');
  });
});
