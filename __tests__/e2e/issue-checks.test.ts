import { expect, test } from '@jest/globals';
import {
  answer,
  atOnce,
  bash,
  CHECK,
  CHECK_FAILS,
  deleteFile,
  editFile,
  FINISH,
  FIX,
  ISSUE_BRANCH,
  lastMessage,
  pageTest,
  readFile,
  scenario,
  SOURCE_PATH,
  TEST_PATH,
  writeFile,
  writeInWorkspace,
  readInWorkspace,
  WRONG_FIX,
} from '../support/index.js';

/** A project whose test passes in spite of the bug. */
const UNNOTICED = { [TEST_PATH]: pageTest(20, 10, 2) };

test('with no settings it finds npm test, and a new test that fails without the fix proves it', async () => {
  const s = await scenario({ files: UNNOTICED });

  const run = await s.run([readFile(TEST_PATH), writeFile(TEST_PATH, pageTest(21, 10, 3)), FIX, FINISH], {
    inputs: { verify: '' },
  });

  expect(run.outputs.verification).toBe('fail_then_pass');
  expect(s.pull.body).toMatch(/npm (run )?test/);
  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH, TEST_PATH]);
});

test('a test that passes without the fix proves nothing, and deleted tests and changed scripts are pointed out', async () => {
  const s = await scenario({ files: { ...UNNOTICED, 'test/empty.test.js': pageTest(0, 10, 0) } });
  const weaken = atOnce(deleteFile('test/empty.test.js'), editFile('package.json', CHECK, 'true'));

  const run = await s.run([readFile(TEST_PATH), writeFile(TEST_PATH, pageTest(30, 10, 3)), weaken, FIX, FINISH]);

  expect(run.outputs.verification).toBe('passed');
  expect(s.pull.body).toMatch(/(delet|remov).*test\/empty\.test\.js|test\/empty\.test\.js.*(delet|remov)/i);
  expect(s.pull.body).toContain('package.json');
});

test('a failure goes back to the model, which can fix it', async () => {
  const s = await scenario();

  const run = await s.run([WRONG_FIX, answer('Fixed.'), editFile(SOURCE_PATH, 'round', 'ceil'), FINISH]);

  expect(lastMessage(run.model.requests[2])).toContain(CHECK_FAILS);
  expect(run.outputs.verification).toBe('fail_then_pass');
  expect(s.pull.draft).toBe(false);
});

test('after three failures sent back, a claim of success still ends in a draft that shows the failure', async () => {
  const s = await scenario();
  const attempts = [1, 2, 3, 4, 5].flatMap((n) => [
    writeFile(`attempt-${n}.txt`, 'text\n'),
    answer('All checks pass.'),
  ]);

  const run = await s.run([WRONG_FIX, ...attempts]);

  expect(run.model.requests.filter((request) => lastMessage(request).includes(CHECK_FAILS))).toHaveLength(3);
  expect(run.outputs).toMatchObject({ result: 'opened', verification: 'failed' });
  expect(s.pull).toMatchObject({ draft: true, body: expect.stringContaining(CHECK_FAILS) });
});

test('what earlier steps and the checks leave behind is not committed, but a generator’s output is', async () => {
  const writes = (file: string) => `require('fs').writeFileSync('${file}', String(Math.random()));\n`;
  const s = await scenario({
    files: { 'check.js': writes('report.xml'), 'generate.js': writes('table.json'), 'version.txt': '1.0.0\n' },
  });

  const run = await s.run([bash('node check.js'), FIX, bash('node generate.js'), FINISH], {
    inputs: { verify: 'node check.js', allowed_commands: 'node generate.js' },
    before: (job) => writeInWorkspace(job, { 'download.zip': 'archive', 'version.txt': '1.0.0-nightly\n' }),
  });

  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH, 'table.json']);
  expect(readInWorkspace(run.job, 'version.txt')).toBe('1.0.0-nightly\n');
  expect(readInWorkspace(run.job, 'download.zip')).toBe('archive');
});
