// A ✅ is earned by what was seen to pass. These are the things that checks which pass can still lack.
import type { Evidence } from '../evidence.js';
import { doubtAbout } from './flaky.js';
import { isTesting } from './runs.js';

export type Caveat =
  /** As in the comparison with the base. */
  | 'changed'
  | 'removed'
  | 'unseen'
  /** No check is known to run tests; they name their tests and none passed; or they name none. */
  | 'no_tests'
  | 'none_passed'
  | 'exit_code'
  /** A check is red, though that is not held against the change. */
  | 'red_check'
  /** Repeated runs do not show that a flaky test is fixed. */
  | 'flaky';

function whyUntested({ checks, change }: Evidence, hasProof: boolean): Caveat | undefined {
  if (checks.some(({ head, retry }) => head.counts?.passed || retry?.counts?.passed)) return undefined;
  const isAskedFor = checks.some(({ role, head }) => role === undefined && !head.tests);
  if ((hasProof || isAskedFor) && change.commandFiles.length === 0) return undefined;
  if (checks.some(({ head }) => head.tests)) return 'none_passed';
  return checks.some(isTesting) ? 'exit_code' : 'no_tests';
}

/** The gravest comes first. */
export function caveatsOf(evidence: Evidence, hasProof: boolean, hasRedCheck: boolean): Caveat[] {
  const { comparison, steps } = evidence;
  const isRed = hasRedCheck || steps?.some(({ passedOnBase }) => passedOnBase);
  return [
    ...(['changed', 'removed', 'unseen'] as const).filter((kind) => comparison?.[kind]),
    evidence.flaky?.some(doubtAbout) ? ('flaky' as const) : [],
    whyUntested(evidence, hasProof) ?? [],
    isRed ? ('red_check' as const) : [],
  ].flat();
}
