// Narrows a check's steps to the chosen tests.
import { onlyJudges } from '../../programs/purpose.js';
import { plainWord } from '../../shell/parse.js';
import type { Selection } from '../runners/runner.js';
import type { Step, StepWord } from './check-steps.js';

export function withWords(step: Step, words: StepWord[]): Step {
  return { ...step, prefix: [], commands: [{ words, redirections: [] }] };
}

/** An argument that the shell expands stays as it was written. */
export function withArguments(step: Step, args: string[], program = step.test?.program ?? []): Step {
  const expanded = step.commands[0]?.words.filter(({ isGlob, hasVariable }) => isGlob || hasVariable) ?? [];
  const words = args.map((arg) => expanded.find(({ text }) => text === arg) ?? plainWord(arg));
  return withWords(step, [...program, ...words]);
}

/** The chosen tests do not need it to have run. */
export const isNeedless = ({ test, call }: Step): boolean => test !== undefined || onlyJudges(call.words);

/** The steps that prepare, then the runner on the selection. Nothing if no runner among them can do that. */
export function focusedSteps(steps: Step[], selection: Selection): Step[] | undefined {
  const focuses = steps.map(({ test }) => test?.runner.focus?.(test.invocation, selection));
  const last = focuses.findLastIndex(Boolean);
  if (last < 0) return undefined;
  return steps.slice(0, last + 1).flatMap((step, index) => {
    const focus = focuses[index];
    if (focus) return withArguments(step, focus);
    return isNeedless(step) ? [] : step;
  });
}
