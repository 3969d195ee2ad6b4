import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders, type Tree } from '../support/scratch.js';

const folder = scratchFolders();
const MIXED = `test('good', () => {}); test('bad', () => expect(1).toBe(2));`;

function project(script: string, files: Tree, jest: object = {}): string {
  const root = folder({
    'package.json': JSON.stringify({ scripts: { test: script }, jest: { transform: {}, ...jest } }),
    ...files,
  });
  fs.symlinkSync(path.resolve('node_modules'), path.join(root, 'node_modules'));
  return root;
}

test('tells a failure from a test that did not load or finish, and leaves the report of the project alone', async () => {
  const root = project('NODE_OPTIONS=--no-warnings jest --json --outputFile=own.json --maxWorkers 2', {
    'a.test.js': `
      describe('sum', () => { ${MIXED} test.todo('later'); });
      describe('db', () => { beforeEach(() => { throw new Error('down'); }); test('reads', () => {}); });
      test('slow', () => new Promise(() => {}), 5);
      test('lazy', () => require('./missing'));
      test('is not watched', () => expect(process.env.NODE_OPTIONS).toBe('--no-warnings'));`,
    'b.test.js': `require('./missing');`,
    'c.test.js': `test('fine', () => {}); afterAll(() => { throw new Error('late'); });`,
  });
  const run = await runCheckIn(root, 'npm test');
  expect(statusesOf(run)).toEqual({
    'sum > good': 'passed',
    'sum > bad': 'failed',
    'sum > later': 'skipped',
    'db > reads': 'unfinished',
    slow: 'failed',
    lazy: 'not_loaded',
    'is not watched': 'passed',
    'b.test.js': 'not_loaded',
    fine: 'passed',
    'c.test.js': 'unfinished',
  });
  expect(run.stoppedEarly).toBeUndefined();
  expect(JSON.parse(fs.readFileSync(path.join(root, 'own.json'), 'utf8'))).toMatchObject({ numTotalTestSuites: 3 });
});

test('keeps projects apart, and runs one file without the coverage threshold', async () => {
  const root = project(
    'node --no-warnings node_modules/jest/bin/jest.js --coverage --selectProjects one two',
    {
      '[id].test.js': `require('./lib'); ${MIXED}`,
      'i.test.js': `test('other', () => {});`,
      'lib.js': 'exports.f = () => 1;',
    },
    { projects: [{ displayName: 'one' }, { displayName: 'two' }], coverageThreshold: { global: { functions: 100 } } },
  );
  const whole = await runCheckIn(root, 'npm test');
  expect(whole.tests).toContainEqual(
    expect.objectContaining({ name: expect.stringContaining('coverage threshold'), status: 'unfinished' }),
  );
  const focused = await runFocusedIn(root, whole, ['[id].test.js']);
  expect(focused.tests?.map(({ id }) => id).sort()).toEqual(
    ['one::[id].test.js::bad', 'one::[id].test.js::good', 'two::[id].test.js::bad', 'two::[id].test.js::good'].map(
      (id) => `jest::${id}`,
    ),
  );
});

test('goes on past a bail', async () => {
  const root = project('jest -i', { 'a.test.js': MIXED, 'b.test.js': MIXED }, { bail: 1 });
  expect(await runCheckIn(root, 'npm test')).toMatchObject({ stoppedEarly: true, counts: { failed: 1 } });
  const [command = ''] = keepGoingCommands('npm test', { root, directory: '' }) ?? [];
  const run = await runCheckIn(root, command);
  expect([run.stoppedEarly, run.counts?.failed]).toEqual([undefined, 2]);
});
