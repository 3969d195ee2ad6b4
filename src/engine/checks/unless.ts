// A task's `unless` says whether there is work to do, and what it prints usually says what that work is.
import { cutOutput } from '../../text/cut-output.js';
import { describeExit } from '../../workspace/command-runner.js';
import { quotation, type Section } from '../prompt/prompt-context.js';
import type { Runtime } from '../run/runtime.js';
import type { Task } from '../task.js';
import type { Workspace } from '../workspace/workspace.js';

const MAX_OUTPUT = 12_000;

/** Runs the command as a check is run. Returns what the model is told of its failure, or nothing if it passes. */
export async function failureOfUnless(
  command: string,
  { journal, worktree }: Runtime,
  { checks }: Workspace,
): Promise<Section | undefined> {
  const result = await checks.runs.inCleanState(worktree.baseline, (run) => run(command, 'Unless'));
  if (result.exitCode === 0) return undefined;
  const attributes = { command: journal.redactor.redact(command), result: describeExit(result) };
  const output = result.output.trim();
  return {
    weight: 3,
    render: (characters) =>
      `The task is run because this command fails:\n${quotation('log', attributes, cutOutput(output, Math.min(characters, MAX_OUTPUT)))}`,
  };
}

export async function isNeedless({ needlessIf }: Task, { worktree }: Runtime, { checks }: Workspace): Promise<boolean> {
  if (!needlessIf) return false;
  const tree = await worktree.asLaidOut(needlessIf.commit);
  const result = await checks.runs.inCleanState(tree, (run) => run(needlessIf.command, 'Unless, on the base'));
  // With the pull request's packages in place of its own, the base would seem to need nothing.
  return result.exitCode === 0 && (await checks.dependencies.notInstalled(tree)).length === 0;
}
