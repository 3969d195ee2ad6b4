// Maven's Surefire and Failsafe. They write reports unasked; Maven's output tells what else went wrong.
import path from 'node:path';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import { jvmTestsOf, readJvmReports, type Layout } from './jvm-reports.js';
import { unreadReport, type Invocation, type Runner } from './runner.js';

const LAYOUT: Layout = {
  tool: 'maven',
  reports: 'target/{surefire,failsafe}-reports/TEST-*.xml',
  parts: /^(.*)target\/(surefire|failsafe)-reports\/[^/]+$/,
};
const TAKES_VALUE =
  /^(-(D|P|T|f|s|gs|t|gt|l|b|pl|rf)|--(define|activate-profiles|threads|file|(global-)?(settings|toolchains)|log-file|builder|projects|resume-from|color))$/;
const STARTS_TESTS = /^\[INFO\] --- (maven-)?(surefire|failsafe)(-plugin)?:/;
const FAILED_GOAL =
  /^\[ERROR\] Failed to execute goal (?:[\w.-]+:([\w.-]+):\S+:([\w-]+) .*?)?on project ([^\s:]+): (.*)/;
/** From Surefire 3.5, tests that only throw give the second phrase alone. */
const TESTS_FAILED = /There (are|were) test failures|for the individual test results/;
const CRASH = /^\[ERROR\] .*(The forked VM terminated|There was a timeout|There was an error in the forked process)/;
const TIMESTAMP = /^\[?\d[\d:.,TZ -]{0,30}\]? (?=\[)/;
const MAX_LINES = 20;

const goalsOf = (args: string[]): string[] =>
  args.filter((arg, index) => !arg.startsWith('-') && !TAKES_VALUE.test(args[index - 1] ?? ''));

const ignoresFailures = ({ args }: Invocation): boolean =>
  args.some((arg) => /^-Dmaven\.test\.failure\.ignore(=true)?$/.test(arg));

/** A failing test ends the build, and with it later modules and later phases. With -q, Maven does not say which. */
function endsWithItsTests(treeFiles: string, { args, directory }: Invocation): boolean {
  const pom = readPlainFile(treeFiles, path.join(directory, 'pom.xml'));
  return (
    pom !== undefined &&
    !/<(module|subproject)>/.test(pom) &&
    pom.split('<goal>test</goal>').length <= 1 &&
    !args.some((arg) => /^(-f(?!ae$|f$|n$)|--file)/.test(arg)) &&
    /^(surefire:)?test$/.test(goalsOf(args).at(-1) ?? '')
  );
}

function skipsAfterFailure(treeFiles: string, { args, directory }: Invocation): boolean {
  return [...args, readPlainFile(treeFiles, path.join(directory, 'pom.xml'))].join().includes('skipAfterFailureCount');
}

/** Tests that crashed or were never compiled. Any other goal's failure is the build's own, and no test's. */
function testsWithoutReport(line: string, compileErrors: string[]): TestResult | undefined {
  const crash = CRASH.exec(line)?.[1];
  if (crash) return { id: 'maven: fork', name: 'The JVM that ran the tests', status: 'unfinished', message: crash };
  const [, plugin, goal = '', project, reason] = FAILED_GOAL.exec(line) ?? [];
  if (!/^(test-?)?compile$/i.test(goal)) return undefined;
  return {
    id: `maven: ${project} ${plugin}:${goal}`,
    name: `${project} (${goal})`,
    status: 'not_loaded',
    message: [reason, ...compileErrors].join('\n'),
  };
}

function isBuildFailure(line: string): boolean {
  const [, plugin = '', , , reason] = FAILED_GOAL.exec(line) ?? [];
  if (reason === undefined || TESTS_FAILED.test(reason)) return false;
  // Some versions give the reason on the following lines.
  return !/surefire|failsafe/.test(plugin) || reason.trim() !== '';
}

export const surefire: Runner = {
  name: 'Surefire',

  recognise(words) {
    const index = /^(ba)?sh$/.test(words[0] ?? '') ? 1 : 0;
    return /(^|[\\/])mvnw?(\.cmd)?$/.test(words[index] ?? '') ? index + 1 : undefined;
  },

  watch({ state, invocations }) {
    const since = Date.now();
    const { root } = state.commands;
    const failures = new Map<string, TestResult>();
    const compileErrors: string[] = [];
    const seen = { maven: invocations.length > 0, failingTests: false, skippedModule: false };
    const buildFailures: string[] = [];
    return {
      onLine(printed) {
        const line = printed.replace(TIMESTAMP, '');
        seen.maven ||= STARTS_TESTS.test(line) || FAILED_GOAL.test(line);
        seen.failingTests ||= line.startsWith('[ERROR] ') && TESTS_FAILED.test(line);
        seen.skippedModule ||= /^\[INFO\] .* SKIPPED$|<args> -rf :/.test(line);
        if (isBuildFailure(line) && buildFailures.length < MAX_LINES) buildFailures.push(line.replaceAll(root, '.'));
        if (/^\[ERROR\] \S+:\[\d+,\d+\] /.test(line) && compileErrors.length < MAX_LINES)
          compileErrors.push(line.replace('[ERROR] ', '').replace(`${root}/`, ''));
        const failure = failures.size < MAX_LINES && testsWithoutReport(line, compileErrors);
        if (failure) failures.set(failure.id, failure);
      },
      async report(result) {
        const { exitCode } = result;
        if (!seen.maven) return undefined;
        const { tests, unread } = await readJvmReports(state, LAYOUT, since);
        const hasFailed = tests.some(isFailure);
        const isIgnoring = invocations.some(ignoresFailures);
        // When the build passes, such lines come from a build that one of its tests ran.
        const others = exitCode !== 0 || isIgnoring ? [...failures.values()] : [];
        // Maven was told to exit with 0, so without this the check would pass.
        if (exitCode === 0 && isIgnoring && seen.failingTests && !hasFailed && others.length === 0)
          others.push({ id: 'maven: unnamed', name: 'Tests that no report names', status: 'unfinished' });
        // The reports and the exit code disagree, so something failed that they do not show.
        const isUnexplained = hasFailed ? isIgnoring || !seen.failingTests : seen.failingTests && !isIgnoring;
        const hasBuildFailed = exitCode !== 0 && (buildFailures.length > 0 || isUnexplained);
        if (tests.length === 0 && exitCode !== 0 && !others.some(({ status }) => status === 'not_loaded'))
          return unread ? unreadReport(unread, result) : { tests: [], stoppedEarly: hasBuildFailed };

        const ranAll =
          exitCode === 0 ||
          (invocations.length > 0 && invocations.every((one) => endsWithItsTests(state.treeFiles, one)));
        const skipsRest = invocations.some((one) => skipsAfterFailure(state.treeFiles, one));
        return {
          buildFailure: seen.skippedModule ? undefined : buildFailures.join('\n') || undefined,
          tests: [...tests, ...others],
          stoppedEarly: hasBuildFailed || others.length > 0 || (hasFailed && (!ranAll || skipsRest)),
          note: unread,
        };
      },
    };
  },

  focus({ args }, { tests }) {
    const places = jvmTestsOf(tests, LAYOUT);
    const isSelection = (arg: string): boolean => /^(-D|--define=)?(it\.)?test=/.test(arg);
    if (!places || args.some((arg) => /^(it\.)?test=/.test(arg))) return undefined;
    const classes = (task: string): string =>
      [...new Set(places.filter((place) => place.task === task).map(({ topClass }) => topClass))]
        // Older versions leave out nested classes unless they are named.
        .flatMap((name) => (tests.some(({ id }) => id.includes(`${name}$`)) ? [name, `${name}$*`] : name))
        .join(',') || 'NoSuchTest';
    return [
      ...args.filter((arg) => !isSelection(arg)),
      `-Dtest=${classes('surefire')}`,
      `-Dit.test=${classes('failsafe')}`,
      // Most modules have none of them. The property's name depends on the plugin and its version.
      ...['surefire', 'failsafe', 'it'].map((prefix) => `-D${prefix}.failIfNoSpecifiedTests=false`),
      '-DfailIfNoTests=false',
    ];
  },

  // --fail-at-end would still skip the modules that depend on the failing one. The failures are still reported by name.
  keepGoing(invocation) {
    const { args } = invocation;
    if (ignoresFailures(invocation) || goalsOf(args).some((goal) => /deploy|release/.test(goal))) return undefined;
    return [...args.filter((arg) => !/^-D\S*skipAfterFailureCount/.test(arg)), '-Dmaven.test.failure.ignore=true'];
  },
};
