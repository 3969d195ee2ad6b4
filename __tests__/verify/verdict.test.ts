import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { ChangeFacts, Evidence } from '../../src/verify/evidence.js';
import { trimmed } from '../../src/verify/verdict/trim.js';
import { verdictOf, type Finding } from '../../src/verify/verdict/verdict.js';
import { evidenceOf, exit, named, WITH_TESTS, type Check } from '../support/evidence.js';

const names = (findings: Finding[]): string[] => findings.map(({ test, run }) => test?.name ?? run.command);

function judge(evidence: Evidence, withheld: { path: string }[] = []) {
  const { proof, newFailures, oldFailures, flaky, obstacles, ...rest } = verdictOf({ evidence, withheld });
  return {
    ...rest,
    proof: names(proof),
    newFailures: names(newFailures),
    oldFailures: names(oldFailures),
    flaky: names(flaky),
    obstacles: obstacles.map(({ kind }) => kind),
  };
}

type Row = [string, Check | Check[], Partial<ChangeFacts>, Partial<ReturnType<typeof judge>>];
const table = (rows: Row[]): void =>
  test.each(rows)('%s', (_, checks, change, expected) => {
    expect(judge(evidenceOf(checks, change))).toMatchObject(expected);
  });

const GREEN = named({ old: 'passed', new: 'passed' });
const RED = named({ new: 'failed' });
const unproven = (whyUnproven: ReturnType<typeof judge>['whyUnproven']) =>
  ({ verification: 'passed', isReady: true, proof: [], whyUnproven }) as Row[3];

describe('when all passes', () => {
  const notLoaded = exit(1, { problem: 'not_loaded' });
  // prettier-ignore
  table([
    ['no check', [], {}, { verification: 'none', isReady: true }],
    ['a test that failed twice is proof', { head: GREEN, withoutFix: [RED, RED], control: GREEN }, WITH_TESTS, { verification: 'fail_then_pass', proof: ['new'] }],
    ['an exit code stands in for names', { head: exit(0), withoutFix: [exit(1), exit(1)] }, {}, { verification: 'fail_then_pass', proof: ['npm test'] }],
    ['but not where the runner gives names', { head: GREEN, withoutFix: [exit(1)] }, WITH_TESTS, unproven('no_test_failed')],
    ['nor if it failed to load', { head: exit(0), withoutFix: [notLoaded] }, WITH_TESTS, unproven('not_loaded')],
    ['nor if it timed out', { head: exit(0), withoutFix: [exit(null)] }, {}, unproven('unfinished')],
    ['nor if the command was altered', { head: exit(0), withoutFix: [exit(1)] }, { commandFiles: ['package.json'] }, unproven('command_changed')],
    ['a suite replaced by `true` proves nothing', { head: exit(0), withoutFix: [RED] }, { commandFiles: ['package.json'] }, unproven('command_changed')],
    ['a test that did not load', { head: GREEN, withoutFix: [named({ new: 'not_loaded' })] }, WITH_TESTS, unproven('not_loaded')],
    ['a test that timed out', { head: GREEN, withoutFix: [named({ new: 'unfinished' })] }, WITH_TESTS, unproven('unfinished')],
    ['a test that is skipped with the change', { head: named({ new: 'skipped' }), withoutFix: [RED] }, WITH_TESTS, unproven('no_test_failed')],
    ['a failure by chance', { head: GREEN, withoutFix: [RED, GREEN] }, WITH_TESTS, { ...unproven('unsteady'), flaky: ['new'] }],
    ['a test that fails alone even with the fix', { head: GREEN, withoutFix: [RED, RED], control: RED }, WITH_TESTS, unproven('unsteady')],
    ['tests that pass anyway', { head: GREEN, withoutFix: [GREEN] }, WITH_TESTS, unproven('pass_anyway')],
    ['tests that no check runs', { head: named({ old: 'passed' }), withoutFix: [named({ old: 'passed' })] }, WITH_TESTS, unproven('tests_not_run')],
    ['only tests changed', { head: GREEN }, { ...WITH_TESTS, changesSource: false }, unproven('only_tests')],
    ['no proof was tried', { head: GREEN }, {}, unproven('not_tried')],
  ]);
});

