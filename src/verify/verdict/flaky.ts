// What many runs of a flaky test show.
import type { FlakyEvidence } from '../evidence.js';

export const MIN_RUNS = 20;

/** So many passes in a row would have a chance of under 5% at the rate of failure that was seen. */
export function runsNeeded({ runs, failures }: FlakyEvidence['before']): number {
  return failures === 0 ? MIN_RUNS : Math.max(MIN_RUNS, Math.ceil(Math.log(0.05) / Math.log(1 - failures / runs)));
}

/** Why the runs do not show a fix, if they do not. Of a test that never failed they show nothing either way. */
export function doubtAbout(flaky: FlakyEvidence): 'fails' | 'unrun' | 'workaround' | 'too_few' | undefined {
  const { before, after, unrun, workarounds } = flaky;
  if (after.failures > 0) return 'fails';
  if (unrun.length > 0) return 'unrun';
  if (workarounds.length > 0) return 'workaround';
  return before.failures > 0 && after.runs < runsNeeded(before) ? 'too_few' : undefined;
}
