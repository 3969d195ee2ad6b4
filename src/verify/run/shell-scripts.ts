// Looks into a check's shell script, to see whether a failing test can hide another failure there.
import { describeCalls } from '../../programs/describe.js';
import type { Variables } from '../../sandbox/environment.js';
import type { ShellCall } from '../../shell/expand.js';
import { plainWord } from '../../shell/parse.js';
import type { Runner } from '../runners/runner.js';
import { partsOfCall, type CheckPart } from './check-steps.js';

const STOPS_AT_FAILURE = /^(-[a-z]*e[a-z]*|errexit)$/;
const EXITS = /^(exit|break|return)$/;
const CHECKS_NOTHING = /^(exit|break|continue|return|kill|\[\[?|test|:)$/;

const isPart = (call: ShellCall): boolean =>
  !call.origin.command.isSubstituted &&
  call.origin.command.after !== '|' &&
  !CHECKS_NOTHING.test(call.words[0] ?? '') &&
  !describeCalls([call]).isHousekeeping;

const stepsIn = (call: ShellCall): CheckPart[] =>
  partsOfCall(call, [{ words: call.written.map(plainWord), redirections: [] }]);

/** The runners that a step starts, itself or in its script. */
export function runnersOf({ test, call }: CheckPart): Runner[] {
  return test ? [test.runner] : call.inner.filter(isPart).flatMap(stepsIn).flatMap(runnersOf);
}

/** As what a script does only outside CI is. */
function isRuledOut({ origin: { command } }: ShellCall, { written, inner }: ShellCall, env: Variables): boolean {
  const name = command.unlessSet ?? '';
  const words = [...written, ...inner.flatMap((part) => part.written)];
  return Boolean(env[name]) && !words.some((word) => word === name || word.startsWith(`${name}=`));
}

/** Whether the script ends when this command of it fails. */
function endsScript(part: ShellCall, { inner, wrappers }: ShellCall): boolean {
  const options = [
    ...(wrappers.at(-1) ?? []),
    ...(/^#!.*/.exec(part.origin.script.source)?.[0].split(' ') ?? []),
    ...inner.flatMap(({ words }) => (words[0] === 'set' ? words : [])),
  ];
  const later = inner.slice(inner.indexOf(part) + 1).filter(({ origin }) => origin.command.after !== '|');
  const after = later[0]?.origin.command.after;
  const exits = ({ words, origin }: ShellCall, index: number): boolean =>
    EXITS.test(words[0] ?? '') && (origin.command.isRepeated || later.slice(index).some(isPart));
  return after === '&&' || later.some(exits) || (after !== '||' && options.some((each) => STOPS_AT_FAILURE.test(each)));
}

/** Whether a script that `call` starts may have ended at a failure in `failed`, or failed elsewhere too without a name. */
export function scriptMayHideFailure(whole: ShellCall, failed: readonly Runner[], env: Variables): boolean {
  const call = { ...whole, inner: whole.inner.filter((part) => !isRuledOut(part, whole, env)) };
  return (
    (call.isScriptFile && ownPartMayHide(call, failed)) ||
    call.inner.some((part) => scriptMayHideFailure(part, failed, env))
  );
}

function ownPartMayHide(call: ShellCall, failed: readonly Runner[]): boolean {
  const parts = call.inner.filter(isPart).map((part) => {
    const steps = stepsIn(part);
    const runners = steps.flatMap(runnersOf);
    return { part, steps, isNamed: runners.length > 0, hasFailed: runners.some((runner) => failed.includes(runner)) };
  });
  // Where the runner is not to be seen, any part may have started it.
  const first = Math.max(
    0,
    parts.findIndex(({ hasFailed }) => hasFailed),
  );
  const isUnknown = !parts.some(({ hasFailed }) => hasFailed);
  const keepsStatus = call.inner.some(({ origin }) => /\$\?|\|\||\bif\b/.test(origin.script.source));
  return parts.some(({ part, steps, isNamed, hasFailed }, index) => {
    const isLast = index === parts.length - 1 && !part.origin.command.isRepeated;
    // A package script of several commands stops at the first that fails.
    if (hasFailed || isUnknown)
      return (!isLast && (endsScript(part, call) || (isUnknown && parts.length > 1))) || steps.length > 1;
    // Before the tests, a part has passed if its failure would have ended the script, and does not count if nothing asks.
    return !isNamed && (index > first || (keepsStatus && !endsScript(part, call)));
  });
}
