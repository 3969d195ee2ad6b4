// Jest, by itself or inside react-scripts and its like.
import {
  optionsWithout,
  selectedFiles,
  splitNodeArguments,
  wordsThatStart,
  type OptionKinds,
} from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './node-reports.js';
import type { Runner } from './runner.js';

const NAME = 'jest';

// It keeps hold of the object in which Jest adds up its results. `--reporters` would replace the project's reporters,
// and `--outputFile` its report.
const SCRIPT = String.raw`
const starters = /node_modules\/(jest|jest-cli|[\w-]+-scripts|@craco|react-app-rewired|nx|@vue|@angular|tsdx|dts-cli)\/|\/scripts\/(test|jest)[^/]*$/;
if (!starters.test(entry.replace(/\\/g, '/'))) return;
const Module = require('module');
const load = Module._load;
const runs = [];
let write;
const begin = safely(() => { write = write || openReport('${NAME}'); });
if (/[\\/]jest\.js$/.test(entry)) begin();

Module._load = function (request) {
  const loaded = load.apply(this, arguments);
  if (request !== '@jest/test-result' || !loaded.makeEmptyAggregatedTestResult) return loaded;
  return Object.assign({ __esModule: true }, loaded, { makeEmptyAggregatedTestResult() {
    begin();
    hideFromChildren();
    runs.push(loaded.makeEmptyAggregatedTestResult());
    return runs[runs.length - 1];
  } });
};

const plain = (text) => String(text).replace(/\x1b\[[\d;]*m/g, '');
const withoutStack = (text) => plain(text).replace(/\n\s+at .*/g, '').trim().slice(0, 4000);
function writeFile(result) {
  const project = result.displayName && (result.displayName.name || result.displayName);
  const common = { kind: 'test', file: result.testFilePath, project };
  for (const test of result.testResults) {
    const error = plain(test.failureMessages[0] || '');
    const status = test.status === 'passed' ? 'passed' : test.status !== 'failed' ? 'skipped'
      : /\n\s+at _?callCircusHook /.test(error) ? 'unfinished' : 'failed';
    write(Object.assign({ titles: test.ancestorTitles.concat(test.title), status, error: withoutStack(error) }, common));
  }
  if (!result.testExecError) return;
  const error = withoutStack(result.testExecError.message || result.failureMessage);
  const hasRun = result.testResults.length > 0 || /^(A )?jest worker|child process exceptions/i.test(error);
  write(Object.assign({ titles: [], status: hasRun ? 'unfinished' : 'not_loaded', error }, common));
}
process.on('exit', safely((code) => {
  for (const run of runs) run.testResults.forEach(writeFile);
  const stoppedEarly = runs.some((run) => run.testResults.length < run.numTotalTestSuites);
  write({ kind: 'end', exitCode: Number(process.exitCode || code), stoppedEarly });
}));
`;

const OPTIONS: OptionKinds = {
  flags:
    /^(-[ieou]|--(ci|colors?|coverage|collectCoverage|verbose|silent|runInBand|forceExit|detectOpenHandles|passWithNoTests|json|expand|logHeapUsage|noStackTrace|onlyChanged|runTestsByPath|findRelatedTests|watchAll|watchman|cache|randomize|errorOnDeprecated|useStderr))$/,
  valued:
    /^(-[ctw]|--(config|env|testEnvironment|maxWorkers|rootDir|testNamePattern|testTimeout|outputFile|shard|changedSince|coverageDirectory|coverageProvider|coverageThreshold|seed|preset))$/,
  lists:
    /^--(selectProjects|ignoreProjects|projects|reporters|roots|testMatch|testRegex|testPath(Ignore)?Patterns?|setupFiles(AfterEnv)?|coverageReporters|collectCoverageFrom)$/,
};
const REPLACED =
  /^(-o|--((no-|collect)?[cC]overage.*|testPathPatterns?|onlyChanged|changedSince|lastCommit|findRelatedTests|runTestsByPath|shard|passWithNoTests))$/;

export const jest: Runner = {
  name: NAME,
  recognise(words) {
    const wrapper = wordsThatStart(words, /^(react-scripts|craco|react-app-rewired)$/);
    return wrapper && words[wrapper] === 'test' ? wrapper + 1 : wordsThatStart(words, /^jest$/);
  },
  watch: (options) => ({ env: preload(options, SCRIPT), report: () => readReports(NAME, options.state) }),

  focus(invocation, selection) {
    const split = splitNodeArguments(invocation.args, OPTIONS);
    const files = selectedFiles(NAME, invocation, selection);
    if (!split || files.length === 0) return undefined;
    const own = ['--coverage=false', '--passWithNoTests', '--runTestsByPath'];
    return { args: [...optionsWithout(split, REPLACED), ...own, ...files], isIsolated: true };
  },

  keepGoing({ args }) {
    const isBail = (arg = ''): boolean => /^(-b|--bail)(=|$)/.test(arg);
    return [
      ...args.filter((arg, index) => !isBail(arg) && !(isBail(args[index - 1]) && /^\d+$/.test(arg))),
      '--bail=0',
    ];
  },
};
