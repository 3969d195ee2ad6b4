// How long to pause before a failed request is sent again, and when to give up.
import type { RequestFailed } from './failures.js';

/** These take about half a minute, after which a refused connection or a server's own bug is unlikely to pass. */
const USUAL_RETRIES = 6;
/** Outlasts a limit by the minute several times over, and a short overload. */
const PATIENCE_MS = 5 * 60_000;
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = 30_000;
/** A server that names its wait knows best, but one that always says "now" must not be hammered. */
const MAX_PAUSE_BESIDE_STATED_MS = 4000;

export interface FailedAttempts {
  /** How many have failed, the last included. */
  failed: number;
  /** The pauses between them. */
  pausedMs: number;
  /** Another model can take over, which is better than a long wait. */
  hasFallback: boolean;
}

/** Nothing if it is time to give up. */
export function pauseBeforeRetry(
  {
    isTransient,
    isBusy,
    wasUnbilled,
    waitMs,
  }: Pick<RequestFailed, 'isTransient' | 'isBusy' | 'wasUnbilled' | 'waitMs'>,
  { failed, pausedMs, hasFallback }: FailedAttempts,
): number | undefined {
  const isPatient = isBusy && !hasFallback;
  const mayGoOn = failed <= USUAL_RETRIES || (isPatient && wasUnbilled && pausedMs < PATIENCE_MS);
  if (!isTransient || !mayGoOn) return undefined;
  // An overload in mid-reply holds money each time, so it gets no more tries, but they lie further apart.
  const [growth, longest] = isPatient && !wasUnbilled ? [3, 3 * MAX_PAUSE_MS] : [2, MAX_PAUSE_MS];
  // By chance, so that runs which share a key do not all come back together.
  const backoff = FIRST_PAUSE_MS * growth ** (failed - 1) * (1 + Math.random());
  return waitMs === undefined ? Math.min(backoff, longest) : waitMs + Math.min(backoff, MAX_PAUSE_BESIDE_STATED_MS);
}
