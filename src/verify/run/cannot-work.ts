// Whether a step of CI that fails says nothing of the change, because it cannot work on this machine. Pure.
import type { Step } from '../../project/project.js';
import { oneLine } from '../../text/clip.js';
import { kindOf } from '../../text/output-lines.js';
import type { CheckRun } from '../evidence.js';
import { newFindings } from '../verdict/lint-findings.js';
import { hasPassed, isLint } from '../verdict/runs.js';
import { lineOfProblem } from './problems.js';
import type { StepRun } from './step-runner.js';
import type { Observation } from './trial.js';

export interface Failure {
  step: Step;
  head: StepRun;
  /** On the verdict's base, without the network if the step used it. */
  base?: StepRun;
  trial?: Observation;
  /** The command of an earlier step of its job that cannot work here. */
  after?: string;
  /** The tests of an earlier step of its job fail on the base. */
  followsRedTests?: boolean;
}

const NAMES_A_FILE = /\w\.[a-z]/i;

const ranTests = ({ tests }: CheckRun): boolean =>
  Boolean(tests?.some(({ status }) => status === 'passed' || status === 'failed'));

const lastLine = ({ output }: CheckRun): string => output.trim().split('\n').at(-1) ?? '';
/** A stack trace ends in a place, and says why above that. */
const lastMessage = ({ output }: CheckRun): string =>
  output.split('\n').findLast((line) => line.trim() && !/frame|filler/.test(kindOf(line))) ?? '';
const quoted = (text: string): string => `"${oneLine(text.replace(/^(\S*\/script: )?line \d+: /, ''), 160)}"`;

/** What was seen to be missing, as opposed to what may have been. */
function seenCause({ step, head, trial }: Failure, base: StepRun): string | undefined {
  if (step.about.asksRegistry) return 'it needs the network';
  if (trial && hasPassed(trial.run))
    return trial.fetched || trial.unreachable.length > 0 ? 'it needs the network' : undefined;
  if (trial?.unreachable.length)
    return `it fails on the base too, where it could not reach ${trial.unreachable.slice(0, 3).join(', ')}`;
  if (base.run.problem === 'not_started' && head.run.problem === 'not_started') {
    const line = lineOfProblem(base.run.output) ?? lastMessage(base.run);
    return `it cannot start, on the base either: ${quoted(line)}`;
  }
  if (step.about.onlyInstalls) return `it fails on the base too: ${quoted(lastMessage(base.run))}`;
  return (
    step.undecided &&
    `it fails on the base too, and only a run of CI can decide ${quoted(`if: ${step.undecided.trim()}`)}`
  );
}

/** Completes "It does not count, because …". Nothing if it does count. */
export function whyCannotWork(failure: Failure): string | undefined {
  const { step, head, base, trial, after } = failure;
  if (!base || hasPassed(base.run) || hasPassed(head.run) || ranTests(base.run) || ranTests(head.run)) return undefined;
  // The manifests' tests are the last resort, and those of the settings were asked for.
  if (step.origin !== 'workflow' && !step.about.onlyInstalls) return undefined;
  const seen = seenCause(failure, base);
  if (seen) return seen;
  if (step.about.reportsCoverage && failure.followsRedTests) return 'it measures tests that fail on the base too';

  const isAlike =
    head.run.exitCode === base.run.exitCode && newFindings(head.run.lines ?? [], base.run.lines ?? []).length === 0;
  if (!isAlike) return undefined;
  // What it fetches decides how it fails, so it has not come to judging the code.
  if (trial?.fetched && newFindings([lastLine(base.run)], trial.run.lines ?? []).length > 0)
    return `it fails on the base too, even with the network: ${quoted(lastMessage(trial.run))}`;
  if (base.failedBefore)
    return `it stops at ${quoted(base.failedBefore)}, on the base too: ${quoted(lastMessage(base.run))}`;
  // A linter that has found fault with a file is red, whatever else its job lacks.
  if (isLint(step.about) && !after && NAMES_A_FILE.test(base.run.output)) return undefined;
  const lacks = after
    ? `${quoted(after)} cannot run before it`
    : (step.lacks ?? (step.about.needs && `it may need ${step.about.needs.what}`));
  return lacks && `it fails in the same way on the base, and ${lacks}`;
}