describe('when something fails', () => {
  const oldRed = named({ old: 'failed', new: 'passed' });
  const base = named({ old: 'failed' });
  const missing = exit(127, { problem: 'not_started' });
  const script = (message: string) =>
    exit(1, { tests: [{ id: 'a.js', name: 'a.js', status: 'failed', isWholeFile: true, message }] });
  // prettier-ignore
  table([
    ['an old failure beside a proven fix', { head: oldRed, base, withoutFix: [RED, RED] }, WITH_TESTS, { verification: 'no_new_failures', isReady: true, oldFailures: ['old'], proof: ['new'] }],
    ['a new failure beside an old one', { head: named({ old: 'failed', other: 'failed' }), base: named({ old: 'failed', other: 'passed' }) }, {}, { verification: 'failed', isReady: false, newFailures: ['other'], oldFailures: ['old'] }],
    ['a failure that the base was not asked about', { head: base }, {}, { verification: 'failed' }],
    ['an old failure that now fails to load', { head: named({ old: 'not_loaded', other: 'passed' }), base }, {}, { verification: 'failed' }],
    ['an old failure that the change edited', { head: named({ 'new sum': 'failed', new: 'passed' }), base: named({ 'new sum': 'failed' }) }, { ...WITH_TESTS, editedTests: ['sum'] }, { newFailures: ['new sum'] }],
    ['a script that fails at another assertion', { head: script('2 !== 3'), base: script('5 !== 6') }, {}, { verification: 'failed' }],
    ["the change's tests never ran", { head: named({ old: 'failed', other: 'passed' }), base }, WITH_TESTS, { verification: 'failed', lacksOwnTests: true }],
    ['an old failure that stops the rest', { head: { ...oldRed, stoppedEarly: true }, base }, {}, { verification: 'inconclusive', obstacles: ['stopped_early'] }],
    ['a check without names, even if it failed before', { head: exit(1), retry: exit(1), base: exit(1) }, {}, { verification: 'failed', oldFailures: [] }],
    ['a script that swallows the exit code', { head: { ...RED, exitCode: 0 }, base: GREEN }, {}, { verification: 'failed' }],
    ['a flaky test is no bar', { head: oldRed, retry: GREEN }, {}, { verification: 'passed', flaky: ['old'] }],
    ['nor is it proof', { head: RED, retry: GREEN, withoutFix: [RED, RED] }, WITH_TESTS, { verification: 'passed', proof: [] }],
    ['nor does it hide what fails after it', { head: RED, retry: { ...GREEN, exitCode: 1 }, base: GREEN }, {}, { verification: 'failed', newFailures: ['npm test'] }],
    ['a flaky check without names', { head: exit(1), retry: exit(0) }, {}, { verification: 'passed', flaky: ['npm test'] }],
    ['a runner that is missing on both trees', { head: missing, base: missing }, {}, { verification: 'inconclusive', isReady: false, obstacles: ['not_started'] }],
    ['a runner that the change took away', { head: missing, base: GREEN }, {}, { verification: 'failed' }],
    ['no test file loads on either tree', { head: named({ old: 'not_loaded' }), base: named({ old: 'not_loaded' }) }, {}, { obstacles: ['not_started'] }],
    ['a time-out on both trees', { head: exit(null), base: exit(null) }, {}, { verification: 'inconclusive', obstacles: ['timed_out'] }],
    ['a time-out after an old failure', { head: { ...oldRed, exitCode: null, timedOut: true }, base }, {}, { verification: 'failed' }],
    ['a real failure beside a check that cannot start', [{ head: missing, base: missing }, { head: RED, base: GREEN }], {}, { verification: 'failed' }],
    ['other dependencies', { head: GREEN, withoutFix: [RED, RED] }, { dependencyFiles: ['go.mod'] }, { verification: 'inconclusive', obstacles: ['dependencies'] }],
  ]);

  test('a withheld file', () => {
    expect(judge(evidenceOf({ head: GREEN }), [{ path: 'a' }])).toMatchObject({
      verification: 'inconclusive',
      isReady: false,
    });
  });

  test.each([
    ['nothing else passes', oldRed, {}, false],
    ['a test that failed now passes', named({ old: 'failed', new: 'failed' }), {}, true],
    ['`unless` now passes', oldRed, { unlessPasses: true }, true],
  ])('a repair with old failures, where %s', (_, start, repair, isReady) => {
    expect(judge(evidenceOf({ head: oldRed, base, start }, {}, { repair }))).toMatchObject({
      verification: 'no_new_failures',
      isReady,
    });
  });
});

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

test('an old test in the same file does not stand in for a new one that was skipped', () => {
  const before = { old: 'failed', 'new file, old test': 'passed' } as const;
  const evidence = evidenceOf({ head: named({ ...before, new: 'skipped' }), base: named(before) }, WITH_TESTS);
  for (const stored of [evidence, trimmed(evidence)])
    expect(judge(stored)).toMatchObject({ verification: 'failed', lacksOwnTests: true });
});
