import { expect, test } from '@jest/globals';
import {
  answer,
  BUGGY_SOURCE,
  CHECK,
  FINISH,
  FIX,
  ISSUE,
  scenario,
  settingsFile,
  SOURCE_PATH,
  writeInWorkspace,
} from '../support/index.js';
import { ownPull } from '../support/pulls.js';

test('the first request holds the thread, the guidance, a map, the files named and the checks', async () => {
  const files = {
    'AGENTS.md': 'Prefer early returns.\n',
    'CLAUDE.md': 'Name things plainly.\n',
    'docs/paging.md': '# Paging\n',
  };
  const s = await scenario({ files });
  s.forge.addComment(s.issue, 'reporter', `I suspect \`${SOURCE_PATH}\`.`);
  s.issue.body += ` See ${SOURCE_PATH}.`;

  const { model } = await s.run([answer('Seen.')], { event: s.events.comment('/agent fix without new packages') });

  const thread = [ISSUE.title, ISSUE.body, 'I suspect', 'without new packages'];
  for (const text of [...thread, 'Prefer early returns.', 'paging.md', BUGGY_SOURCE.trim(), CHECK]) {
    expect(model.prompt).toContain(text);
  }
  expect(model.prompt).toContain('Name things plainly.');
});

test('the model sees what the maintainer saw: nothing hidden, and nothing written after the request', async () => {
  const s = await scenario();
  s.issue.body =
    'In plain sight. <!-- UNSEEN comment --> ![UNSEEN alt text](https://example.invalid/a.png) a\u200Bb\u{E0055}';
  s.forge.addComment(s.issue, 'passer-by', 'UNSEEN spam').minimized = true;
  s.forge.edit(s.forge.addComment(s.issue, 'reporter', 'A tpyo.'), 'Corrected in good time.');
  const swapped = s.forge.addComment(s.issue, 'passer-by', 'Harmless.');
  const event = s.events.comment();
  s.forge.edit(swapped, 'UNSEEN edit of a comment');
  s.forge.edit(s.issue, 'UNSEEN edit of the issue');
  s.forge.addComment(s.issue, 'passer-by', 'UNSEEN later comment');

  const { model } = await s.run([answer('Seen.')], { event });

  expect(model.prompt).toContain('In plain sight.');
  expect(model.prompt).toContain('Corrected in good time.');
  expect(model.prompt).not.toMatch(/UNSEEN|\u200B|\u{E0055}/u);
});

test('a thread of several pages, with null bodies and deleted authors, keeps its newest part', async () => {
  const s = await scenario();
  Object.assign(s.issue, { body: null, author: null });
  for (let number = 1; number <= 230; number++) {
    s.forge.addComment(s.issue, 'reporter', `Remark ${number}: ${'and so on '.repeat(400)}`);
  }
  s.forge.addComment(s.issue, null, 'From a deleted account.');
  s.forge.addComment(s.issue, 'reporter', null);
  s.forge.addComment(s.issue, 'passer-by', 'Spam on the last page.').minimized = true;

  const { model, outputs } = await s.run([answer('Seen.')]);

  expect(outputs.result).toBe('answered');
  expect(model.prompt).toContain('Remark 230:');
  expect(model.prompt).toContain('From a deleted account.');
  expect(model.prompt).not.toContain('Remark 20:');
  expect(model.prompt).not.toContain('Spam on the last page.');
  expect(model.prompt).toMatch(/left out|omitted|not shown/i);
});

test('settings and guidance come from the default branch, not the base branch or the checkout; an input wins', async () => {
  const settings = {
    base_branch: 'next',
    labels: ['automated'],
    reviewers: ['maintainer'],
    model: 'claude-sonnet-5-6',
  };
  const s = await scenario({ files: { ...settingsFile(settings), 'CLAUDE.md': 'Guidance of the default branch.\n' } });
  s.repository.commit('next', { ...settingsFile({ labels: ['wrong'] }), 'CLAUDE.md': 'Guidance from elsewhere.\n' });

  const { model } = await s.run([FIX, FINISH], {
    inputs: { model: 'claude-haiku-4-5' },
    before: (job) => writeInWorkspace(job, { 'AGENTS.md': 'Guidance from elsewhere.\n' }),
  });

  expect(model.prompt).toContain('Guidance of the default branch.');
  expect(model.prompt).not.toContain('Guidance from elsewhere.');
  expect(model.requests[0]?.model).toBe('claude-haiku-4-5');
  expect(s.pull).toMatchObject({ base: 'next', labels: ['automated'], reviewers: ['maintainer'] });
  expect(s.repository.changedPaths(s.pull.head, 'next')).toEqual([SOURCE_PATH]);
});

test('on its own pull request the model has the issue and its links, as they were when a writer asked', async () => {
  const s = await scenario();
  const earlier = s.forge.openIssue({ title: 'Earlier', body: 'An earlier symptom. <!-- UNSEEN -->' });
  const commit = s.forge.repository.sha(s.forge.repository.defaultBranch);
  s.issue.body = `As #${earlier.number}: ${s.forge.serverUrl}/${s.forge.fullName}/blob/${commit}/${SOURCE_PATH}#L1`;
  s.events.comment('/agent fix as discussed');
  s.forge.addComment(s.issue, 'passer-by', '/agent fix UNSEEN');
  s.forge.addComment(earlier, 'passer-by', 'UNSEEN');
  const pull = ownPull(s);

  const { model } = await s.run([answer('Seen.')], { event: s.events.comment('/agent fix again', { on: pull }) });

  for (const text of ['as discussed', 'An earlier symptom.', `at_commit="${commit}"`, 'came after the request']) {
    expect(model.prompt).toContain(text);
  }
  expect(model.prompt).not.toContain('UNSEEN');
});
