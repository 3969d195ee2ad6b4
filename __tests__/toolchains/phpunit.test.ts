import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const php = (name: string, body: string): string =>
  `<?php namespace Shop;\nclass ${name} extends \\PHPUnit\\Framework\\TestCase {\n${body}\n}\n`;
const settings = (more = ''): string =>
  `<phpunit><testsuites><testsuite name="all"><directory>tests</directory></testsuite></testsuites>${more}</phpunit>`;
const FILES = {
  'composer.json': JSON.stringify({ scripts: { test: 'phpunit' } }),
  'phpunit.xml': settings(),
  'tests/CartTest.php': php(
    'CartTest',
    `function testThrows() { throw new \\Exception('empty'); }
    function testLazy() { new Gone(); }
    function testLater() { $this->markTestSkipped('later'); }
    /** @dataProvider sizes */
    function testSize($size) { $this->assertSame(1, $size); }
    static function sizes() { return ['one' => [1], 'two' => [2]]; }`,
  ),
  'tests/DbTest.php': php(
    'DbTest',
    "function setUp(): void { throw new \\Exception('down'); }\nfunction testReads() {}",
  ),
  'tests/TillTest.php': php('TillTest', 'function testOpens() { $this->assertTrue(true); }\nfunction testNothing() {}'),
};

describeWith([program('phpunit'), program('composer')], 'PHPUnit', () => {
  test('names every kind of outcome through Composer too, and runs one class', async () => {
    const root = folder(FILES);
    const whole = await runCheckIn(root, 'phpunit');
    expect(statusesOf(whole)).toMatchObject({
      'CartTest::testThrows': 'failed',
      'CartTest::testLazy': 'not_loaded',
      'CartTest::testLater': 'skipped',
      'CartTest::testSize with data set "one"': 'passed',
      'CartTest::testSize with data set "two"': 'failed',
      'DbTest::testReads': 'unfinished',
      'TillTest::testOpens': 'passed',
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.[0]).toMatchObject({ file: 'tests/CartTest.php', message: expect.stringContaining('empty') });
    expect((await runCheckIn(root, 'composer --no-interaction test')).tests).toEqual(whole.tests);

    // A test without assertions is risky, and no failure.
    const focused = await runFocusedIn(root, whole, ['tests/TillTest.php']);
    expect([focused.exitCode, focused.tests?.length, focused.counts?.failed]).toEqual([0, 2, 0]);
  });

  test("keeps the project's own report, and goes on past --stop-on-error", async () => {
    const root = folder({ ...FILES, 'phpunit.xml': settings('<logging><junit outputFile="own.xml"/></logging>') });
    const run = await runCheckIn(root, 'phpunit --stop-on-error');
    expect([run.stoppedEarly, statusesOf(run)]).toEqual([true, { 'CartTest::testThrows': 'failed' }]);
    expect(fs.readFileSync(path.join(root, 'own.xml'), 'utf8')).toContain('testThrows');
    expect(keepGoingCommands(run.command, { root, directory: '' })).toEqual(['phpunit']);
  });

  test.each(['<?php class BadTest {', '<?php class BadTest extends Gone {}'])('%s is a problem', async (source) => {
    const run = await runCheckIn(folder({ ...FILES, 'tests/BadTest.php': source }), 'phpunit');
    expect([run.problem, run.tests]).toEqual(['not_loaded', undefined]);
  });
});
