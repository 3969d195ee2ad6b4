// Node's own test runner, with `--test` or on a single file.
import path from 'node:path';
import { globMatcher } from '../../text/glob.js';
import script from './injected/node-test.cjs';
import { optionsWithout, splitNodeArguments, type OptionKinds } from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './hook-reports.js';
import type { Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';

const NAME = 'node-test';

const OPTIONS: OptionKinds = {
  flags:
    /^--(test|test-(only|force-exit|update-snapshots)|experimental-(?!loader|test-isolation|config-file|default-type).*|enable-source-maps|expose[-_]\w+|(trace|throw|pending)-[\w-]+|harmony.*)$/,
  valued:
    /^(-r|-C|--(require|import|(experimental-)?(loader|test-isolation)|conditions|env-file|tsconfig|disable-warning|test-(reporter(-destination)?|concurrency|timeout|(name|skip)-pattern|shard|global-setup|coverage-\w+)))$/,
};

export const nodeTest: Runner = {
  name: NAME,
  recognise: (words) =>
    /^(node|tsx)$/.test(path.posix.basename(words[0] ?? '')) && words.includes('--test') ? 1 : undefined,
  watch: (options) => ({
    env: preload(options, script, { name: NAME }),
    report: () => readReports(NAME, options.state),
  }),

  focus(invocation, selection) {
    const split = splitNodeArguments(invocation.args, OPTIONS);
    if (!split) return undefined;
    const patterns = split.positionals
      .map((pattern) => path.posix.join(pattern, '.'))
      .filter((pattern) => pattern !== '.');
    const isNamed = globMatcher(
      patterns.flatMap((pattern) => [pattern, `${pattern}/**`]),
      { dot: true },
    );
    const files = selectedFiles(NAME, invocation, selection).filter(
      (file) => patterns.length === 0 || isNamed(path.posix.normalize(file)),
    );
    // Newer versions take a file's name for a glob, and older ones do not, so no way to write such a name suits both.
    if (files.length === 0 || files.some((file) => /[*?[\]{}()!\\]/.test(file))) return undefined;
    return [...optionsWithout(split, /coverage|^--test-shard$/), ...files];
  },
};
