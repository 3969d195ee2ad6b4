import { expect, test } from '@jest/globals';
import { answer, FINISH, FIX, ISSUE_BRANCH, scenario, settingsFile, TITLE, writeFile } from '../support/index.js';

test('a pull request is signed off, says once that CI waits, and changes its title only on request', async () => {
  const s = await scenario({
    files: { ...settingsFile({ sign_off: true }), '.github/workflows/ci.yml': 'on: pull_request\njobs: {}\n' },
  });
  const ask = (words: string) => ({ event: s.events.comment(`/agent ${words}`, { on: s.pull }) });
  const last = (format: string): string => s.repository.git('log', '-1', `--format=${format}`, ISSUE_BRANCH).trim();

  // The first answer has no change behind it.
  const first = await s.run([FINISH, FIX, FINISH]);
  expect(last('%(trailers:key=Signed-off-by,valueonly)')).toBe(last('%an <%ae>'));

  const second = await s.run([writeFile('more.txt', 'More.\n'), answer('# Add more')], ask('add more'));
  expect(s.pull.title).toBe(TITLE);
  expect(`${s.pull.body} ${first.comment} ${second.comment}`.match(/CI waits/g)).toHaveLength(1);

  const third = await s.run([answer('# fix: round up')], ask('change the title to "fix: round up"'));
  expect([s.pull.title, third.model.requests.length]).toEqual(['fix: round up', 1]);
});
