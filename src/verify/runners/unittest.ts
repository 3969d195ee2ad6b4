// Python's unittest, and the runners that are built on it, such as Django's.
import path from 'node:path';
import type { TestResult } from '../test-results.js';
import hook from './injected/unittest_hook.py';
import { pythonLength, pythonModuleLength, watchPython } from './python-hook.js';
import type { Runner } from './runner.js';

/** The dotted name under which a test's file was imported. */
function moduleOf({ name, file = '' }: TestResult): string | undefined {
  const stem = /([^/]+?)(\/__init__)?\.py$/.exec(file)?.[1];
  const parts = name.replace(/ .*/s, '').split('.');
  if (!stem) return undefined;
  // A class or a method may be named like its module. One that did not load has neither in its name.
  const index = parts.slice(0, -2).includes(stem) ? parts.lastIndexOf(stem, -3) : parts.lastIndexOf(stem);
  return index < 0 ? undefined : parts.slice(0, index + 1).join('.');
}

export const unittest: Runner = {
  name: 'unittest',

  recognise(words) {
    const start = pythonLength(words);
    const script = path.posix.basename(words[start] ?? '');
    // Many projects have a script of this name. Only Django's is known to take unittest's options.
    if (script === 'runtests.py')
      return words.some((word) => /^--(settings|parallel)/.test(word)) ? start + 1 : undefined;
    const django = /^(manage\.py|django-admin)$/.test(script) ? start + 1 : pythonModuleLength(words, 'django');
    return django && words[django] === 'test' ? django + 1 : pythonModuleLength(words, 'unittest');
  },

  watch: (options) => watchPython(options, 'unittest', hook),

  /** With -k, discovery still sets up the import path and names the tests as it does in a whole run. */
  focus({ args }, selection) {
    const modules = selection.tests.filter(({ file }) => file?.endsWith('.py')).map(moduleOf);
    if (modules.length === 0 || modules.includes(undefined) || args.some((arg) => /^(-k|--$)/.test(arg)))
      return undefined;
    return [...args, ...[...new Set(modules)].flatMap((module) => ['-k', `${module}.*`])];
  },

  keepGoing: ({ args }) => args.filter((arg) => arg !== '-f' && arg !== '--failfast'),
};
