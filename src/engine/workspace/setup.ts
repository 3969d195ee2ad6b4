// The commands of the setting `setup`. They have the machine's own network, and end before the model starts.
import { commandEvent } from '../../journal/events.js';
import type { Journal } from '../../journal/journal.js';
import { namedVariables } from '../../sandbox/environment.js';
import type { Launch, ProcessResult } from '../../sandbox/launcher.js';
import type { Sandbox } from '../../sandbox/linux/sandbox.js';
import { oneLine } from '../../text/clip.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { describeExit, type CommandRunner } from '../../workspace/command-runner.js';
import type { Defer } from '../run/cleanup.js';
import type { Runtime } from '../run/runtime.js';
import { openSandbox, runnerIn, type FileAccess } from './sandbox-setup.js';
import type { Job } from '../task.js';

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

/** What they leave is not part of the change. Returns the sandbox that holds what they wrote outside the workspace. */
export async function runSetup(
  runtime: Runtime,
  job: Job,
  setup: readonly string[],
  access: FileAccess,
  defer: Defer,
): Promise<Sandbox | undefined> {
  const { worktree, journal } = runtime;
  if (setup.length === 0) return undefined;
  journal.emit({ type: 'phase', text: 'Running setup.' });
  const settings = { ...job.settings, services: [], allowed_domains: [] };
  const opened = await openSandbox(runtime, { ...job, settings }, defer, { isBase: true });
  const commands = runnerIn(opened, runtime, job, access);
  const launch = { network: true, env: namedVariables(job.setupEnv, {}) };
  try {
    await worktree.withByproducts(async () => {
      for (const command of setup) {
        const run = await runSetupCommand(journal, commands, command, launch);
        if (run.exitCode !== 0)
          throw new SetupFailed(`setup: ${describeFailure(run)}. Fix the command.\n${run.output}`);
      }
    });
  } finally {
    await worktree.forgetChanges();
  }
  return opened.sandbox;
}
