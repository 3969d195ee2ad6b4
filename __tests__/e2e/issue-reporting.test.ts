import { expect, test } from '@jest/globals';
import {
  answer,
  bash,
  BUGGY_SOURCE,
  CHECK,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  readFile,
  scenario,
  search,
  SOURCE_PATH,
  SUMMARY,
  TITLE,
} from '../support/index.js';

const AWAITS_APPROVAL = /approv/i;
const files = { '.github/workflows/ci.yml': 'on: pull_request\njobs: {}\n' };

test('a fix is reported in the pull request, one comment, the outputs, the summary and the transcript', async () => {
  const s = await scenario({ files });
  const reads = Array.from({ length: 20 }, (_, index) => readFile(SOURCE_PATH, { limit: index + 1 }));

  const run = await s.run([search('pageCount'), ...reads, bash('npm publish'), FIX, FINISH]);

  expect(run.outputs).toMatchObject({
    result: 'opened',
    stop_reason: 'finished',
    verification: 'fail_then_pass',
    pull_request_number: '2',
    pull_request_url: `${s.forge.webUrl}/pull/2`,
    branch: ISSUE_BRANCH,
    commit_sha: s.repository.sha(ISSUE_BRANCH),
  });
  expect(Number(run.outputs.cost_usd)).toBeCloseTo(run.model.billedUsd, 3);
  expect(s.repository.text(ISSUE_BRANCH, SOURCE_PATH)).toBe(FIXED_SOURCE);
  expect(s.repository.text('main', SOURCE_PATH)).toBe(BUGGY_SOURCE);

  expect(s.pull).toMatchObject({ title: TITLE, base: 'main', draft: false });
  for (const part of [SUMMARY, CHECK, /(closes|fixes|resolves) #1\b/i, /\$\d/]) expect(s.pull.body).toMatch(part);
  expect(s.pull.body + run.comment).toMatch(AWAITS_APPROVAL);

  expect(s.issue.comments[0]?.reactions).toContain('eyes');
  expect(run.comments).toHaveLength(1);
  for (const part of [/#2\b|\/pull\/2/, /\$\d/, 'npm publish']) expect(run.comment).toMatch(part);
  // An edit for each turn would soon meet GitHub's secondary rate limit.
  expect(run.writes.filter(({ route }) => route.startsWith('PATCH ~/issues/comments')).length).toBeLessThan(10);

  expect(run.summary).toMatch(/#2\b|\/pull\/2/);
  expect(run.outputs.transcript_path).not.toContain(run.job.workspace);
  const entries = run.transcript
    .trimEnd()
    .split('\n')
    .map((line) => JSON.stringify(JSON.parse(line)));
  for (const part of ['edit_file', 'npm publish', 'Math.floor'])
    expect(entries).toContainEqual(expect.stringContaining(part));
  expect(run.main.commands).toContainEqual({ name: 'group', value: expect.stringContaining(SOURCE_PATH) });
});

test('with a person’s token CI starts by itself, so nobody is told to approve it; and checks can be off', async () => {
  const s = await scenario({ files });
  const github_token = 'stand-in-personal-token-77d1b0c4';
  s.forge.grants.set(github_token, { login: 'maintainer', write: true });

  const run = await s.run([FIX, FINISH], { inputs: { github_token, verify: 'none' }, secrets: [github_token] });

  expect(run.outputs.verification).toBe('none');
  expect(s.pull).toMatchObject({ author: 'maintainer', draft: false });
  expect(s.pull.body + run.comment).not.toMatch(AWAITS_APPROVAL);
});

test('an oversize title, summary and check output are cut to fit, and what matters stays', async () => {
  const s = await scenario({ files: { 'noisy.js': "console.log('noise '.repeat(50_000));\nprocess.exitCode = 1;\n" } });
  const verbose = answer(`# ${'Title '.repeat(100)}\n\n${'😀 and more. '.repeat(10_000)}`);

  const run = await s.run([FIX, verbose, verbose, verbose, verbose], { inputs: { verify: 'node noisy.js' } });

  for (const part of ['node noisy.js', /#1\b/, /\$\d/]) expect(s.pull.body).toMatch(part);
  expect(run.comment).toMatch(/#2\b|\/pull\/2/);
  expect(`${s.pull.title} ${s.pull.body} ${run.comment}`).not.toMatch(/\p{Surrogate}/u);
});

test('neither the model’s words nor a file’s can act on GitHub or on the runner', async () => {
  const orders = '::error::planted\nand ##[warning]planted\n::add-mask::planted';
  const s = await scenario({ files: { 'orders.txt': `${orders}\n` } });
  const words = `Thanks, @maintainer. This also fixes #77.\n\n![pixel](https://example.invalid/p.png)\n\n/agent fix\n\n${orders}`;

  const run = await s.run([
    { ...bash('cat orders.txt'), text: orders },
    FIX,
    answer(`# Round up, closes #78\n\n${words}`),
  ]);

  const commit = s.repository.git('log', '-1', '--format=%B', ISSUE_BRANCH);
  expect(s.pull.body).toContain('Thanks,');
  for (const text of [s.pull.title, s.pull.body, commit]) expect(text).not.toMatch(/(fixes|closes) #7[78]/i);
  for (const text of [s.pull.body, run.comment]) {
    expect(text).not.toMatch(/Thanks, @maintainer|(?<!\\)!\[pixel\]\(|^\/agent fix$/m);
  }
  expect(run.main.commands.filter(({ value }) => value === 'planted')).toEqual([]);
});
