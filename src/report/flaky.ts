// What repeated runs of a flaky test showed.
import { count } from '../text/format.js';
import { code, codeList } from '../text/markdown.js';
import type { Evidence, FlakyEvidence } from '../verify/evidence.js';
import { doubtAbout, runsNeeded } from '../verify/verdict/flaky.js';
import { listed } from './test-failures.js';

function doubtText(flaky: FlakyEvidence): string {
  switch (doubtAbout(flaky)) {
    case 'fails':
      return ' It is not fixed, and the runs ended at that failure.';
    case 'unrun':
      return ` But what failed before no longer runs: ${codeList(flaky.unrun, 3)}.`;
    case 'workaround':
      return ` But the change adds what may be a retry, a sleep or a skip, in ${codeList(flaky.workarounds, 3)}. That can hide a failure.`;
    case 'too_few':
      return ` The time was up before the ${runsNeeded(flaky.before)} runs that would show a fix.`;
    case undefined:
      return '';
  }
}

function describe(flaky: FlakyEvidence): string {
  const { command, before, after } = flaky;
  const counts =
    before.failures + after.failures === 0
      ? `it never failed here, in ${count(before.runs, 'run')} before and ${after.runs} after, so this does not show a fix.`
      : `${before.failures} of ${count(before.runs, 'run')} failed before, and ${after.failures} of ${after.runs} after.`;
  const isSteady = before.failures === before.runs && before.runs > 1;
  return `${code(command)}: ${counts}${isSteady ? ' It never passed before, so it was not seen to be flaky.' : ''}${doubtText(flaky)}`;
}

export const repeatedRuns = ({ flaky = [] }: Evidence): string | undefined =>
  listed('Repeated, each time from a clean state:', flaky.map(describe));
