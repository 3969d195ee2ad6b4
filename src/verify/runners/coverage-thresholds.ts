// A missed coverage threshold fails a check and is no test. It is named, so that it cannot hide behind an old failure.
import { isFailure } from '../test-results.js';
import type { Runner } from './runner.js';

const MAX_THRESHOLDS = 100;
/** As node:test; c8, nyc and Vitest; and Jest word it. What they capture holds no figures. */
const MISSED = [
  /^[#ℹ] Error: [\d.]+% (\w+) coverage does not meet threshold/,
  /^ERROR: (?:Coverage for|Uncovered) (\w+) .* threshold(?: \(.{1,9}\) for (.*))?/,
  /^Jest: (?:"(.*)" coverage threshold for|Uncovered count for|Coverage for) (\w+)/,
];

export const coverageThresholds: Runner = {
  name: 'coverage',
  recognise: () => undefined,
  watch() {
    const names = new Set<string>();
    return {
      onLine(line) {
        const about = MISSED.flatMap((pattern) => pattern.exec(line)?.slice(1).filter(Boolean) ?? []);
        if (about.length > 0 && names.size < MAX_THRESHOLDS) names.add(`coverage threshold for ${about.join(' ')}`);
      },
      report: (_, earlier) =>
        earlier.some(isFailure)
          ? { tests: [...names].map((name) => ({ id: `coverage::${name}`, name, status: 'unfinished' })) }
          : undefined,
    };
  },
};
