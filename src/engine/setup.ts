import fs from 'node:fs';
import path from 'node:path';
import { commandEvent } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { namedVariables } from '../sandbox/environment.js';
import type { Launch, ProcessResult } from '../sandbox/launcher.js';
import { oneLine } from '../text/clip.js';
import { cutOutput } from '../text/cut-output.js';
import { UserError } from '../text/errors.js';
import { describeExit, type CommandRunner } from '../workspace/command-runner.js';
import type { Runtime } from './runtime.js';
import type { SetupStage } from './setup-plan.js';

export class SetupFailed extends UserError {}

export type SetupRun = ProcessResult & { command: string };

export const describeFailure = (run: SetupRun): string =>
  `"${oneLine(run.command, 200)}" failed (${describeExit(run)})`;

export async function runSetupCommand(
  journal: Journal,
  commands: CommandRunner,
  command: string,
  more?: Partial<Launch>,
): Promise<SetupRun> {
  const ended = `Set-up left processes running after "${oneLine(command, 200)}", and they were ended. Start a server that the checks need in the workflow, and name its port under \`services\`.`;
  const onLeftRunning = (): void => journal.emit({ type: 'notice', text: ended });
  const result = await commands.runScript(command, { ...more, onLeftRunning });
  const run = { ...result, command, output: cutOutput(journal.redactor.redact(result.output), 20_000) };
  journal.emit(commandEvent('Setup', run));
  return run;
}

/**
 * Runs one stage with the network, and returns the steps that failed. What it leaves is not part of the change.
 * `setupEnv` is given for a set-up that the settings name, whose failure ends the run.
 */
export async function runStage(
  { journal, worktree }: Runtime,
  commands: CommandRunner,
  { steps }: SetupStage,
  setupEnv: readonly string[] | undefined,
): Promise<SetupRun[]> {
  const failures: SetupRun[] = [];
  const launch = { network: true, env: namedVariables(setupEnv ?? [], {}) };
  try {
    await worktree.withByproducts(async () => {
      for (const { command, leaves } of steps) {
        const made = leaves.map((file) => path.join(worktree.root, file)).filter((file) => !fs.existsSync(file));
        const run = await runSetupCommand(journal, commands, command, launch);
        if (run.exitCode === 0) continue;
        if (setupEnv) throw new SetupFailed(`setup: ${describeFailure(run)}. Fix the command.\n${run.output}`);
        failures.push(run);
        // Half a virtualenv would stand in front of whatever the machine has.
        for (const file of made) fs.rmSync(file, { recursive: true, force: true });
      }
    });
  } finally {
    await worktree.forgetChanges();
  }
  return failures;
}
