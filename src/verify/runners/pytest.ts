import path from 'node:path';
import { isFailure } from '../test-results.js';
import hook from './injected/pytest_hook.py';
import { pythonModuleLength, watchPython } from './python-hook.js';
import type { Runner } from './runner.js';
import { splitArguments, type OptionTable } from './split-arguments.js';

const OPTIONS: OptionTable = {
  withValue:
    /^(-[ckmnoprW]|--(tb|maxfail|durations(-min)?|junit-?xml|rootdir|confcutdir|basetemp|ignore(-glob)?|deselect|import-mode|capture|color|override-ini|log-[\w-]+|doctest-glob|cov(-report|-config|-fail-under)?|dist|numprocesses|timeout|reruns|ds|html))$/,
  withoutValue:
    /^(-[qvxsl]+|-r\w+|-n(\d+|auto)|--(quiet|verbose|exitfirst|showlocals|strict(-\w+)?|doctest-modules|disable-(pytest-)?warnings|no-(header|cov)|cov-(branch|append)|continue-on-collection-errors|cache-clear))$/,
};

const isWithin = (file: string, target: string): boolean => !path.posix.relative(target, file).startsWith('..');

export const pytest: Runner = {
  name: 'pytest',

  recognise: (words) =>
    /^py\.?test(-3)?$/.test(path.posix.basename(words[0] ?? '')) ? 1 : pythonModuleLength(words, 'pytest'),

  watch: (options) => watchPython(options, 'pytest', hook),

  focus({ args, directory }, selection) {
    const split = splitArguments(args, OPTIONS);
    if (!split || args.includes('--pyargs') || split.operands.some((operand) => /::|^@/.test(operand)))
      return undefined;
    const targets = (split.operands.length > 0 ? split.operands : ['.']).map((operand) =>
      path.posix.join(directory, operand.replace(/[^/]*[*?[].*/, '')),
    );
    const tests = selection.tests.flatMap(({ file, ...test }) =>
      file && (file.endsWith('.py') || test.id.startsWith(`${file}::`)) && targets.some((to) => isWithin(file, to))
        ? { ...test, file }
        : [],
    );
    if (tests.length === 0 || tests.some(({ file }) => path.posix.basename(file) === 'conftest.py')) return undefined;

    const isRetry = tests.every(isFailure) && tests.length <= 100;
    const operands = tests.map(({ id, file }) => {
      // Without parameters, whose text pytest cannot always read back.
      const inFile = isRetry ? (/^(::[^\s[]+)/.exec(id.slice(file.length))?.[1] ?? '') : '';
      return path.posix.relative(directory, file).replace(/^[-@]/, './$&') + inFile;
    });
    // Operands first, since an option such as --cov takes a value if one follows it.
    return [...new Set(operands), ...split.options.flat()];
  },

  keepGoing({ args }) {
    // The last --maxfail overrides -x, even one in the project's settings.
    const missing = ['--maxfail=0', '--continue-on-collection-errors'].filter((option) => !args.includes(option));
    return args.includes('--') ? undefined : [...args, ...missing];
  },
};
