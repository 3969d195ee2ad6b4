// PHPUnit's own JUnit report, asked for from inside its process: Composer starts PHP by a path that no shim can take.
import fs from 'node:fs';
import path from 'node:path';
import type { CleanState } from '../../workspace/clean-state.js';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import hook from './injected/phpunit.php';
import { junitMessage, junitStatus, type JunitCase } from './junit-xml.js';
import { unreadReport, type Runner } from './runner.js';
import { fromRoot, INSIDE_A_TEST } from './shim.js';
import { findFiles, readJunitFiles } from './written-reports.js';

const PREFIX = 'phpunit::';
const MAX_PATTERN = 10_000;
/** Up to version 9 these are reported as errors, though the run passes. */
const RISKY = /^\s*PHPUnit\\Framework\\(Risky|Output|Unintentionally|MissingCovers|CoveredCode|InvalidCovers)\w*/;
const NOT_LOADED = /^Error: ((Class|Interface|Trait) \S+ not found|Failed opening required)|^ParseError: /m;

/** The report's stack has only lines, so the source has to tell whose the outermost one is. */
function isInHook({ detail }: JunitCase, { commands, treeFiles }: CleanState): boolean {
  const [, absolute = '', line] = /^(\/.+\.php):(\d+)$/.exec(detail.trim().split('\n').at(-1) ?? '') ?? [];
  const file = line && fromRoot(commands.root, absolute);
  const above = (file && readPlainFile(treeFiles, file)?.split('\n', Number(line)).join('\n')) || '';
  return /^(setUp|tearDown)/.test([...above.matchAll(/\bfunction\s+(\w+)/g)].at(-1)?.[1] ?? '');
}

function outcomeOf(test: JunitCase, state: CleanState): TestResult['status'] {
  if (test.outcome === 'passed') return 'passed';
  if (test.outcome === 'skipped' || RISKY.test(test.detail)) return 'skipped';
  if (NOT_LOADED.test(test.detail)) return 'not_loaded';
  // As on the JVM, `error` is an exception in the test.
  return isInHook(test, state) ? 'unfinished' : junitStatus(test, 'jvm');
}

function resultOf(test: JunitCase, state: CleanState): TestResult {
  const { root } = state.commands;
  const className = test.className.replaceAll('.', '\\');
  const status = outcomeOf(test, state);
  return {
    id: `${PREFIX}${className}::${test.name}`,
    name: `${className.split('\\').at(-1)}::${test.name}`,
    file: test.file && fromRoot(root, test.file),
    status,
    message: status === 'skipped' ? undefined : junitMessage(test)?.replaceAll(`${root}/`, ''),
  };
}

export const phpunit: Runner = {
  name: 'PHPUnit',

  recognise(words) {
    const index = /^php[\d.]*$/.test(path.posix.basename(words[0] ?? '')) ? 1 : 0;
    return /(^|\/)phpunit(\.phar)?$/.test(words[index] ?? '') ? index + 1 : undefined;
  },

  watch({ state, env }) {
    const { outside, inside } = state.scratch;
    const script = path.join(inside, 'phpunit/hook.php');
    const folder = path.join(outside, 'phpunit');
    fs.mkdirSync(folder);
    // Commands may run as another user.
    fs.chmodSync(folder, 0o777);
    fs.writeFileSync(path.join(folder, 'inside-a-test'), INSIDE_A_TEST.join(' '));
    fs.writeFileSync(path.join(folder, 'hook.php'), hook);
    fs.writeFileSync(path.join(folder, 'hook.ini'), `auto_prepend_file='${script}'\n`);
    return {
      // An empty entry stands for PHP's own folder of settings.
      env: { PHP_INI_SCAN_DIR: [env.PHP_INI_SCAN_DIR ?? '', path.dirname(script)].join(path.delimiter) },
      async report(result) {
        const { cases, unread } = await readJunitFiles(outside, findFiles(outside, ['phpunit/*.xml']));
        if (unread) return unreadReport(unread, result);
        const tests = cases.map((test) => resultOf(test, state));
        const mayStop = cases.some(({ report }) => report.endsWith('.stops.xml'));
        return { tests, stoppedEarly: mayStop && tests.some(isFailure) };
      },
    };
  },

  // By class, since a test may depend on another of its class, and older versions take only one file.
  focus({ args }, { tests }) {
    const classes = new Set(tests.flatMap(({ id }) => (id.startsWith(PREFIX) ? (id.split('::')[1] ?? '') : [])));
    const pattern = `/^(?:${[...classes].join('|').replaceAll('\\', '\\\\')})::/`;
    if (classes.size === 0 || ![...classes].every((name) => /^[\w\\]+$/.test(name))) return undefined;
    if (pattern.length > MAX_PATTERN || args.some((arg) => /^--filter(=|$)/.test(arg))) return undefined;
    return ['--filter', pattern, ...args];
  },

  keepGoing: ({ args }) => args.filter((arg) => !arg.startsWith('--stop-on-')),
};
