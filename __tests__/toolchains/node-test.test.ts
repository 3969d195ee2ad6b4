import path from 'node:path';
import { expect, test } from '@jest/globals';
import { describeWith, program, TOOLS } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const file = (body: string): string =>
  `const { test, describe, it, before } = require('node:test');\nconst assert = require('node:assert');\n${body}\n`;

const MIXED = file(`test('good', () => {}); test('bad', () => assert.equal(1, 2));`);

const NODES = [
  { title: 'this Node', node: program('node', [path.dirname(process.execPath)]) },
  { title: 'Node 24', node: program('node', [path.join(TOOLS, 'node24/bin')]) },
];

for (const { title, node } of NODES) {
  describeWith([node], `node:test on ${title}`, () => {
    const env = { PATH: `${path.dirname(node.path)}:${process.env.PATH}` };

    test('tells a failure from a test that did not load or finish', async () => {
      const root = folder({
        'test/a.test.js': file(`
          describe('sum', () => { it('adds', () => {}); it('carries', () => assert.equal(1, 2)); it.todo('later'); });
          describe('db', () => { before(() => { throw new Error('down'); }); it('reads', () => {}); });
          test('slow', { timeout: 5 }, () => new Promise((resolve) => setTimeout(resolve, 200)));
          test('lazy', () => require('./missing'));
          test('quotes', () => assert.fail("Cannot find module './x'"));`),
        'test/import.test.mjs': `import { test } from 'node:test'; import { nothing } from 'node:fs'; test('x', nothing);`,
        'test/late.test.js': file(`test('first', () => {}); require('./missing');`),
        'test/plain-fails.test.js': `require('node:assert').equal(1, 2);`,
        'test/plain-exits.test.js': `console.log('2 is wrong'); process.exit(1);`,
        'test/setup.test.mjs': `import { test } from 'node:test'; const x = globalThis.missing(); test('x', () => x);`,
        'test/plain-passes.test.js': '',
        'test/plain-unloadable.test.js': `require('../missing');`,
        'test/plain-syntax.test.js': `let let;`,
      });
      const run = await runCheckIn(root, 'node --test', { env });
      expect(statusesOf(run)).toMatchObject({
        'sum > adds': 'passed',
        'sum > carries': 'failed',
        'sum > later': 'skipped',
        db: 'unfinished',
        'db > reads': 'unfinished',
        slow: 'failed',
        lazy: 'not_loaded',
        quotes: 'failed',
        'test/import.test.mjs': 'not_loaded',
        'test/late.test.js': 'not_loaded',
        'test/setup.test.mjs': 'not_loaded',
        'test/plain-fails.test.js': 'failed',
        'test/plain-passes.test.js': 'passed',
        'test/plain-unloadable.test.js': 'not_loaded',
        'test/plain-syntax.test.js': 'not_loaded',
      });
      expect(run.tests).toContainEqual(
        expect.objectContaining({ file: 'test/plain-exits.test.js', isWholeFile: true, message: '2 is wrong' }),
      );
      expect(run.problem).toBeUndefined();
    });

    test.each(['process.exit(3)', `process.kill(process.pid, 'SIGKILL')`])(
      '%s does not hide behind a failing test',
      async (crash) => {
        const body = `test('dies', async () => { await new Promise((resolve) => setTimeout(resolve, 20)); ${crash}; });`;
        const run = await runCheckIn(folder({ 'a.test.js': MIXED + body }), 'node --test', { env });
        expect(statusesOf(run)).toEqual({ good: 'passed', bad: 'failed', 'a.test.js': 'unfinished' });
        expect(run.stoppedEarly).toBe(true);
      },
    );

    test.each(['node --test --test-reporter=tap', 'node a.test.js', 'NODE_OPTIONS=--no-warnings node --test'])(
      'names the tests of `%s` once',
      async (command) => {
        const run = await runCheckIn(folder({ 'a.test.js': MIXED }), command, { env });
        expect(run.tests?.map(({ file, name, status }) => [file, name, status])).toEqual([
          ['a.test.js', 'good', 'passed'],
          ['a.test.js', 'bad', 'failed'],
        ]);
        expect(run).toMatchObject({ exitCode: 1, counts: { passed: 1, failed: 1, skipped: 0 } });
        expect(run.stoppedEarly).toBeUndefined();
      },
    );

    test('leaves out a runner that a test starts', async () => {
      const root = folder({
        'fixture.js': MIXED,
        'a.test.js': file(`test('reports failure', () => {
          const { NODE_TEST_CONTEXT, ...env } = process.env;
          assert.equal(env.NODE_OPTIONS, undefined);
          assert.equal(require('node:child_process').spawnSync('node', ['--test', 'fixture.js'], { env }).status, 1);
        });`),
      });
      expect(statusesOf(await runCheckIn(root, 'node --test', { env }))).toEqual({ 'reports failure': 'passed' });
    });

    test('runs one file of a package script, after its build, under the same ids', async () => {
      const root = folder({
        'pkg/package.json': JSON.stringify({
          scripts: { pretest: 'touch built', test: 'node --test test/*.js', posttest: 'false' },
        }),
        "pkg/test/it's.js": MIXED,
        'pkg/test/other.js': file(`test('other', () => {});`),
      });
      const whole = await runCheckIn(root, 'cd pkg && npm test', { env });
      const focused = await runFocusedIn(root, whole, ["pkg/test/it's.js"], { env });
      expect(whole.stoppedEarly).toBe(true);
      expect(focused.tests).toEqual(whole.tests?.filter(({ name }) => name !== 'other'));
      expect(focused.stoppedEarly).toBeUndefined();
    });
  });
}

test('a file that exits with 0 before its last test is marked, and the check still passes', async () => {
  const start =
    "const test = require('node:test');\ntest('first', () => new Promise((done) => setTimeout(done, 20)));\n";
  const root = folder({
    'early.test.js': `${start}test('leaves', () => process.exit(0));\ntest('last', () => {});\n`,
    'whole.test.js': start,
  });
  const run = await runCheckIn(root, 'node --test');
  expect([run.exitCode, run.tests?.filter(({ endedEarly }) => endedEarly).map(({ name }) => name)]).toEqual([
    0,
    ['early.test.js'],
  ]);
});
