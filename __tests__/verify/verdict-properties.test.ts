import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { trimmed } from '../../src/verify/verdict/trim.js';
import { evidenceOf, exit, named, WITH_TESTS } from '../support/evidence.js';
import { judge } from '../support/verdict.js';

describe('on any evidence', () => {
  const status = fc.constantFrom('passed', 'passed', 'failed', 'skipped', 'not_loaded', 'unfinished');
  const run = fc.oneof(
    fc.constantFrom(0, 1, null).map((code) => exit(code)),
    fc.dictionary(fc.constantFrom('old 1', 'old 2', 'new 1', 'new 2'), status).map((results) => named(results)),
  );
  const check = fc.record(
    { head: run, retry: run, base: run, control: run, withoutFix: fc.array(run, { maxLength: 2 }) },
    { requiredKeys: ['head', 'withoutFix'] },
  );
  const evidence = fc
    .tuple(fc.array(check, { maxLength: 2 }), fc.constantFrom({}, WITH_TESTS))
    .map(([checks, change]) => evidenceOf(checks, change));
  const options = { seed: 11, numRuns: 1500 };

  test('a green verdict takes a passing result for everything that failed with the change', () => {
    fc.assert(
      fc.property(evidence, (one) => {
        if (!['passed', 'fail_then_pass'].includes(judge(one).verification)) return;
        for (const { head, retry } of one.checks) {
          if (head.exitCode === 0 || retry?.exitCode === 0) continue;
          const results = [...(head.tests ?? []), ...(retry?.tests ?? [])];
          const failed = results.filter(({ status }) => status !== 'passed' && status !== 'skipped');
          expect(failed.length).toBeGreaterThan(0);
          for (const { id } of failed)
            expect(results).toContainEqual(expect.objectContaining({ id, status: 'passed' }));
        }
      }),
      options,
    );
  });

  test('trimming it for the proposal leaves the verdict as it was', () => {
    fc.assert(
      fc.property(evidence, (one) => void expect(judge(trimmed(one))).toEqual(judge(one))),
      options,
    );
  });
});
