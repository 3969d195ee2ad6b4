import { expect, jest, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { projectFolder } from '../support/project-folder.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { CACHE, TOOLCHAINS } from '../support/steps.js';

jest.setTimeout(600_000);

const options = { env: { ...TOOLCHAINS, MAVEN_OPTS: '-XX:TieredStopAtLevel=1' }, timeoutMs: 280_000 };
const MVN = `mvn -B -Dmaven.repo.local=${CACHE}/maven`;
const plugin = (name: string, version: string, more = ''): string =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version>${more}</plugin>`;
const pom = (name: string, more = '', plugins = ''): string => `<project><modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>${name}</artifactId><version>1</version>${more}
  <properties><maven.compiler.release>11</maven.compiler.release><argLine>-XX:TieredStopAtLevel=1</argLine></properties>
  <dependencies><dependency>
    <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version>
  </dependency></dependencies>
  <build><plugins>
    ${plugin('resources', '3.3.1')}${plugin('compiler', '3.13.0')}${plugin('surefire', '3.5.3')}${plugins}
  </plugins></build></project>`;
const java = (name: string, body: string): string => `package shop;
  import org.junit.jupiter.api.*;
  import org.junit.jupiter.params.ParameterizedTest;
  import org.junit.jupiter.params.provider.ValueSource;
  class ${name} {
    ${body}
  }`;
const CART = 'src/test/java/shop/CartTest.java';

describeWith([program('mvn'), program('javac')], 'Surefire', () => {
  test('names every kind of outcome, focuses on a class, and ignores old reports after a compile error', async () => {
    const root = projectFolder({
      'pom.xml': pom('shop'),
      [CART]: java(
        'CartTest',
        `@Test void wrong() { Assertions.assertEquals(3, 2); }
        @Test void throwing() { throw new IllegalStateException("empty"); }
        @Test @Disabled void later() {}
        @ParameterizedTest @ValueSource(ints = {1, 2}) void sizes(int size) { Assertions.assertEquals(1, size); }
        @Nested class Empty { @Test void free() {} }`,
      ),
      'src/test/java/shop/OddTest.java': java(
        'OddTest',
        `static int tries;
        @Test void flaky() { Assertions.assertTrue(tries++ > 0); }
        @Test void missing() throws Exception { Class.forName("shop.Gone"); }
        @Test @Timeout(value = 50, unit = java.util.concurrent.TimeUnit.MILLISECONDS)
        void slow() throws Exception { Thread.sleep(60000); }`,
      ),
      'src/test/java/shop/HookTest.java': java(
        'HookTest',
        '@BeforeEach void open() { Assertions.fail("closed"); }\n@Test void reads() {}',
      ),
    });
    const cart = {
      'CartTest.wrong': 'failed',
      'CartTest.throwing': 'failed',
      'CartTest.later': 'skipped',
      'CartTest.sizes(int)[1]': 'passed',
      'CartTest.sizes(int)[2]': 'failed',
      'CartTest$Empty.free': 'passed',
    };

    const whole = await runCheckIn(root, `${MVN} -q test -Dsurefire.rerunFailingTestsCount=1`, {
      ...options,
      testReports: ['**/TEST-*.xml'],
    });
    expect(statusesOf(whole)).toEqual({
      ...cart,
      'OddTest.flaky': 'passed',
      'OddTest.missing': 'not_loaded',
      'OddTest.slow': 'failed',
      'HookTest.reads': 'unfinished',
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.find(({ name }) => name === 'CartTest.wrong')).toMatchObject({
      file: CART,
      message: 'org.opentest4j.AssertionFailedError: expected: <3> but was: <2>',
    });

    const focused = await runFocusedIn(root, whole, [CART], options);
    expect(statusesOf(focused)).toEqual(cart);
    expect(whole.tests).toEqual(expect.arrayContaining(focused.tests ?? []));

    projectFolder({ [CART]: java('CartTest', 'Gone gone;') }, root);
    const broken = await runCheckIn(root, whole.command, options);
    expect(statusesOf(broken)).toEqual({ 'shop (testCompile)': 'not_loaded' });
    expect(broken.tests?.[0]?.message).toContain(`${CART}:[6,5] cannot find symbol`);
  });

  test('goes on past a failing module to Failsafe, and to a JVM that crashes', async () => {
    const goals = '<goals><goal>integration-test</goal><goal>verify</goal></goals>';
    const failsafe = plugin('failsafe', '3.5.3', `<executions><execution>${goals}</execution></executions>`);
    const root = projectFolder({
      'pom.xml': pom('all', '<packaging>pom</packaging><modules><module>a</module><module>b</module></modules>'),
      'a/pom.xml': pom('a', '', failsafe),
      [`a/${CART}`]: java('CartTest', '@Test void old() { throw new Error(); }'),
      'a/src/test/java/shop/CartIT.java': java('CartIT', '@Test void pays() {}'),
      'b/pom.xml': pom('b'),
      'b/src/test/java/shop/ExitTest.java': java('ExitTest', '@Test void exits() { System.exit(0); }'),
    });

    const stopped = await runCheckIn(root, `${MVN} verify`, options);
    expect(stopped).toMatchObject({ stoppedEarly: true, tests: [{ file: `a/${CART}`, status: 'failed' }] });

    const [command = ''] = keepGoingCommands(stopped.command, { root, directory: '' }) ?? [];
    expect(statusesOf(await runCheckIn(root, command, options))).toMatchObject({
      'CartTest.old': 'failed',
      'CartIT.pays': 'passed',
      'The JVM that ran the tests': 'unfinished',
    });

    const focused = await runFocusedIn(root, stopped, [`a/${CART}`], options);
    expect(focused.tests).toEqual(stopped.tests);
  });
});
