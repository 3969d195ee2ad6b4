// Looks into a check's shell script, to see what a failing test keeps from running.
import { describeCalls } from '../../programs/describe.js';
import type { Call } from '../../shell/expand.js';
import { plainWord } from '../../shell/parse.js';
import { stepsOfCall, type Step } from './check-steps.js';

const STOPS_AT_FAILURE = /^(-[a-z]*e[a-z]*|errexit)$/;
const CHECKS_NOTHING = /^(exit|kill|\[\[?)$/;

const isChained = ({ words, origin }: Call, index: number, calls: Call[]): boolean =>
  calls[index - 1]?.words[0] !== 'cd' &&
  (origin.command.after === '&&' || (origin.command.after === '||' && words[0] === 'exit'));

/** The commands of the script that `step` starts, if it runs tests and a failure ends it. */
export function stepsOfShellScript({ call }: Step): Step[] | undefined {
  const { inner, wrappers, isScriptFile } = call;
  if (!isScriptFile) return undefined;
  const options = [
    ...(wrappers.at(-1) ?? []),
    ...(/^#!.*/.exec(inner[0]?.origin.script.source ?? '')?.[0].split(' ') ?? []),
    ...inner.flatMap(({ words }) => (words[0] === 'set' ? words : [])),
  ];
  const stops = options.some((option) => STOPS_AT_FAILURE.test(option)) || inner.some(isChained);
  const steps = inner
    .filter((each) => !each.origin.command.isSubstituted && each.origin.command.after !== '|')
    .filter((each) => !CHECKS_NOTHING.test(each.words[0] ?? '') && !describeCalls([each]).isHousekeeping)
    .flatMap((each) => stepsOfCall(each, [{ words: each.written.map(plainWord), redirections: [] }]));
  return stops && steps.some(({ test }) => test) ? steps : undefined;
}
