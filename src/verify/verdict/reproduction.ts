// Whether the checks show that a change of only tests reproduces a bug. Pure, like the verdict.
import type { Evidence } from '../evidence.js';
import { hasPassed, isLint } from './runs.js';
import { failsByItself, isOwnTest, ownTestPassed, verdictOf, type TestFailure } from './verdict.js';

export type WhyNotReproduced = 'not_checked' | 'passes' | 'not_run' | 'not_loaded' | 'unsteady' | 'fails_anyway';

export type Reproduction =
  { isReproduced: true; failures: TestFailure[] } | { isReproduced: false; why: WhyNotReproduced };

export function reproductionOf(evidence: Evidence): Reproduction {
  const { change } = evidence;
  const checks = evidence.checks.filter((check) => !isLint(check));
  const no = (why: WhyNotReproduced): Reproduction => ({ isReproduced: false, why });
  if (checks.length === 0 || change.changesSource || change.dependencyFiles.length > 0) return no('not_checked');

  const { newFailures, flaky, obstacles } = verdictOf({ evidence, withheld: [] });
  const isOwn = ({ check, test }: TestFailure): boolean => !isLint(check) && (!test || isOwnTest(check, change)(test));
  const own = newFailures.filter(isOwn);
  const failsOnBase = ({ check, test }: TestFailure): boolean => !test && !(check.base && hasPassed(check.base));
  const ran = ({ check, test, run }: TestFailure): boolean =>
    test ? test.status === 'failed' : check.role !== 'build' && failsByItself(run);
  const failures = own.filter((failure) => ran(failure) && !failsOnBase(failure));
  if (failures.length > 0) return { isReproduced: true, failures };

  if (own.some(failsOnBase)) return no('fails_anyway');
  if (own.length > 0) return no('not_loaded');
  if (flaky.some(isOwn)) return no('unsteady');
  const passes = checks.some((check) => (check.head.tests ? ownTestPassed(check, change) : hasPassed(check.head)));
  return no(passes && obstacles.length === 0 ? 'passes' : 'not_run');
}
