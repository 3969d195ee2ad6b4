import { expect, test } from '@jest/globals';
import { focusedCommand } from '../../../src/verify/run/check-commands.js';
import { projectFolder } from '../../support/project-folder.js';
import { runCheckIn, statusesOf } from '../../support/run-check.js';

const GRADLE = 'gradle: . › test › a.T$In › t';

test.each([
  ['./gradlew check --tests Old -x lint', [GRADLE], './gradlew -x lint --continue :test --tests a.T'],
  ['sh gradlew test', ['gradle: libs/x › test › a.T › t'], 'sh gradlew --continue -p libs/x test --tests a.T'],
  ['gradle test', [GRADLE, 'gradle: b › test › a.T › t'], undefined],
  ['gradle seedDatabase test', [GRADLE], undefined],
  ['gradle test', [GRADLE, 'gradle: :compileJava'], undefined],
  ['mvn test', [GRADLE], undefined],
  ['ctest -R old -L quick', ['ctest: one'], "ctest -L quick -R '^one$'"],
  ['ctest --rerun-failed', ['ctest: one'], undefined],
])('%s, focused on %j, is %s', (check, ids, expected) => {
  const tests = ids.map((id) => ({ id, name: id.replace('ctest: ', ''), status: 'failed' as const }));

  expect(focusedCommand(check, { root: projectFolder({}), directory: '' }, { tests })).toBe(expected);
});

const FAILED_GOAL = '[ERROR] Failed to execute goal org.apache.maven.plugins:maven';
const TESTS_FAILED = `${FAILED_GOAL}-surefire-plugin:3.2.5:test (default-test) on project shop: There are test failures.`;

test.each([
  [TESTS_FAILED, undefined],
  [`12:00:01.123 ${TESTS_FAILED}`, undefined],
  [`${FAILED_GOAL}-pmd-plugin:3.21.0:check (default) on project shop: 1 violation`, true],
  ['Killed', true],
])('a failing test does not hide what else ended Maven: %s', async (line, stoppedEarly) => {
  const root = projectFolder({
    'pom.xml': '<project/>',
    report: '<testsuite><testcase classname="T" name="old"><failure/></testcase></testsuite>',
    mvnw: `sleep 0.05
      for folder in target/surefire-reports target/it/fixture/target/surefire-reports; do
        mkdir -p $folder && cp report $folder/TEST-T.xml
      done
      echo '${line}'; exit 1`,
  });

  const run = await runCheckIn(root, 'sh mvnw test');

  expect(statusesOf(run)).toEqual({ 'T.old': 'failed' });
  expect(run.stoppedEarly).toBe(stoppedEarly);
});

const failedTask = (task: string, reason: string): string => `Execution failed for task ':${task}'.\n> ${reason}\n`;
const FAILING_TESTS = failedTask('test', 'There were failing tests.');
const STYLE = failedTask('checkstyleMain', 'Checkstyle rule violations were found.');

test.each([
  ['<failure/>', FAILING_TESTS, 'failed', undefined],
  ['<failure/>', FAILING_TESTS + STYLE, 'failed', true],
  ['<failure/>', 'Gradle build daemon disappeared unexpectedly', 'failed', true],
  ['', STYLE, 'passed', undefined],
])("a Gradle task's own failure is no test, and hides behind none: %j, %j", async (outcome, log, status, stopped) => {
  const root = projectFolder({
    log,
    report: `<testsuite><testcase classname="T" name="old">${outcome}</testcase></testsuite>`,
    gradlew:
      'sleep 0.05; mkdir -p build/test-results/test; cp report build/test-results/test/TEST-T.xml; cat log; exit 1',
  });

  const run = await runCheckIn(root, 'sh gradlew check --continue');

  expect([run.exitCode, statusesOf(run), run.stoppedEarly]).toEqual([1, { 'T.old': status }, stopped]);
});

test.each(['mvnw', 'gradlew'])("%s that passes is not blamed for a later runner's failure", async (wrapper) => {
  const root = projectFolder({
    [wrapper]: '',
    'a.test.js': "require('node:test')('old', () => { throw new Error(); });",
  });

  const run = await runCheckIn(root, `sh ${wrapper} compile && node --test`);

  expect([statusesOf(run), run.stoppedEarly]).toEqual([{ old: 'failed' }, undefined]);
});
