import type { CheckRun } from './evidence.js';

const NOT_STARTED = /: (command )?not found|Cannot find (module|package) '[^./]|No module named|Missing script/;
const NOT_LOADED = /Cannot find module|SyntaxError|ImportError/;

/** Why a run failed before it tested anything, going by what it printed. */
export function problemOf({
  exitCode,
  output,
}: Pick<CheckRun, 'command' | 'exitCode' | 'output'>): CheckRun['problem'] {
  if (exitCode === 0 || exitCode === null) return undefined;
  if (exitCode === 126 || exitCode === 127 || NOT_STARTED.test(output)) return 'not_started';
  return NOT_LOADED.test(output) ? 'not_loaded' : undefined;
}
