// A test of an endless loop would use up a check's whole time, with the tests alone and again in the proof.
import type { CheckRun } from '../evidence.js';
import { hasPassed } from '../verdict/runs.js';

const MIN_SILENCE_MS = 90_000;
const TIMES_THE_BASE = 4;

/**
 * How long a step may print nothing, given its run in the trial. Only a whole suite is a measure: a step that failed
 * there may have ended early, and one that ran no test may run only those that a change affects.
 */
export function silenceLimitAfter(tried: CheckRun | undefined): number | undefined {
  if (!tried?.counts?.passed || !hasPassed(tried)) return undefined;
  return Math.max(MIN_SILENCE_MS, TIMES_THE_BASE * tried.ms);
}
