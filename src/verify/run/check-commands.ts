// Variants of a check: one that runs only some tests, and one that goes on after a failure.
import type { Word } from '../../shell/grammar.js';
import { commandOf, literal, stepsOf, type Place, type Step } from './check-steps.js';
import type { Selection } from '../runners/runner.js';
import { programName } from '../../shell/wrappers.js';

export interface FocusedCommand {
  command: string;
  isIsolated: boolean;
}

/** These only judge files, so no test needs them to have run. */
const LINT =
  /^(eslint|xo|standard|semistandard|ts-standard|jshint|tslint|oxlint|biome|stylelint|prettier|tsd|knip|publint|attw|markdownlint(-cli2)?|cspell|shellcheck|(python[\d.]* -m )?(ruff|flake8|pylint|mypy|pyright|black|isort)|golangci-lint|staticcheck|gofmt|go vet|cargo (fmt|clippy)|(vue-)?tsc .*--noEmit)( |$)/;

/** Programs that run a script in many packages and stop at the first that fails, with the option to go on. */
const TASK_RUNNERS: [RegExp, string][] = [
  [/^pnpm (.* )?(-r|--recursive|--filter|-F)\b/, '--no-bail'],
  [/^lerna run /, '--no-bail'],
  [/^turbo /, '--continue'],
  [/^(run-[sp]|npm-run-all2?) /, '--continue-on-error'],
];

const textOf = ({ bare }: Step): string => [programName(bare[0]), ...bare.slice(1)].join(' ');

export function missingKeepGoingOption(step: Step): string | undefined {
  const option = TASK_RUNNERS.find(([pattern]) => pattern.test(textOf(step)))?.[1];
  return option && !step.bare.includes(option) ? option : undefined;
}

function withWords(step: Step, words: Word[]): Step {
  return { ...step, prefix: [], commands: [{ words, redirections: [] }] };
}

function withArguments(step: Step, args: string[], program = step.test?.program ?? []): Step {
  const globs = step.commands[0]?.words.filter(({ isGlob }) => isGlob) ?? [];
  const words = args.map((arg) => globs.find(({ text }) => text === arg) ?? literal(arg));
  return withWords(step, [...program, ...words]);
}

/** The steps that prepare, then the runner on the selection. Nothing if no runner of the check can do that. */
export function focusedCommand(check: string, place: Place, selection: Selection): FocusedCommand | undefined {
  const steps = stepsOf(check, place) ?? [];
  const focuses = steps.map(({ test }) => test?.runner.focus?.(test.invocation, selection));
  const last = focuses.findLastIndex(Boolean);
  if (last < 0) return undefined;
  const kept = steps.slice(0, last + 1).flatMap((step, index) => {
    const focus = focuses[index];
    if (focus) return withArguments(step, focus.args);
    return step.test || LINT.test(textOf(step)) ? [] : step;
  });
  return { command: commandOf(kept, place), isIsolated: focuses.every((focus) => focus?.isIsolated ?? true) };
}

function keepGoing(step: Step): Step {
  const words = [...step.prefix, ...(step.commands[0]?.words ?? [])];
  const option = missingKeepGoingOption(step);
  if (option) {
    // pnpm would pass an option at the end on to the script.
    const at = programName(step.bare[0]) === 'pnpm' ? words.length - step.bare.length + 1 : words.length;
    return step.bare.includes('--') ? step : withWords(step, words.toSpliced(at, 0, literal(option)));
  }
  const args = step.test?.runner.keepGoing?.(step.test.invocation);
  if (!step.test || !args || args.join('\0') === step.test.invocation.args.join('\0')) return step;
  // Whatever measures coverage stays, since its threshold is part of the check.
  return withArguments(step, args, words.slice(0, step.test.invocation.program.length));
}

/** Commands that together run all of the check even if an early one fails. Nothing if that is no different. */
export function keepGoingCommands(check: string, place: Place): string[] | undefined {
  const steps = stepsOf(check, place) ?? [];
  const changed = steps.map(keepGoing);
  if (steps.length <= 1 && changed[0] === steps[0]) return undefined;
  return changed.map((step) => commandOf([step], place));
}
