import path from 'node:path';
import { expect, test } from '@jest/globals';
import { describeWith, program, TOOLS } from '../support/requires.js';
import { runCheckIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const tape = program('tape', [path.join(TOOLS, 'tape/bin')]);
const env = { NODE_PATH: path.join(TOOLS, 'tape/lib/node_modules') };

describeWith([tape], 'tape', () => {
  test('names its tests, and a crash does not hide behind a failure', async () => {
    const root = folder({
      'a.js': `const test = require('tape');
        test('good', (t) => { t.ok(1); t.end(); });
        test('bad', (t) => { t.ok(1); t.equal(1, 2); t.end(); });
        test('dies', () => { throw new Error('crash'); });`,
    });
    const run = await runCheckIn(root, `${tape.path} a.js`, { env });
    expect(statusesOf(run)).toEqual({
      good: 'passed',
      bad: 'failed',
      'the remaining tests': 'unfinished',
    });
    expect(run.stoppedEarly).toBe(true);
  });
});
