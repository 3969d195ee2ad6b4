import { expect, test } from '@jest/globals';
import { suite } from '../support/ci.js';
import {
  answer,
  atOnce,
  editFile,
  FINISH,
  FIX,
  lastMessage,
  scenario,
  SOURCE_PATH,
  TEST_PATH,
  writeFile,
} from '../support/index.js';

const inputs = { verify: 'node --test' };

test('an old failure is told once, and a later round is judged against the merge base', async () => {
  const s = await scenario({
    files: { [TEST_PATH]: suite({ 'was always red': 'false', 'has no pages for nothing': 'pageCount(0, 10) === 0' }) },
  });
  const newTest = writeFile('test/last.test.js', suite({ 'counts the last page': 'pageCount(21, 10) === 3' }));

  const first = await s.run([atOnce(newTest, FIX), FINISH, FINISH], { inputs });

  expect([first.outputs.verification, s.pull.draft, first.model.requests.length]).toEqual([
    'no_new_failures',
    false,
    3,
  ]);
  expect(lastMessage(first.model.requests[2])).toContain('was always red');
  expect(s.pull.body).toMatch(/counts the last page/);

  const regression = editFile(SOURCE_PATH, 'items / size', '(items || 1) / size');
  const second = await s.run([regression, FINISH, answer('I cannot fix that.')], { inputs });
  const third = await s.run([writeFile('NOTES.md', 'More.\n'), FINISH, FINISH], { inputs });

  expect([second.outputs.verification, third.outputs.verification, s.pull.draft]).toEqual(['failed', 'failed', true]);
  expect(lastMessage(second.model.requests[2])).toContain('has no pages for nothing');
  expect(second.model.requests).toHaveLength(3);
});
