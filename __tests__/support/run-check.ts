// Runs a check on a temporary folder, without a sandbox, as the harness would in a clean state.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { scrubbedEnvironment, type Variables } from '../../src/sandbox/environment.js';
import { Launcher, NO_SANDBOX } from '../../src/sandbox/launcher.js';
import { focusedCommand } from '../../src/verify/run/check-commands.js';
import type { CheckRun } from '../../src/verify/evidence.js';
import { runCheck } from '../../src/verify/run/run-check.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { CommandRunner } from '../../src/workspace/command-runner.js';

interface Options {
  directory?: string;
  env?: Variables;
  timeoutMs?: number;
  testReports?: string[];
  /** If not the folder that commands see. */
  treeFiles?: string;
  redact?: (text: string) => string;
}

export async function runCheckIn(root: string, command: string, options: Options = {}): Promise<CheckRun> {
  const { directory = '', env, timeoutMs = 110_000, testReports = [], redact = (text) => text } = options;
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-check-')));
  const scratch = path.join(folder, 'reports');
  fs.mkdirSync(scratch);
  const launcher = new Launcher(NO_SANDBOX, { always: { ...scrubbedEnvironment(process.env), ...env } }, folder);
  const commands = new CommandRunner(launcher, {
    root,
    directory,
    limits: { timeoutMs },
    hidden: () => Promise.resolve([]),
    explain: () => undefined,
  });
  try {
    const { treeFiles = root } = options;
    const state = { commands, treeFiles, writtenFiles: root, scratch: { outside: scratch, inside: scratch } };
    return await runCheck(state, command, { testReports, redact });
  } finally {
    await launcher.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Runs only what `whole` reported for `files`, as the proof does. */
export function runFocusedIn(root: string, whole: CheckRun, files: string[], options: Options = {}): Promise<CheckRun> {
  const tests = whole.tests?.filter(({ file }) => file && files.includes(file)) ?? [];
  const focused = focusedCommand(whole.command, { root, directory: options.directory ?? '' }, { tests });
  if (!focused) throw new Error(`"${whole.command}" cannot be focused on ${files.join(', ')}.`);
  return runCheckIn(root, focused, options);
}

/** Each test's status, by its name. */
export function statusesOf({ tests = [] }: CheckRun): Record<string, TestResult['status']> {
  return Object.fromEntries(tests.map(({ name, status }) => [name, status]));
}
