import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';
import { TOOLCHAINS } from '../support/steps.js';

const folder = scratchFolders();
const options = { env: TOOLCHAINS };
const FILES = {
  'app/package.json': JSON.stringify({ scripts: { check: 'bun test' } }),
  'run.sh': 'cd app && bun run check',
  'app/a.test.ts': `
    describe('sum', () => { test('good', () => {}); test('bad', () => expect(1).toBe(2)); test.todo('later'); });
    describe('db', () => { beforeAll(() => { throw new Error('down'); }); test('reads', () => {}); });
    test('slow', () => new Promise(() => {}), 5);
    test('lazy', () => import('./missing' + '.js'));`,
  'app/b.test.ts': `import './missing.js';`,
  // With this many tests, Bun lists the failures once more at the end.
  'app/c.test.ts': `for (let size = 0; size < 25; size++) test('size ' + size, () => {});`,
};

describeWith([program('bun')], 'bun test', () => {
  test('names every kind of outcome however it is started, and runs one file', async () => {
    const root = folder(FILES);
    const whole = await runCheckIn(root, 'cd app && bun test', options);
    expect(statusesOf(whole)).toMatchObject({
      'sum > good': 'passed',
      'sum > bad': 'failed',
      'sum > later': 'skipped',
      'db > (unnamed)': 'unfinished',
      slow: 'failed',
      lazy: 'not_loaded',
      'app/b.test.ts': 'not_loaded',
    });
    expect([whole.stoppedEarly, whole.counts]).toEqual([undefined, { passed: 26, failed: 5, skipped: 1 }]);
    expect(whole.tests?.find(({ name }) => name === 'sum > bad')).toMatchObject({
      file: 'app/a.test.ts',
      message: 'expect(received).toBe(expected)\n\nExpected: 2\nReceived: 1',
    });
    for (const command of ['sh run.sh', 'GITHUB_ACTIONS=true sh run.sh', 'FORCE_COLOR=1 sh run.sh'])
      expect([command, statusesOf(await runCheckIn(root, command, options))]).toEqual([command, statusesOf(whole)]);

    const focused = await runFocusedIn(root, whole, ['app/a.test.ts'], options);
    expect(focused.tests).toEqual(whole.tests?.filter(({ file }) => file === 'app/a.test.ts'));
  });

  test('goes on past a bail', async () => {
    const root = folder(FILES);
    expect((await runCheckIn(root, 'bun test --bail', options)).stoppedEarly).toBe(true);
    expect(keepGoingCommands('bun test --bail', { root, directory: '' })).toEqual(['bun test']);
  });
});
