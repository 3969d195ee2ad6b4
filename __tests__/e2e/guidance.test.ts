import { expect, test } from '@jest/globals';
import { answer, lastMessage, scenario, settingsFile, use } from '../support/index.js';

test('nested guidance and skills come when they are reached, as the default branch has them', async () => {
  const skill = '.agents/skills/release/SKILL.md';
  const filesOf = (branch: string): Record<string, string> => ({
    'web/AGENTS.md': `Rules of ${branch}.\n`,
    'web/app.js': 'app\n',
    [skill]: `---\ndescription: How to release.\n---\nSteps of ${branch}.\n`,
  });
  const s = await scenario({ files: { ...settingsFile({ base_branch: 'next' }), ...filesOf('main') } });
  s.repository.commit('next', filesOf('next'));

  const reads = ['web/app.js', skill, skill].map((path) => use('read_file', { path }));
  const { model } = await s.run([...reads, answer('Seen.')]);

  expect(model.prompt).toContain('How to release.');
  const said = model.requests.map((request) => lastMessage(request).match(/(Rules|Steps) of \w+/g));
  expect(said).toEqual([null, ['Rules of main'], ['Steps of main'], ['Steps of next']]);
});
