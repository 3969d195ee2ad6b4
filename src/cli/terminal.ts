import readline from 'node:readline';
import type { Readable } from 'node:stream';
import type { RunFolder } from '../engine/run/run-folder.js';
import type { Job } from '../engine/task.js';
import type { Environment } from '../git/git.js';
import type { Listener } from '../journal/journal.js';
import type { RunSummary } from '../journal/summary.js';
import { entryMaker, type LogEntry } from '../report/log-entries.js';
import { plainText } from '../sandbox/capture.js';
import { UserError } from '../text/errors.js';
import { count, dollars } from '../text/format.js';
import { Queue } from '../text/promises.js';
import type { Approver } from '../tools/approvals.js';

/** What a command has from the shell that started it. Results go to `out`, and progress to `err`. */
export interface Terminal {
  cwd: string;
  env: Environment;
  distDir: string;
  input: Readable;
  /** Aborts once a question could no longer be seen or answered. */
  unattended: AbortSignal;
  out(text: string): void;
  err(text: string): void;
  /** Aborts with a `Stopped` on Ctrl-C. Asking for it is what stops Ctrl-C from ending the process. */
  cancelled(): AbortSignal;
}

/** For scripts. Later versions may add fields, and keep these. */
export function printJson(terminal: Terminal, fields: object): void {
  terminal.out(JSON.stringify({ version: 1, ...fields }));
}

function formatEntry({ title, body }: LogEntry, withBody: boolean): string {
  return withBody && body ? `${title}\n${body.replace(/^/gm, '    ')}` : title;
}

/** A line for each step, behind what the run has cost so far. */
export function progress(write: (line: string) => void, withBodies = false): Listener {
  const entryFor = entryMaker();
  let usd = 0;
  return (event) => {
    if (event.type === 'spent') usd = event.totalUsd;
    const entry = entryFor(event);
    const isPrompt = event.type === 'message' && event.role !== 'assistant';
    if (entry && (withBodies || !isPrompt)) write(`${dollars(usd).padEnd(7)}${formatEntry(entry, withBodies)}`);
  };
}

/** Asks one question at a time. Anything but a yes, the end of the input too, is a no. */
export function askingAt(terminal: Terminal, cancelled: AbortSignal): Approver {
  let answers: AsyncIterator<string> | undefined;
  const signal = AbortSignal.any([cancelled, terminal.unattended]);
  const questions = new Queue();
  const ask = async (tool: string, input: unknown): Promise<void> => {
    answers ??= readline.createInterface({ input: terminal.input, signal })[Symbol.asyncIterator]();
    terminal.err(
      `\nThe agent wants to call ${tool} with\n${plainText(JSON.stringify(input, null, 2))}\nAllow this call? [y/N]`,
    );
    const answer: unknown = (await answers.next().catch(() => undefined))?.value;
    if (!/^\s*y(es)?\s*$/i.test(String(answer)))
      throw new UserError('The user did not allow this call. Go on without it.');
  };
  return (tool, input) => questions.run(() => ask(tool, input));
}

export function printSkipped(terminal: Terminal, { task }: Job, json: boolean): number {
  if (json) printJson(terminal, { result: 'skipped' });
  else terminal.out(`There is nothing to do: \`${task.unless}\` passes.`);
  return 0;
}

export const EXIT_CANCELLED = 130;

export function costLine({ costUsd, turns }: RunSummary, folder: RunFolder): string {
  return `Cost: ${dollars(costUsd)} in ${count(turns, 'turn')}. To read the run: patchbay show ${folder.transcript}`;
}
