// Jest, by itself or inside react-scripts and its like.
import script from './injected/jest.cjs';
import { optionsWithout, splitNodeArguments, wordsThatStart, type OptionKinds } from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './hook-reports.js';
import type { Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';

const NAME = 'jest';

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
  watch: (options) => ({
    env: preload(options, script, { name: NAME }),
    report: () => readReports(NAME, options.state),
  }),

  focus(invocation, selection) {
    const split = splitNodeArguments(invocation.args, OPTIONS);
    const files = selectedFiles(NAME, invocation, selection);
    if (!split || files.length === 0) return undefined;
    const own = ['--coverage=false', '--passWithNoTests', '--runTestsByPath'];
    return [...optionsWithout(split, REPLACED), ...own, ...files];
  },

  keepGoing({ args }) {
    const isBail = (arg = ''): boolean => /^(-b|--bail)(=|$)/.test(arg);
    return [
      ...args.filter((arg, index) => !isBail(arg) && !(isBail(args[index - 1]) && /^\d+$/.test(arg))),
      '--bail=0',
    ];
  },
};
