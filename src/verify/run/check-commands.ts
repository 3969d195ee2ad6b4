// Variants of a check: one that runs only some tests, and one that goes on after a failure.
import { holds, rowOf } from '../../programs/table.js';
import { plainWord } from '../../shell/parse.js';
import { programName } from '../../shell/words.js';
import type { Selection } from '../runners/runner.js';
import { callsOf, commandOfParts, partsOf, type CheckLocation, type CheckPart } from './check-steps.js';
import { focusedScript } from './focus-script.js';
import { focusedSteps, withArguments, withWords } from './focus-steps.js';

export function missingKeepGoingOption({ bare }: CheckPart): string | undefined {
  const { option, when } = rowOf(bare)?.keepGoing ?? {};
  return option && holds(when, bare) && !bare.includes(option) ? option : undefined;
}

/** The check with its runner on the selection alone. Nothing if no runner of the check can do that. */
export function focusedCommand(check: string, place: CheckLocation, selection: Selection): string | undefined {
  const steps = partsOf(check, place);
  if (!steps) return focusedScript(check, callsOf(check, place), selection);
  const focused = focusedSteps(steps, selection);
  return focused && commandOfParts(focused, place);
}

function keepGoing(step: CheckPart): CheckPart {
  const words = [...step.prefix, ...(step.commands[0]?.words ?? [])];
  const option = missingKeepGoingOption(step);
  if (option) {
    // pnpm would pass an option at the end on to the script.
    const at = programName(step.bare[0]) === 'pnpm' ? words.length - step.bare.length + 1 : words.length;
    return step.bare.includes('--') ? step : withWords(step, words.toSpliced(at, 0, plainWord(option)));
  }
  const args = step.test?.runner.keepGoing?.(step.test.invocation);
  if (!step.test || !args || args.join('\0') === step.test.invocation.args.join('\0')) return step;
  // Whatever measures coverage stays, since its threshold is part of the check.
  return withArguments(step, args, words.slice(0, step.test.invocation.program.length));
}

/** Commands that together run all of the check even if an early one fails. Nothing if that is no different. */
export function keepGoingCommands(check: string, place: CheckLocation): string[] | undefined {
  const steps = partsOf(check, place) ?? [];
  const changed = steps.map(keepGoing);
  if (steps.length <= 1 && changed[0] === steps[0]) return undefined;
  return changed.map((step) => commandOfParts([step], place));
}
