// What the model may not run because it publishes. A doubtful name is enough here, since a refusal costs only a turn.
import { everyCall, expandCommand, type ScriptFiles } from '../shell/expand.js';
import { onlyPackageScripts } from '../shell/tasks/package-scripts.js';
import { operandsOf, programName, type Words } from '../shell/words.js';
import { INTERPRETER, unwrapped } from '../shell/wrappers.js';
import { purposeOfProgram } from './purpose.js';
import { does } from './table.js';
import { isPublishName } from './task-names.js';

/** By its row, the name of its program or script file, or its subcommand. */
export function isPublishCommand(command: Words): boolean {
  const words = unwrapped(command);
  if (does(words, 'publishes')) return true;
  // What is left of an interpreter's words is code, not a name.
  if (INTERPRETER.test(programName(words[0]))) return false;
  // `pytest publish` picks tests, `prettier release` formats a folder, and `mkdir release` makes one.
  if (/^(check|edit)$/.test(purposeOfProgram(words) ?? '') || does(words, 'housekeeping')) return false;
  const operands = operandsOf(words).filter((word) => !/^(run|run-script|task)$/.test(word));
  const verbs = operands.slice(0, 1).filter((word) => !/[/\s]|\.\w{1,4}$/.test(word));
  return [programName(words[0]), ...verbs].some(isPublishName);
}

/** Of a package script, with its hooks and the scripts that it starts. */
export function isPublishScript(name: string, directory: string, files: ScriptFiles): boolean {
  const calls = everyCall(expandCommand(['npm', 'run', name], directory, onlyPackageScripts(files)));
  return isPublishName(name) || calls.some(({ words }) => isPublishCommand(words));
}
