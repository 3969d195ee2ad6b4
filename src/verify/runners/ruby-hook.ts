// Loads a few lines of Ruby into every interpreter that a check starts, and reads the results that they write.
import fs from 'node:fs';
import path from 'node:path';
import { shellScript } from '../../sandbox/shell-script.js';
import { readReports } from './hook-reports.js';
import shared from './injected/report.rb';
import restoreOption from './injected/ruby.sh';
import type { Watcher, WatchOptions } from './runner.js';
import { INSIDE_A_TEST, installShim } from './shim.js';

const PROGRAMS = ['ruby', 'bundle', 'rake', 'rspec'];

export function watchRuby(options: WatchOptions, runner: string, hook: string): Watcher {
  const { state, env } = options;
  const { outside, inside } = state.scratch;
  // RUBYOPT has no quotes.
  if (/\s/.test(inside)) return { report: () => undefined };
  fs.writeFileSync(path.join(outside, 'inside-a-test'), INSIDE_A_TEST.join(' '));
  fs.writeFileSync(path.join(outside, 'report.rb'), shared);
  fs.writeFileSync(path.join(outside, `${runner}.rb`), hook);
  const option = `-r${path.join(inside, `${runner}.rb`)}`;
  const shim = installShim(options, PROGRAMS, shellScript(restoreOption, { option }));
  return {
    env: { ...shim.env, RUBYOPT: `${env.RUBYOPT ?? ''} ${option}`.trim() },
    report: () => readReports(runner, state),
  };
}

/** How many words start `rake TASK`. Nothing if they name a further task, which is then more than a run of tests. */
export function rakeTaskLength([program = '', first, ...rest]: readonly string[], task: string): number | undefined {
  return path.posix.basename(program) === 'rake' && first === task && rest.every((word) => /^-|=/.test(word))
    ? 2
    : undefined;
}

/** Rake's test tasks take their files from a variable, as a glob. Nothing if a name would not survive that. */
export function withRakeFiles(args: string[], variable: string, files: string[]): string[] | undefined {
  if (!files.every((file) => /^[\w./-]+$/.test(file))) return undefined;
  const glob = files.length > 1 ? `{${files.join(',')}}` : files.join('');
  return [...args.filter((arg) => !arg.startsWith(`${variable}=`)), `${variable}=${glob}`];
}
