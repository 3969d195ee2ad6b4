import { expect, test } from '@jest/globals';
import { answer, FINISH, FIX, ISSUE_BRANCH, scenario, settingsFile } from '../support/index.js';

test('a commit made through the API is signed off by the author that GitHub gave it', async () => {
  const s = await scenario({ files: settingsFile({ sign_off: true, sign_commits: true, verify: 'none' }) });
  const github_token = 'stand-in-app-token-5c1e90ab';
  s.forge.grants.set(github_token, { login: 'fixer[bot]', write: true });

  await s.run([FIX, FINISH], { inputs: { github_token }, secrets: [github_token] });

  const last = (format: string): string => s.repository.git('log', '-1', `--format=${format}`, ISSUE_BRANCH).trim();
  expect(last('%an')).toBe('fixer[bot]');
  expect(last('%(trailers:key=Signed-off-by,valueonly)')).toBe(last('%an <%ae>'));
});

test('a filled template follows the verdict, and its heading is not the title', async () => {
  const template = '# Description\n\n- [ ] Bug fix\n- [ ] I have signed the CLA\n';
  const s = await scenario({ files: { '.github/pull_request_template.md': template } });

  await s.run([FIX, answer(template.replaceAll('[ ]', '[x]'))]);

  expect(s.pull.title).toBe(s.issue.title);
  expect(s.pull.body).toMatch(/✅[^]*\n# Description\n\n- \[x] Bug fix\n- \[ ] I have signed the CLA\n/);
});
