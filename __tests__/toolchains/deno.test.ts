import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';
import { TOOLCHAINS } from '../support/steps.js';

const folder = scratchFolders();
const options = { env: TOOLCHAINS };
const FILES = {
  'deno.json': JSON.stringify({ tasks: { test: 'deno test -A --no-check --parallel' } }),
  'a_test.js': `
    Deno.test('good', () => console.log('fake ... FAILED (1ms)'));
    Deno.test.ignore('later', () => {});
    Deno.test('sum', async (t) => {
      await t.step('one', () => {});
      await t.step('two', () => { throw new Error('wrong'); });
    });
    Deno.test('lazy', () => import('./missing' + '.js'));`,
  'b_test.js': `throw new Error('at the top');`,
  'c_test.js': `Deno.test('leaks', () => new Promise(() => setTimeout(() => { throw new Error('late'); })));`,
};

describeWith([program('deno')], 'deno test', () => {
  test('names every kind of outcome, in parallel and through a task too, and runs one file', async () => {
    const root = folder(FILES);
    const whole = await runCheckIn(root, 'deno test -A', options);
    expect(statusesOf(whole)).toEqual({
      good: 'passed',
      later: 'skipped',
      'sum > one': 'passed',
      'sum > two': 'failed',
      lazy: 'not_loaded',
      'b_test.js': 'not_loaded',
      'c_test.js': 'unfinished',
      leaks: 'unfinished',
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.[3]).toMatchObject({ file: 'a_test.js', message: expect.stringMatching(/^Error: wrong/) });
    expect(statusesOf(await runCheckIn(root, 'deno task test', options))).toEqual(statusesOf(whole));

    const focused = await runFocusedIn(root, whole, ['a_test.js'], options);
    expect(focused.tests).toEqual(whole.tests?.filter(({ file }) => file === 'a_test.js'));

    expect((await runCheckIn(root, 'deno test -A --fail-fast', options)).stoppedEarly).toBe(true);
    expect(keepGoingCommands('deno test --fail-fast', { root, directory: '' })).toEqual(['deno test']);
  });

  test('a type error is a problem, and no test', async () => {
    const run = await runCheckIn(folder({ 'a_test.ts': `const size: number = 'big';` }), 'deno test', options);
    expect([run.problem, run.tests]).toEqual(['not_loaded', undefined]);
  });
});
