import { expect, test } from '@jest/globals';
import { ACT, example, runWorkflow } from '../support/act.js';
import { answer, FINISH, FIX, FIXED_SOURCE, scenario, SOURCE_PATH } from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const TWO_JOBS = example('two-jobs.yml');

describeWith([...ACT, SANDBOX], 'examples/two-jobs.yml under act', () => {
  const results = ({ jobs }: Awaited<ReturnType<typeof runWorkflow>>): string[] =>
    jobs.map(({ id, outputs }) => `${id}: ${outputs.result}`);

  test('a comment becomes a pull request', async () => {
    const s = await scenario();
    const run = await runWorkflow(s, TWO_JOBS, [FIX, FINISH]);

    expect(results(run)).toEqual(['propose: proposed', 'publish: opened']);
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });

  test('an answer without a change reaches the thread', async () => {
    const s = await scenario();
    const run = await runWorkflow(s, TWO_JOBS, [answer('It is meant to round down.')]);

    expect(results(run)).toEqual(['propose: answered', 'publish: answered']);
    expect(s.issue.comments.at(-1)?.body).toContain('It is meant to round down.');
  });

  test('so does a failure of the first job', async () => {
    const s = await scenario();
    const run = await runWorkflow(s, TWO_JOBS, [], { secrets: { ANTHROPIC_API_KEY: ' ' } });

    expect(results(run)).toEqual(['propose: failed', 'publish: failed']);
    expect(s.issue.comments.at(-1)?.body).toContain('anthropic_api_key is empty');
  });

  test('a refused request starts no job that may write', async () => {
    const s = await scenario();
    const run = await runWorkflow(s, TWO_JOBS, [], { event: s.events.comment('/agent fix', { by: 'reporter' }) });

    expect(results(run)).toEqual(['propose: refused']);
  });
});
