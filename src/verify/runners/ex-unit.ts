import fs from 'node:fs';
import path from 'node:path';
import { shellScript } from '../../sandbox/shell-script.js';
import { readReports } from './hook-reports.js';
import formatter from './injected/ex_unit.exs';
import shimBody from './injected/mix.sh';
import type { Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';
import { installShim } from './shim.js';
import { optionName, splitArguments, type OptionTable } from './split-arguments.js';

const NAME = 'exunit';
const OPTIONS: OptionTable = {
  withValue:
    /^--(include|exclude|only|seed|timeout|max-(cases|failures|requires)|slowest(-modules)?|formatter|partitions|export-coverage|exit-status)$/,
  withoutValue:
    /^--(cover|trace|force|raise|stale|failed|color|no-[\w-]+|(all-)?warnings(-as-errors)?|preload-modules)$/,
};
/** They select tests in another way, or ask of a few files the coverage of all. */
const NOT_FOR_SOME_FILES = /^--(cover|export-coverage|partitions|stale|failed)$/;

export const exUnit: Runner = {
  name: 'ExUnit',

  recognise: ([program = '', task]) => (path.posix.basename(program) === 'mix' && task === 'test' ? 2 : undefined),

  watch(options) {
    const { state } = options;
    fs.writeFileSync(path.join(state.scratch.outside, 'ex_unit.exs'), formatter);
    const hook = path.join(state.scratch.inside, 'ex_unit.exs');
    const { env } = installShim(options, ['mix'], shellScript(shimBody, { hook }));
    return { env, report: () => readReports(NAME, state) };
  },

  focus(invocation, selection) {
    const files = selectedFiles(NAME, invocation, selection);
    const options = splitArguments(invocation.args, OPTIONS)?.options;
    if (!options || files.length === 0) return undefined;
    const kept = options.filter((option) => !NOT_FOR_SOME_FILES.test(optionName(option)));
    return [...files, ...kept.flat()];
  },

  keepGoing: ({ args }) =>
    args.filter((arg, index) => !/^--max-failures(=|$)/.test(arg) && args[index - 1] !== '--max-failures'),
};
