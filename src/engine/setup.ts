import { commandEvent } from '../journal/events.js';
import { namedVariables } from '../sandbox/environment.js';
import { oneLine } from '../text/clip.js';
import { cutOutput } from '../text/cut-output.js';
import { UserError } from '../text/errors.js';
import { describeExit, type CommandRunner } from '../workspace/command-runner.js';
import type { Runtime } from './runtime.js';

export class SetupFailed extends UserError {}

/** Runs `setup`, with the network. What it leaves is not part of the change. */
export async function runSetup(
  { journal, worktree }: Runtime,
  commands: CommandRunner,
  setup: readonly string[],
  setupEnv: readonly string[],
): Promise<void> {
  journal.emit({ type: 'phase', text: 'Running setup.' });
  try {
    await worktree.withByproducts(async () => {
      for (const command of setup) {
        const result = await commands.runScript(command, { network: true, env: namedVariables(setupEnv, {}) });
        const output = cutOutput(journal.redactor.redact(result.output), 20_000);
        journal.emit(commandEvent('Setup', { ...result, command, output }));
        if (result.exitCode !== 0) {
          throw new SetupFailed(
            `setup: "${oneLine(command, 200)}" failed (${describeExit(result)}). Fix the command.\n${output}`,
          );
        }
      }
    });
  } finally {
    await worktree.forgetChanges();
  }
}
