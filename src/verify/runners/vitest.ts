import script from './injected/vitest.cjs';
import { optionsWithout, splitNodeArguments, wordsThatStart, type OptionKinds } from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './hook-reports.js';
import type { Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';

const NAME = 'vitest';

const OPTIONS: OptionKinds = {
  flags:
    /^--(run|coverage(\.enabled)?|globals|dom|typecheck(\.(enabled|only|allowJs|ignoreSourceErrors))?|passWithNoTests|allowOnly|isolate|logHeapUsage|watch|color)$/,
  valued:
    /^(-[crt]|--(config|root|dir|project|reporter|outputFile.*|environment|pool|mode|shard|bail|retry|typecheck\.(checker|tsconfig)|testTimeout|testNamePattern|maxWorkers|exclude))$/,
};

export const vitest: Runner = {
  name: NAME,
  recognise(words) {
    const length = wordsThatStart(words, /^vitest$/);
    if (!length || /^(bench|list|related|init|typecheck)$/.test(words[length] ?? '')) return undefined;
    return /^(run|watch|dev)$/.test(words[length] ?? '') ? length + 1 : length;
  },
  watch: (options) => ({
    env: preload(options, script, { name: NAME }),
    report: () => readReports(NAME, options.state),
  }),

  focus(invocation, selection) {
    const split = splitNodeArguments(invocation.args, OPTIONS);
    const files = selectedFiles(NAME, invocation, selection);
    if (!split || files.length === 0 || split.options.some(({ name }) => /^(-r|--root|--dir)$/.test(name)))
      return undefined;
    const options = optionsWithout(split, /^--((no-)?coverage.*|shard|changed|passWithNoTests)$/);
    return [...files, ...options, '--coverage.enabled=false', '--passWithNoTests'];
  },

  keepGoing: ({ args }) => [
    ...args.filter((arg, index) => !/^--bail(=|$)/.test(arg) && args[index - 1] !== '--bail'),
    '--bail=0',
  ],
};
