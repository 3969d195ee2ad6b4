import { keepEnds } from '../text/clip.js';
import type { CleanState } from '../workspace/clean-state.js';
import type { CheckRun } from './evidence.js';
import { problemOf } from './problems.js';

export interface RunOptions {
  testReports: readonly string[];
  redact: (text: string) => string;
}

const LONGEST_OUTPUT = 12_000;

export async function runCheck(state: CleanState, command: string, { redact }: RunOptions): Promise<CheckRun> {
  const result = { command, ...(await state.commands.runScript(command)) };
  return { ...result, output: keepEnds(redact(result.output), LONGEST_OUTPUT), problem: problemOf(result) };
}
