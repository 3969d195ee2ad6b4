// Which of CI's checks a list of commands leaves out.
import { everyCall, expandScript, type ShellCall, type ScriptFiles } from '../shell/expand.js';
import type { Command, Plan } from './project.js';
import { isPreparation } from './project.js';

const keyOf = ({ directory, words }: ShellCall): string => [directory, ...words].join('\0');

/**
 * A check is covered only if the commands run the same programs with the same arguments, be it through a script. In
 * doubt it is named. `detected` is the plan without `verify`.
 */
export function uncoveredChecks(
  detected: Plan,
  commands: readonly string[],
  directory: string,
  files: ScriptFiles,
): Command[] {
  const callsOf = (command: string): ShellCall[] => expandScript(command, directory, files);
  const run = new Set(everyCall(commands.flatMap(callsOf)).map(keyOf));
  const isRun = (call: ShellCall): boolean =>
    run.has(keyOf(call)) || /^(cd|echo|set)$/.test(call.words[0] ?? '') || areRun(call.inner);
  const areRun = (calls: ShellCall[]): boolean => calls.length > 0 && calls.every(isRun);
  const steps = detected.jobs.flatMap((job) => job.steps).filter((step) => !isPreparation(step));
  return [...steps, ...detected.leftOut.filter(({ mayCheck }) => mayCheck)]
    .filter(({ command }) => !areRun(callsOf(command)))
    .map(({ source, command }) => ({ source, command }));
}
