import * as z from 'zod';
import { describeExit } from '../workspace/command-runner.js';

export const commandOutput = z.object({ exitCode: z.int().nullable(), output: z.string(), timedOut: z.boolean() });

export function renderCommandOutput(result: z.infer<typeof commandOutput>): string {
  return `${result.output.trimEnd()}\n[${describeExit(result)}]`.replace(/^\n/, '');
}

const SHOWS_TEXT = /(?:^|[;&|\n])\s{0,9}(?:[ef]?grep|rg|git|diff|sed|awk|jq|ls|find|nl|sort|cut|tac|uniq)(?:\s|$)/;
/** After a pipe, these only shorten what another command printed. */
const SHOWS_FILE = /(?:^|[;&\n]|\|\|)\s{0,9}(?:cat|head|tail)\s/;

/** What the model asked to see, such as a file or the matches in it, is no log, even if it reads like one. */
export function printsLog(commandLine: string): boolean {
  return !SHOWS_TEXT.test(commandLine) && !SHOWS_FILE.test(commandLine);
}
