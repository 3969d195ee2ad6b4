// Single races and refusals with an exact outcome. The sweep tries the same kind at every write.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import {
  answer,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  meanwhile,
  READ_TOKEN,
  scenario,
  settingsFile,
  SOURCE_PATH,
  writeFile,
  type Scenario,
} from '../support/index.js';
import { NOTES } from '../support/pulls.js';

const CONFLICTING = { [SOURCE_PATH]: 'exports.pageCount = () => 0;\n' };

function forcePush({ repository, forge }: Scenario, branch: string): string {
  repository.git('update-ref', `refs/heads/${branch}`, 'main');
  const tip = repository.commit(branch, CONFLICTING);
  forge.updatePullRefs();
  return tip;
}

function onPush({ repository }: Scenario, script: string): void {
  fs.writeFileSync(path.join(repository.directory, 'hooks/pre-receive'), `#!/bin/sh\n${script}\n`);
}

describe('no commit is overwritten', () => {
  test('an earlier fix that could only be pushed is built on', async () => {
    const s = await scenario();
    s.forge.policy.actionsMayOpenPulls = false;
    const first = await s.run([FIX, FINISH]);
    s.forge.policy.actionsMayOpenPulls = true;

    await s.run([FIX, writeFile('notes.txt', 'More.\n'), FINISH]);

    expect(s.repository.commits(s.pull.head)).toEqual([first.outputs.commit_sha, expect.any(String)]);
  });

  test('a commit added after the pull request was closed stays, and the work goes beside it', async () => {
    const s = await scenario();
    await s.run([FIX, FINISH]);
    s.pull.state = 'closed';
    const theirs = s.repository.commit(ISSUE_BRANCH, NOTES);

    const run = await s.run([FIX, FINISH]);

    expect(s.repository.sha(ISSUE_BRANCH)).toBe(theirs);
    expect(s.repository.text(run.outputs.branch ?? '', SOURCE_PATH)).toBe(FIXED_SOURCE);
  });
});

describe('after a force-push that conflicts', () => {
  test('the work reaches agent/pr-N', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES);
    let tip = '';

    await s.run([FIX, meanwhile(() => (tip = forcePush(s, pull.head)), FINISH)], {
      event: s.events.comment('/agent fix', { on: pull }),
    });

    expect(s.repository.sha(pull.head)).toBe(tip);
    expect(s.repository.text(`agent/pr-${pull.number}`, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });

  test('between two jobs, the comment has the patch', async () => {
    const s = await scenario();
    const pull = s.openPull(NOTES);
    const event = s.events.comment('/agent fix', { on: pull });
    const first = await s.run([FIX, FINISH], { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
    const tip = forcePush(s, pull.head);

    const inputs = { mode: 'publish', proposal_path: first.outputs.proposal_path ?? '' };
    const second = await s.run([], { event, inputs });

    expect([second.outputs.result, s.repository.sha(pull.head)]).toEqual(['proposed', tip]);
    expect(second.comment).toContain(`+${FIXED_SOURCE}`);
  });
});

test("a person's identical commit is not reported as ours", async () => {
  const s = await scenario();
  const pull = s.openPull(NOTES);
  const same = (): string => s.repository.commit(pull.head, { [SOURCE_PATH]: FIXED_SOURCE });

  const run = await s.run([FIX, meanwhile(same, answer('# Fix\n\nDone.'))], {
    event: s.events.comment('/agent fix', { on: pull }),
  });

  expect([run.outputs.result, run.outputs.commit_sha ?? '']).toEqual(['answered', '']);
  expect(run.comment).toContain('holds this change already');
});

describe('GitHub refuses', () => {
  test("a branch that is behind on the base's workflows, so the change is replayed on the tip", async () => {
    const workflow = '.github/workflows/docs.yml';
    const s = await scenario({ files: { [workflow]: 'on: push # 1\n' } });
    onPush(
      s,
      `read _ tip _; git diff --quiet main "$tip" -- .github/workflows && exit
echo 'refusing to allow a GitHub App to create or update workflow without \`workflows\` permission' >&2; exit 1`,
    );

    const run = await s.run([
      meanwhile(() => s.repository.commit('main', { [workflow]: 'on: push # 2\n' }), FIX),
      FINISH,
    ]);

    expect(run.outputs.result).toBe('opened');
    expect(s.repository.sha(`${ISSUE_BRANCH}^`)).toBe(s.repository.sha('main'));
  });

  test('a push once, because its own check timed out', async () => {
    const s = await scenario();
    onPush(
      s,
      `test -e tried && exit; touch tried
echo 'Unable to determine if workflow can be created or updated due to timeout' >&2; exit 1`,
    );

    expect((await s.run([FIX, FINISH])).outputs.result).toBe('opened');
  });

  test('one reviewer, and the others are still asked', async () => {
    const s = await scenario({ files: settingsFile({ reviewers: ['example/core', 'maintainer'] }) });
    const reply = { status: 422, body: '{"message":"Could not resolve to a node"}' };
    s.traffic.fail({ on: ({ body }) => body.includes('team_reviewers'), reply });

    const run = await s.run([FIX, FINISH]);

    expect(s.pull.reviewers).toEqual(['maintainer']);
    expect(run.comment).toContain('Could not request the reviewer `example/core`');
  });
});
