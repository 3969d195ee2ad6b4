import path from 'node:path';
import hook from './injected/rspec.rb';
import { rakeTaskLength, watchRuby, withRakeFiles } from './ruby-hook.js';
import type { Invocation, Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';
import { splitArguments, type OptionTable } from './split-arguments.js';

const NAME = 'rspec';
const OPTIONS: OptionTable = {
  withValue:
    /^(-[IrOfoPeEt]|--(require|options|order|seed|format|out|deprecation-out|(exclude-)?pattern|example(-matches)?|tag|default-path|(failure|error)-exit-code))$/,
  withoutValue: /^(-[bcw]|-f\w+|-I.+|--(backtrace|(force-|no-)?colou?r|tty|warnings|(no-)?fail-fast|no-profile))$/,
};

const isRake = ({ program }: Invocation): boolean => program.at(-1) === 'spec';

export const rspec: Runner = {
  name: 'RSpec',

  recognise: (words) => (path.posix.basename(words[0] ?? '') === 'rspec' ? 1 : rakeTaskLength(words, 'spec')),

  watch: (options) => watchRuby(options, NAME, hook),

  focus(invocation, selection) {
    const files = selectedFiles(NAME, invocation, selection);
    const options = splitArguments(invocation.args, OPTIONS)?.options.flat();
    const args = isRake(invocation) ? withRakeFiles(invocation.args, 'SPEC', files) : options && [...files, ...options];
    return args && files.length > 0 ? args : undefined;
  },

  // The command line overrides .rspec and the project's configuration.
  keepGoing: (invocation) =>
    isRake(invocation)
      ? undefined
      : [...invocation.args.filter((arg) => !/^--(no-)?fail-fast(=|$)/.test(arg)), '--no-fail-fast'],
};
