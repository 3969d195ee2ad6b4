// Narrows a check's steps to the chosen tests.
import { onlyJudges } from '../../programs/purpose.js';
import { plainWord } from '../../shell/parse.js';
import type { Selection } from '../runners/runner.js';
import type { CheckPart, PartWord } from './check-steps.js';

export function withWords(step: CheckPart, words: PartWord[]): CheckPart {
  return { ...step, prefix: [], commands: [{ words, redirections: [] }] };
}

/** An argument that the shell expands stays as it was written. */
export function withArguments(step: CheckPart, args: string[], program = step.test?.program ?? []): CheckPart {
  const expanded = step.commands[0]?.words.filter(({ isGlob, hasVariable }) => isGlob || hasVariable) ?? [];
  const words = args.map((arg) => expanded.find(({ text }) => text === arg) ?? plainWord(arg));
  return withWords(step, [...program, ...words]);
}

/** The chosen tests do not need it to have run. */
export const isSkippable = ({ test, call }: CheckPart): boolean => test !== undefined || onlyJudges(call.words);

/** The steps that prepare, then the runner on the selection. Nothing if no runner among them can do that. */
export function focusedSteps(steps: CheckPart[], selection: Selection): CheckPart[] | undefined {
  const focuses = steps.map(({ test }) => test?.runner.focus?.(test.invocation, selection));
  const last = focuses.findLastIndex(Boolean);
  if (last < 0) return undefined;
  return steps.slice(0, last + 1).flatMap((step, index) => {
    const focus = focuses[index];
    if (focus) return withArguments(step, focus);
    return isSkippable(step) ? [] : step;
  });
}
