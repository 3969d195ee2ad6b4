import path from 'node:path';
import hook from './injected/minitest.rb';
import { rakeTaskLength, watchRuby, withRakeFiles } from './ruby-hook.js';
import type { Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';
import { splitArguments, type OptionTable } from './split-arguments.js';

const NAME = 'minitest';
const RAILS_OPTIONS: OptionTable = {
  withValue: /^(-[sne]|--(seed|name|exclude|environment))$/,
  withoutValue: /^(-[vbdfcpw]|--(verbose|backtrace|defer-output|fail-fast|(no-)?color|pride|warnings))$/,
};

export const minitest: Runner = {
  name: 'Minitest',

  recognise: (words) =>
    path.posix.basename(words[0] ?? '') === 'rails' && words[1] === 'test' ? 2 : rakeTaskLength(words, 'test'),

  watch: (options) => watchRuby(options, NAME, hook),

  focus(invocation, selection) {
    const files = selectedFiles(NAME, invocation, selection);
    const isRails = path.posix.basename(invocation.program.at(-2) ?? '') === 'rails';
    const options = splitArguments(invocation.args, RAILS_OPTIONS)?.options.flat();
    const args = isRails ? options && [...files, ...options] : withRakeFiles(invocation.args, 'TEST', files);
    return args && files.length > 0 ? args : undefined;
  },

  keepGoing: ({ program, args }) =>
    program.at(-2)?.endsWith('rails') ? args.filter((arg) => arg !== '-f' && arg !== '--fail-fast') : undefined,
};
