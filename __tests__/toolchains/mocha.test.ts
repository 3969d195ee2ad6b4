import path from 'node:path';
import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program, TOOLS } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const mocha = program('mocha', [path.join(TOOLS, 'mocha/bin')]);
const env = { PATH: `${path.dirname(mocha.path)}:${process.env.PATH}` };
const MIXED = `describe('sum (a::b)', () => { it('bad', () => require('assert').equal(1, 2)); it('good', () => {}); });`;

describeWith([mocha], 'mocha', () => {
  test.each(['mocha -R tap', 'mocha --parallel --jobs 2', 'mocha --no-warnings'])(
    '`%s` tells a failure from a test that did not load or finish',
    async (command) => {
      const root = folder({
        'test/a.js': `${MIXED}
        describe('db', () => { before(() => { throw new Error('down'); }); it('reads', () => {}); });
        describe('more', () => {
          it('later');
          it('slow', (done) => {}).timeout(5);
          it('lazy', () => require('./missing'));
        });`,
      });
      const run = await runCheckIn(root, command, { env });
      expect(statusesOf(run)).toEqual({
        'sum (a::b) > good': 'passed',
        'sum (a::b) > bad': 'failed',
        'db > "before all" hook for "reads"': 'unfinished',
        'more > later': 'skipped',
        'more > slow': 'failed',
        'more > lazy': 'not_loaded',
      });
      expect(new Set(run.tests?.map(({ file }) => file))).toEqual(new Set(['test/a.js']));
      expect(run.stoppedEarly).toBeUndefined();
    },
  );

  test('a file that does not load is a problem, and no test', async () => {
    const run = await runCheckIn(folder({ 'test/a.js': `require('./missing');` }), 'mocha', { env });
    expect([run.problem, run.tests]).toEqual(['not_loaded', undefined]);
  });

  test('goes on past a bail, and runs one file though .mocharc names all', async () => {
    const root = folder({
      '.mocharc.json': '{ "spec": "spec/*.js", "bail": true }',
      'spec/a.js': MIXED,
      'spec/b.js': `it('other', () => {});`,
    });
    expect(await runCheckIn(root, 'mocha', { env })).toMatchObject({ stoppedEarly: true });
    const [command = ''] = keepGoingCommands('mocha', { root, directory: '' }) ?? [];
    const whole = await runCheckIn(root, command, { env });
    expect([whole.stoppedEarly, whole.counts?.passed]).toEqual([undefined, 2]);
    const focused = await runFocusedIn(root, whole, ['spec/a.js'], { env });
    expect(focused.tests).toEqual(whole.tests?.filter(({ file }) => file === 'spec/a.js'));
  });
});
