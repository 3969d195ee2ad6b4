import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program, TOOLS } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const MIXED = `test('good', () => {}); test('bad', () => expect(1).toBe(2));`;
const config = (test: object) => ({
  'vitest.config.mjs': `export default ${JSON.stringify({ test: { globals: true, ...test } })}`,
});
const node = program('node', [path.join(TOOLS, 'node24/bin')]);

for (const name of ['vitest2', 'vitest3', 'vitest']) {
  const vitest = program('vitest', [path.join(TOOLS, name, 'bin')]);
  const env = { PATH: [path.dirname(vitest.path), path.dirname(node.path), process.env.PATH].join(':') };

  describeWith([vitest, node], name, () => {
    test('tells a failure from a test that did not load or finish, and keeps the reporters of the project', async () => {
      const root = folder({
        ...config({ reporters: ['junit'], outputFile: 'own.xml' }),
        'a.test.js': `
          describe('sum', () => { ${MIXED} test.todo('later'); });
          describe('db', () => { beforeEach(() => { throw new Error('down'); }); test('reads', () => {}); });
          describe('net', () => { beforeAll(() => { throw new Error('down'); }); test('sends', () => {}); });
          test('slow', () => new Promise(() => {}), 5);
          test('lazy', () => import('./missing' + '.js'));`,
        'b.test.js': `import './missing.js';`,
        'c.test.js': `test('leaks', async () => { Promise.reject(new Error('late')); await new Promise((r) => setTimeout(r, 20)); });`,
      });
      const whole = await runCheckIn(root, 'vitest run', { env });
      expect(statusesOf(whole)).toEqual({
        'sum > good': 'passed',
        'sum > bad': 'failed',
        'sum > later': 'skipped',
        'db > reads': 'unfinished',
        net: 'unfinished',
        'net > sends': 'skipped',
        slow: 'failed',
        lazy: 'not_loaded',
        'b.test.js': 'not_loaded',
        leaks: 'passed',
        'unhandled error': 'unfinished',
      });
      expect(whole.stoppedEarly).toBeUndefined();
      expect(fs.readFileSync(path.join(root, 'own.xml'), 'utf8')).toContain('<testcase');

      const focused = await runFocusedIn(root, whole, ['b.test.js'], { env });
      expect(focused.tests).toEqual(whole.tests?.filter(({ file }) => file === 'b.test.js'));
    });

    test('names type tests, and runs one file of them', async () => {
      const types = (body: string): string =>
        `declare function test(name: string, body: () => void): void;\n${body}\nexport {};`;
      const root = folder({
        ...config({}),
        'tsconfig.json': JSON.stringify({
          compilerOptions: { noEmit: true, types: [], lib: ['es5'], skipLibCheck: true },
        }),
        'a.test-d.ts': types(`test('good', () => {});\ntest('bad', () => { const size: number = 'big'; });`),
        'b.test-d.ts': types(`test('other', () => {});`),
        'c.test-d.ts': types(`import { gone } from './b.test-d';\ntest('lacks an import', () => gone);`),
      });
      const options = { env: { PATH: `${env.PATH}:${path.resolve('node_modules/.bin')}` } };
      const whole = await runCheckIn(root, 'vitest run --typecheck.only --typecheck', options);
      expect(statusesOf(whole)).toMatchObject({
        good: 'passed',
        bad: 'failed',
        other: 'passed',
        'c.test-d.ts': 'not_loaded',
      });
      expect(whole.stoppedEarly).toBeUndefined();
      expect(statusesOf(await runFocusedIn(root, whole, ['b.test-d.ts'], options))).toMatchObject({ other: 'passed' });
    });

    test('goes on past a bail', async () => {
      const root = folder({ ...config({ bail: 1 }), 'a.test.js': `${MIXED} test('last', () => {});` });
      expect(await runCheckIn(root, 'vitest', { env })).toMatchObject({ stoppedEarly: true });
      const [command = ''] = keepGoingCommands('vitest', { root, directory: '' }) ?? [];
      const run = await runCheckIn(root, command, { env });
      expect([run.stoppedEarly, run.counts?.passed]).toEqual([undefined, 2]);
    });
  });
}

const [bun, vitest3] = [program('bun'), program('vitest', [path.join(TOOLS, 'vitest3/bin')])];

describeWith([bun, vitest3], 'Vitest under Bun', () => {
  test('names its tests too', async () => {
    const root = folder({ ...config({}), 'package.json': '{"scripts":{"test":"vitest run"}}', 'a.test.js': MIXED });
    const env = { PATH: [path.dirname(vitest3.path), path.dirname(bun.path), process.env.PATH].join(':') };

    expect(statusesOf(await runCheckIn(root, 'bun --bun run test', { env }))).toEqual({
      good: 'passed',
      bad: 'failed',
    });
  });
});
