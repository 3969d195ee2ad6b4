import path from 'node:path';
import { expect, jest, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { projectFolder } from '../support/project-folder.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { CACHE, TOOLCHAINS } from '../support/steps.js';

jest.setTimeout(900_000);

const gradle = program('gradle');
const options = { env: { ...TOOLCHAINS, GRADLE_USER_HOME: path.join(CACHE, 'gradle') }, timeoutMs: 280_000 };
const BUILD = `plugins { id 'java' }
repositories { mavenCentral() }
dependencies { testImplementation 'junit:junit:4.13.2' }
`;
const java = (name: string, body: string): string =>
  `package shop;\nimport org.junit.*;\npublic class ${name} {\n${body}\n}\n`;
const CART = 'a/src/test/java/shop/CartTest.java';
const TILL = 'b/src/test/java/shop/TillTest.java';

describeWith([gradle, program('javac')], 'Gradle', () => {
  test('goes on past a failing project, focuses on a class, and reads no report of an earlier run', async () => {
    const root = projectFolder({
      'settings.gradle': "include 'a', 'b'\n",
      'gradle.properties': 'org.gradle.jvmargs=-XX:TieredStopAtLevel=1\n',
      'a/build.gradle': BUILD,
      'b/build.gradle': BUILD,
      [CART]: java(
        'CartTest',
        '@Test public void wrong() { Assert.fail("no"); }\n@Test @Ignore public void later() {}',
      ),
      'a/src/test/java/shop/SlowTest.java': java(
        'SlowTest',
        '@Test(timeout = 50) public void waits() throws Exception { Thread.sleep(60000); }',
      ),
      [TILL]: java('TillTest', '@Test public void opens() {}'),
    });
    const cart = { 'CartTest.wrong': 'failed', 'CartTest.later': 'skipped' };

    const [command = ''] = keepGoingCommands(`${gradle.path} test`, { root, directory: '' }) ?? [];
    const whole = await runCheckIn(root, command, options);
    expect(whole.output).toContain('There were failing tests');
    expect(statusesOf(whole)).toEqual({ ...cart, 'SlowTest.waits': 'failed', 'TillTest.opens': 'passed' });
    expect(whole.stoppedEarly).toBeUndefined();

    const focused = await runFocusedIn(root, whole, [CART], options);
    expect(statusesOf(focused)).toEqual(cart);
    expect(whole.tests).toEqual(expect.arrayContaining(focused.tests ?? []));

    projectFolder({ [CART]: java('CartTest', 'Gone gone;') }, root);
    const broken = await runCheckIn(root, command, options);
    expect(broken.output).toContain(':b:test UP-TO-DATE');
    expect(statusesOf(broken)).toEqual({ 'Task :a:compileTestJava': 'not_loaded' });
  });
});
