// Gradle writes a report for each test task that runs. An up-to-date task writes none, and so names no tests.
import path from 'node:path';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import { jvmTestsOf, readJvmReports, type Layout } from './jvm-reports.js';
import type { Invocation, Runner } from './runner.js';

const LAYOUT: Layout = {
  tool: 'gradle',
  reports: 'build/test-results/*/TEST-*.xml',
  parts: /^(.*)build\/test-results\/([^/]+)\/[^/]+$/,
};
const TAKES_VALUE =
  /^(-[xpPDIgbc]|--(tests|exclude-task|project-dir|init-script|gradle-user-home|console|warning-mode|max-workers|include-build))$/;
const FAILED_TASK = /^Execution failed for task '([^']+)'/;
const FAILING_TESTS = /^> (There were failing tests|Test failed\.)/;
const MAX_LINES = 20;

const tasksOf = (args: string[]): string[] =>
  args.filter((arg, index) => !arg.startsWith('-') && !TAKES_VALUE.test(args[index - 1] ?? ''));

/** Whether a failing test task can have kept other tests from running. */
function stopsAtFailure(treeFiles: string, { args, directory }: Invocation): boolean {
  const script = (name: string): string =>
    ['gradle', 'gradle.kts']
      .map((ending) => readPlainFile(treeFiles, path.join(directory, `${name}.${ending}`)))
      .join('');
  if (args.includes('--fail-fast') || /\bfailFast\b(?!\s*=\s*false)/.test(script('build'))) return true;
  if (args.includes('--continue')) return false;
  const isOneProject = script('build') !== '' && !/\binclude/.test(script('settings'));
  return !isOneProject || args.some((arg) => /^(-p|--project-dir)/.test(arg)) || tasksOf(args).at(-1) !== 'test';
}

export const gradle: Runner = {
  name: 'Gradle',

  recognise(words) {
    const index = /^(ba)?sh$/.test(words[0] ?? '') ? 1 : 0;
    return /(^|[\\/])gradlew?(\.bat)?$/.test(words[index] ?? '') ? index + 1 : undefined;
  },

  watch({ state, invocations, env }) {
    const since = Date.now();
    const { root } = state.commands;
    const notCompiled: TestResult[] = [];
    const compileErrors: string[] = [];
    let isGradle = invocations.length > 0;
    let hasBuildFailed = false;
    let hasFailingTests = false;
    let failedTask: string | undefined;
    return {
      // A daemon would outlive the check, and carry what it knows of one tree's files over to the next.
      env: isGradle ? { GRADLE_OPTS: `${env.GRADLE_OPTS ?? ''} -Dorg.gradle.daemon=false`.trim() } : undefined,
      onLine(line) {
        isGradle ||= /^(> Task :|BUILD (SUCCESSFUL|FAILED) in )/.test(line);
        if (/^(\S+\.java:\d+: error: |e: )/.test(line) && compileErrors.length < MAX_LINES)
          compileErrors.push(line.replace(`${root}/`, ''));
        // The line after a failed task's name gives the reason.
        if (failedTask && FAILING_TESTS.test(line)) hasFailingTests = true;
        else if (failedTask) {
          hasBuildFailed = true;
          const message = [line.replace(/^> /, ''), ...compileErrors].join('\n');
          // Any other task's failure is the build's own, and no test's.
          if (/:compile\w*$/.test(failedTask) && notCompiled.length < MAX_LINES)
            notCompiled.push({
              id: `gradle: ${failedTask}`,
              name: `Task ${failedTask}`,
              status: 'not_loaded',
              message,
            });
        }
        failedTask = FAILED_TASK.exec(line)?.[1];
      },
      async report({ exitCode }) {
        if (!isGradle) return undefined;
        const { tests, unread: note } = await readJvmReports(state, LAYOUT, since);
        if (exitCode === 0) return { tests, note };
        const stops = invocations.length === 0 || invocations.some((one) => stopsAtFailure(state.treeFiles, one));
        const hasFailed = tests.some(isFailure);
        // Where the reports and the output disagree, something failed that the reports do not show.
        const stoppedEarly = hasBuildFailed || hasFailed !== hasFailingTests || (hasFailed && stops);
        return { tests: [...tests, ...notCompiled], stoppedEarly, note };
      },
    };
  },

  // --tests fails in a project that has none of them. Only the project's folder is known, and -p takes just one.
  focus({ program, args, directory }, { tests }) {
    const places = jvmTestsOf(tests, LAYOUT) ?? [];
    const [module, ...otherModules] = new Set(places.map((place) => place.module));
    const tasks = tasksOf(args);
    if (module === undefined || otherModules.length > 0) return undefined;
    if (args.some((arg) => /^(-[pbc]|--project-dir|--include-build)/.test(arg))) return undefined;
    // Any other task may prepare something that the tests need.
    if (!tasks.every((task) => /(^|:)(clean|check|build|test\w*|\w+Test)$/.test(task))) return undefined;

    const folder = path.posix.relative(path.posix.join('/', directory), path.posix.join('/', module));
    // Without the colon, the task would run in every subproject too.
    const isRoot = !folder && (module === '.' || /^(\.\/)?gradlew/.test(program.at(-1) ?? ''));
    const selection = [...new Set(places.map(({ task }) => task))].flatMap((task) => {
      const classes = new Set(places.filter((place) => place.task === task).map(({ topClass }) => topClass));
      return [isRoot ? `:${task}` : task, ...[...classes].flatMap((name) => ['--tests', name])];
    });
    const options = args.filter(
      (arg, index) =>
        !/^--(tests(=|$)|fail-fast$|rerun$|continue$)/.test(arg) &&
        args[index - 1] !== '--tests' &&
        (arg.startsWith('-') || TAKES_VALUE.test(args[index - 1] ?? '')),
    );
    return [...options, '--continue', ...(folder ? ['-p', folder] : []), ...selection];
  },

  keepGoing({ args }) {
    if (args.includes('--continue') && !args.includes('--fail-fast')) return undefined;
    return [...args.filter((arg) => arg !== '--fail-fast' && arg !== '--continue'), '--continue'];
  },
};
