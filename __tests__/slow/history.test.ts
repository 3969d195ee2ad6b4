import { expect, test } from '@jest/globals';
import { bash, FINISH, FIX, readFile, scenario, settingsFile, writeFile } from '../support/index.js';

test.each(['one job', 'two jobs'])("a task's conflicting pull request is brought up to date in %s", async (jobs) => {
  const s = await scenario({
    files: settingsFile({ tasks: { pages: { prompt: 'Fix.', unless: 'grep -q -e Ours -e Both note.txt' } } }),
  });
  const inputs = { task: 'pages' };
  await s.run([FIX, writeFile('note.txt', 'Ours.\n'), FINISH], { event: s.events.schedule(), inputs });
  const tip = s.repository.commit('main', { 'note.txt': 'Theirs.\n' });
  const event = s.events.schedule();
  const script = [
    bash('git show origin/main:note.txt'),
    readFile('note.txt'),
    writeFile('note.txt', 'Both.\n'),
    FINISH,
  ];

  const first = await s.run(script, { event, inputs: { ...inputs, ...(jobs === 'two jobs' && { mode: 'propose' }) } });
  const publishing = { ...inputs, mode: 'publish', proposal_path: first.outputs.proposal_path ?? '' };
  const last = jobs === 'two jobs' ? await s.run([], { event, inputs: publishing }) : first;

  expect(first.model.results[0]?.text).toContain('Theirs.');
  expect(last.outputs.result).toBe('updated');
  expect(s.repository.git('rev-parse', `${s.pull.head}^2`)).toBe(tip);
  expect(s.repository.git('show', `${s.pull.head}:note.txt`)).toBe('Both.');
});

test.each([
  [{}, true],
  [{ hidden_paths: ['private/**'] }, false],
])('with the settings %j, older commits are fetched: %s', async (settings, isFetched) => {
  const s = await scenario({ files: settingsFile(settings) });
  const older = s.repository.commit('main', { 'a.txt': '1\n' });
  s.repository.commit('main', { 'a.txt': '2\n' });

  const run = await s.run([bash('git log --format=%H'), FINISH]);

  expect(run.model.results[0]?.text.includes(older)).toBe(isFetched);
});
