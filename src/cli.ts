import fs from 'node:fs';
import path from 'node:path';
import { runProgram } from './cli/program.js';
import { cancellation } from './engine/run/cancellation.js';
import { plainText } from './sandbox/capture.js';

export function main(distDir: string): Promise<number> {
  const { version } = JSON.parse(fs.readFileSync(path.join(distDir, '..', 'package.json'), 'utf8')) as {
    version: string;
  };
  let cancelled: AbortSignal | undefined;
  // The reader may be gone, as after `| head`, or the terminal closed. Neither may cost the work.
  const unattended = new AbortController();
  process.stdout.on('error', () => undefined);
  for (const stream of [process.stderr, process.stdin]) stream.on('error', () => unattended.abort());
  const terminal = {
    cwd: process.cwd(),
    env: process.env,
    distDir,
    input: process.stdin,
    unattended: unattended.signal,
    // The model's words must not be able to steer the terminal.
    out: (text: string): void => void process.stdout.write(`${plainText(text)}\n`),
    err: (text: string): void => void process.stderr.write(`${plainText(text)}\n`),
    cancelled: (): AbortSignal => (cancelled ??= cancellation()),
  };
  return runProgram(terminal, process.argv.slice(2), version);
}
