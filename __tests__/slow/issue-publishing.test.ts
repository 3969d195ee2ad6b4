import { describe, expect, test } from '@jest/globals';
import {
  ACTIONS_BOT,
  answer,
  atOnce,
  bash,
  editFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  meanwhile,
  readFile,
  scenario,
  SOURCE_PATH,
  writeFile,
  WRITE_TOKEN,
  writeInWorkspace,
  WRONG_FIX,
} from '../support/index.js';

describe('asking again', () => {
  test('adds to the open pull request, keeps people’s commits, and makes a fixed draft ready', async () => {
    const s = await scenario();
    await s.run([WRONG_FIX, answer('# First attempt\n\nI tried rounding to the nearest.')]);
    expect(s.pull.draft).toBe(true);
    const theirs = [s.repository.sha(ISSUE_BRANCH), s.repository.commit(ISSUE_BRANCH, { 'before.md': 'text\n' })];
    const pushInMidRun = () => theirs.push(s.repository.commit(ISSUE_BRANCH, { 'during.md': 'text\n' }));

    const run = await s.run([editFile(SOURCE_PATH, 'round', 'ceil'), meanwhile(pushInMidRun, FINISH)]);

    expect(run.model.prompt).toContain('I tried rounding to the nearest.');
    expect(run.outputs).toMatchObject({ result: 'updated', pull_request_number: `${s.pull.number}` });
    expect(s.repository.commits(ISSUE_BRANCH)).toEqual([...theirs, run.outputs.commit_sha]);
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['before.md', 'during.md', SOURCE_PATH]);
    expect(s.pull.draft).toBe(false);
  });

  test('after a pull request was turned down, starts afresh and leaves it closed', async () => {
    const s = await scenario();
    const rejected = s.openPull({ 'rejected.txt': 'text\n' }, { head: ISSUE_BRANCH, author: ACTIONS_BOT });
    rejected.state = 'closed';

    const run = await s.run([FIX, FINISH]);

    expect(run.outputs.result).toBe('opened');
    expect(s.forge.pulls.map(({ state }) => state)).toEqual(['closed', 'open']);
    expect(s.repository.changedPaths(s.forge.pulls[1]!.head)).toEqual([SOURCE_PATH]);
  });

  test('does not take a fork’s branch of the same name for its own', async () => {
    const s = await scenario();
    s.openPull({ 'theirs.txt': 'text\n' }, { head: ISSUE_BRANCH, fork: 'contributor' });

    const run = await s.run([FIX, FINISH]);

    expect(run.outputs).toMatchObject({ result: 'opened', pull_request_number: '3' });
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  });

  test('puts work that conflicts with a person’s push on another branch', async () => {
    const s = await scenario();
    s.openPull({ 'earlier.txt': 'text\n' }, { head: ISSUE_BRANCH, author: ACTIONS_BOT });
    let theirs = '';
    const pushInMidRun = () => (theirs = s.repository.commit(ISSUE_BRANCH, { [SOURCE_PATH]: '// Rewritten.\n' }));

    const { outputs } = await s.run([FIX, meanwhile(pushInMidRun, FINISH)]);

    expect(s.repository.sha(ISSUE_BRANCH)).toBe(theirs);
    expect(s.repository.text(outputs.branch!, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });
});

test('a workflow file and a file with a secret are withheld and named, and the rest is published', async () => {
  const generator = `const fs = require('fs');
fs.writeFileSync('.github/workflows/ci.yml', 'on: pull_request\\n');
fs.copyFileSync('token.tmp', 'settings.dat');
`;
  const s = await scenario({
    // The attribute keeps the secret out of any diff.
    files: { '.github/workflows/ci.yml': 'on: push\n', '.gitattributes': '*.dat -diff\n', 'generate.js': generator },
  });

  const run = await s.run([FIX, bash('node generate.js'), FINISH], {
    inputs: { allowed_commands: 'node generate.js' },
    before: (job) => writeInWorkspace(job, { 'token.tmp': `token=${WRITE_TOKEN}\n` }),
  });

  expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  expect(run.comment).toContain('.github/workflows/ci.yml');
  expect(run.comment).toContain('settings.dat');
});

test('a model that says it is done, having changed nothing, opens nothing', async () => {
  const s = await scenario();
  const thereAndBack = atOnce(FIX, editFile(SOURCE_PATH, 'ceil', 'floor'));

  const run = await s.run([readFile(SOURCE_PATH), thereAndBack, answer('I have fixed it and pushed the commit.')]);

  expect(run.outputs.result).toBe('answered');
  expect(run.comment).toMatch(/no (files? |code )?change|nothing (was )?changed|changed no/i);
  expect(s.repository.branches()).toEqual(['main']);
});

describe('when GitHub says no', () => {
  test('to the pull request, the comment links to the branch and names the setting', async () => {
    const s = await scenario();
    s.forge.policy.actionsMayOpenPulls = false;

    const run = await s.run([FIX, FINISH]);

    expect(run.outputs).toMatchObject({ result: 'pushed', branch: ISSUE_BRANCH });
    expect(s.repository.text(ISSUE_BRANCH, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(run.comment).toContain(`${s.forge.webUrl}/compare/`);
    expect(run.comment).toMatch(/create and approve pull requests/i);
  });

  test('to the push, the comment carries the patch and the reason', async () => {
    const s = await scenario();
    s.forge.policy.pushRefusal = 'GH013: Repository rule violations found';

    const run = await s.run([FIX, FINISH]);

    expect(run.outputs.result).toBe('proposed');
    expect(run.comment).toContain(`+${FIXED_SOURCE}`);
    expect(run.comment).toContain('GH013');
  });

  test('to a draft, unfinished work becomes an ordinary pull request', async () => {
    const s = await scenario();
    s.forge.policy.drafts = false;

    const run = await s.run([writeFile('notes.md', 'text\n'), FINISH]);

    expect(run.outputs).toMatchObject({ result: 'opened', verification: 'failed' });
    expect(s.pull.draft).toBe(false);
  });

  test('after a write took effect, there is still one comment and one pull request', async () => {
    const s = await scenario();
    const routes = ['POST ~/issues/1/comments', 'POST ~/pulls'];
    const faults = routes.map((on) => s.traffic.fail({ on, when: 'after' }));

    const run = await s.run([FIX, FINISH]);

    expect(faults.map(({ hits }) => hits)).toEqual([1, 1]);
    expect(run.outputs).toMatchObject({ result: 'opened', pull_request_number: `${s.pull.number}` });
    expect(run.comments).toHaveLength(1);
  });
});
