import { describe, expect, test } from '@jest/globals';
import { json } from '../../src/demo/http.js';
import { answer, FINISH, FIX, scenario, writeFile } from '../support/index.js';
import { ownPull } from '../support/pulls.js';

describe('a failed CI run', () => {
  test('is repaired from the failing step of its log, and the token stays away from the log storage', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    const credentials: unknown[] = [];
    s.github.interceptors.unshift((request, next) => {
      if (request.path.startsWith('/log-storage/')) credentials.push(request.headers.authorization);
      return next();
    });
    const jobs = {
      lint: [{ name: 'npm run lint', conclusion: 'success' as const, log: ['lint is content'] }],
      test: [
        { name: 'npm ci', conclusion: 'success' as const, log: ['added 900 packages'] },
        { name: 'npm test', conclusion: 'failure' as const, log: ['\u001b[31mexpected 3 pages\u001b[0m'] },
      ],
    };

    const run = await s.run([FIX, FINISH], { event: s.events.workflowRun(pull, { jobs }) });

    expect(run.outputs).toMatchObject({ result: 'updated', branch: pull.head, verification: 'fail_then_pass' });
    expect(run.model.prompt).toContain('Run npm test\nexpected 3 pages\n');
    expect(run.model.prompt).not.toMatch(/added 900|lint is content/);
    expect(credentials).toEqual([undefined]);
  });

  test('is left alone after three repairs in a row, which is said once, until a person pushes', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    const repair = (name: string) =>
      s.run([writeFile(name, 'An attempt.\n'), FINISH], {
        event: s.events.workflowRun(pull),
        inputs: { verify: 'none' },
      });
    for (const name of ['a', 'b', 'c']) expect((await repair(name)).outputs.result).toBe('updated');

    const [fourth, fifth] = [await repair('d'), await repair('e')];
    s.repository.commit(pull.head, { 'hint.txt': 'By a person.\n' });
    const afresh = await repair('f');

    expect([fourth.outputs.result, fourth.model.requests]).toEqual(['skipped', []]);
    expect(fourth.comments).toEqual([expect.stringContaining('3 repairs in a row')]);
    expect([fifth.outputs.result, fifth.comments]).toEqual(['skipped', []]);
    expect(afresh.outputs.result).toBe('updated');
  }, 300_000);

  test('names the missing permission when its log cannot be read', async () => {
    const s = await scenario();
    const event = s.events.workflowRun(ownPull(s));
    s.traffic.fail({ on: /\/logs$/, reply: json(403, { message: 'Resource not accessible by integration' }) });

    const run = await s.run([answer('I cannot tell what failed.')], { event });

    expect(run.outputs.result).toBe('answered');
    expect(run.comment).toContain('actions: read');
  });

  test('is in the context of a command, if it failed at the head', async () => {
    const s = await scenario();
    const pull = ownPull(s);
    s.workflowRuns.add(pull, { log: ['an older failure'] });
    s.repository.commit(pull.head, { 'more.txt': 'More.\n' });
    s.workflowRuns.add(pull, { log: ['the present failure'] });
    s.workflowRuns.add(pull, { name: 'Lint', conclusion: 'success', log: ['all is well'] });

    const run = await s.run([answer('It rounds down.')], { event: s.events.comment('/agent why red?', { on: pull }) });

    expect(run.model.prompt).toContain('the present failure');
    expect(run.model.prompt).not.toMatch(/an older failure|all is well/);
  });
});

describe('a commit status', () => {
  const statuses = [
    { context: 'ci/outside', state: 'failure', description: '2 of 9 tests failed' },
    { context: 'coverage', state: 'success', description: 'all lines run' },
  ];

  test.each([
    ['is in the context of a command if it failed', json(200, { state: 'failure', statuses }), true],
    ['is done without if the token may not read it', json(403, { message: 'Resource not accessible' }), false],
  ])('%s', async (_, reply, isShown) => {
    const s = await scenario();
    const event = s.events.comment('/agent why red?', { on: ownPull(s) });
    s.traffic.fail({ on: /\/status$/, reply });

    const run = await s.run([answer('It rounds down.')], { event });

    expect(run.outputs.result).toBe('answered');
    expect(run.model.prompt.includes('failed_check="ci/outside">\n2 of 9 tests failed')).toBe(isShown);
    expect(run.model.prompt).not.toContain('all lines run');
  });
});
