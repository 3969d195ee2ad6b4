// CTest prints a line for each test however it is started, and keeps each test's command and output in a log.
import path from 'node:path';
import type { CleanState } from '../../workspace/clean-state.js';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import type { Runner } from './runner.js';
import { filesWrittenSince, findFiles } from './written-reports.js';

const RESULT = /^(?: *\d+\/(\d+))? +Test +#(\d+): (.+?) \.+ *(?:\*\*\*)?([A-Z].*?) +[\d.]+ sec$/;
const SUMMARY = /^\d+% tests passed|^No tests were found/;
const PREFIX = 'ctest: ';
const MAX_TESTS = 200_000;
const MAX_MESSAGE = 2_000;
/** Most C tests fail by assert(), which CTest cannot tell from a crash. */
const ASSERTION = /Assertion .*failed/i;
const NOT_LOADED = /error while loading shared libraries|symbol lookup error|\b(ModuleNotFound|Import)Error\b/;
/** How the discovery scripts of GoogleTest and doctest make a program run one case. */
const ONE_CASE = /^--(gtest_filter|test-case)=[^*:]+$/;
const GOOGLE_TEST = /^[ \t]*(?:TYPED_)?TEST(?:_[FP])?\(\s*(\w+)\s*,\s*(\w+)/gm;
/** A case with parameters or types has a prefix, or a number after its suite or its name. */
const GOOGLE_FILTER = /^--gtest_filter=(?:\w+\/(?=[A-Za-z_]))?(\w+)(?:\/\w+)?\.(\w+)(?:\/\w+)?$/;
/** Scripts, dashboards and selections by number or by history do not combine with -R. */
const OTHER_SELECTION =
  /^(-[SDMTIU]|--(build-and-test|script|dashboard|test-(action|model)|union|rerun-failed|tests-(information|from-file)))/;

interface Logged {
  command: string[];
  output: string;
}

function statusOf(outcome: string, output: string): TestResult['status'] {
  if (outcome === 'Passed') return 'passed';
  if (/^Skipped|\(Disabled\)/.test(outcome)) return 'skipped';
  if (outcome.startsWith('Not Run') || NOT_LOADED.test(output)) return 'not_loaded';
  return /^(Failed|Timeout)/.test(outcome) || (/aborted/i.test(outcome) && ASSERTION.test(output))
    ? 'failed'
    : 'unfinished';
}

function readLogs({ writtenFiles }: CleanState, since: number): Map<string, Logged> {
  const logged = new Map<string, Logged>();
  for (const file of filesWrittenSince(writtenFiles, ['**/Testing/Temporary/LastTest*.log'], since)) {
    const log = readPlainFile(writtenFiles, file)?.replaceAll('\r\n', '\n') ?? '';
    for (const entry of log.split(/^\d+\/\d+ Test: /m).slice(1)) {
      const [name = '', command = ''] = entry.split('\n', 2);
      const [, rest = ''] = entry.split(/^Output:\n-+\n/m, 2);
      const output = rest.split('<end of output>', 1)[0] ?? '';
      logged.set(name, { command: [...command.matchAll(/"([^"]*)"/g)].map(([, word = '']) => word), output });
    }
  }
  return logged;
}

/** The only file that declares each of GoogleTest's cases, by `Suite.Name`. */
function googleTestFiles(root: string, sources: readonly string[]): Map<string, string | undefined> {
  const files = new Map<string, string | undefined>();
  for (const file of sources)
    for (const [, suite, name] of readPlainFile(root, file)?.matchAll(GOOGLE_TEST) ?? [])
      files.set(`${suite}.${name}`, files.has(`${suite}.${name}`) ? undefined : file);
  return files;
}

/** The file that declares a case, the script that a test runs, or the only source file that is named like its program. */
function sourceFinder({ treeFiles, commands }: CleanState): (command: string[]) => string | undefined {
  const sources = findFiles(treeFiles, ['**/*.{c,cc,cpp,cxx,sh,py}']).filter((file) => !file.includes('CMakeFiles/'));
  const byPath = new Map(sources.map((file) => [path.join(commands.root, file), file]));
  const byName = new Map<string, string | undefined>();
  for (const file of sources.filter((source) => /\.c\w*$/.test(source))) {
    const { name } = path.parse(file);
    byName.set(name, byName.has(name) ? undefined : file);
  }
  let byCase: Map<string, string | undefined> | undefined;
  return ([program = '', ...args]) => {
    const [, suite, name] = args.map((arg) => GOOGLE_FILTER.exec(arg)).find(Boolean) ?? [];
    if (suite) return (byCase ??= googleTestFiles(treeFiles, sources)).get(`${suite}.${name}`);
    return byPath.get(program) ?? byName.get(path.parse(program).name) ?? byPath.get(args[0] ?? '');
  };
}

export const ctest: Runner = {
  name: 'CTest',

  recognise: ([program = '']) => (/(^|[\\/])ctest(\.exe)?$/.test(program) ? 1 : undefined),

  watch({ state }) {
    const since = Date.now();
    const runs: { total: number; hasEnded: boolean; tests: Map<string, { name: string; outcome: string }> }[] = [];
    // The output of a test that runs CTest itself is printed within the outer run.
    let depth = 0;
    return {
      onLine(line) {
        if (line.startsWith('Test project ') && depth++ === 0)
          runs.push({ total: 0, hasEnded: false, tests: new Map() });
        const run = runs.at(-1);
        if (!run || depth === 0) return;
        if (SUMMARY.test(line)) run.hasEnded = --depth === 0;
        const [, total, number, name = '', outcome = ''] =
          (depth === 1 && line.length < 2_000 && RESULT.exec(line)) || [];
        if (!number || run.tests.size >= MAX_TESTS) return;
        run.total = Number(total ?? run.total);
        // With --repeat, the last attempt is the one that counts.
        run.tests.set(number, { name, outcome });
      },
      report() {
        // In parallel runs, results come in any order.
        const seen = runs.flatMap(({ tests }) => [...tests].sort(([a], [b]) => Number(a) - Number(b)));
        if (seen.length === 0) return undefined;
        const logs = readLogs(state, since);
        const sourceOf = sourceFinder(state);
        const tests = seen.map(([, { name, outcome }]): TestResult => {
          const { command = [], output = '' } = logs.get(name) ?? {};
          const test = { id: PREFIX + name, name, file: sourceOf(command), status: statusOf(outcome, output) };
          if (!isFailure(test)) return test;
          const message = `${outcome}\n${output.replace(/ \(\d+ ms( total)?\)/g, '').slice(-MAX_MESSAGE)}`.trim();
          return { ...test, message, isWholeFile: !command.some((word) => ONE_CASE.test(word)) };
        });
        return {
          tests,
          stoppedEarly: runs.some((run) => !run.hasEnded || run.tests.size < run.total),
        };
      },
    };
  },

  focus({ args }, selection) {
    const tests = selection.tests.filter(({ id }) => id.startsWith(PREFIX));
    if (tests.length === 0) return undefined;
    if (args.some((arg) => OTHER_SELECTION.test(arg))) return undefined;
    const isSelection = (arg = ''): boolean => arg === '-R' || arg === '--tests-regex';
    const kept = args.filter(
      (arg, index) => !isSelection(arg) && !isSelection(args[index - 1]) && !/^(-R|--tests-regex=)/.test(arg),
    );
    // CMake's regular expressions allow only nine groups, and a limited length.
    const pattern = tests.map(({ name }) => `^${name.replace(/[\\^$.|?*+()[\]]/g, '\\$&')}$`).join('|');
    return pattern.length < 10_000 ? [...kept, '-R', pattern] : undefined;
  },

  keepGoing: ({ args }) =>
    args.includes('--stop-on-failure') ? args.filter((arg) => arg !== '--stop-on-failure') : undefined,
};
