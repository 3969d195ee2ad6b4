import { describe, expect, test } from '@jest/globals';
import type { Proposal } from '../../src/proposal/proposal.js';
import { checksTable } from '../../src/report/checks-table.js';
import { verdictText } from '../../src/report/verdict-text.js';
import { NO_EVIDENCE, type Evidence } from '../../src/verify/evidence.js';
import { evidenceOf, exit, named, NEW_TESTS, WITH_TESTS } from '../support/evidence.js';

const textOf = (evidence: Evidence, withheld: Proposal['withheld'] = []): string =>
  verdictText({ evidence, withheld, stop: { reason: 'finished', detail: '' } });

const GREEN = named({ new: 'passed', old: 'passed' });
const RED = named({ new: 'passed', old: 'failed' });
const NEW_FAILS = named({ new: 'failed' });
const FOCUSED = { command: 'node --test new' };
const tried = (...withoutFix: Evidence['checks'][number]['withoutFix']): Evidence =>
  evidenceOf({ head: GREEN, withoutFix }, WITH_TESTS);

describe('a green verdict', () => {
  test.each<[string, Evidence, RegExp]>([
    [
      "the change's proof",
      tried(NEW_FAILS, NEW_FAILS),
      /1 test fails without the fix[^]*own test files.*\n\n- `new` in/,
    ],
    [
      'an existing proof',
      evidenceOf({ head: GREEN, withoutFix: [RED, RED] }),
      /Existing tests, failing without the change.*\n\n- `old`/,
    ],
    ['an existing proof beside new tests', tried(RED, RED), /Existing tests.* only the change's tests applied/],
    [
      'proof without names',
      evidenceOf({ head: exit(0), withoutFix: [exit(1), exit(1)] }),
      /exit code alone:\n\n- `npm test` exited with 1/,
    ],
    ['not_tried', tried(), /No run was made to prove/],
    ['only_tests', evidenceOf({ head: GREEN }, { ...WITH_TESTS, changesSource: false }), /Only tests changed/],
    ['not_loaded', tried(named({ new: 'not_loaded' })), /Nothing proves[^]*`new` .* did not load/],
    ['unfinished', tried(exit(null)), /Nothing proves[^]*`npm test` timed out/],
    ['no_test_failed', tried(exit(2)), /no test was seen to fail[^]*exited with 2/],
    ['unsteady', tried(NEW_FAILS, GREEN), /did not fail again[^]*Flaky.*\n\n- `new` .*, with only/],
    [
      'tests_not_run',
      evidenceOf({ head: named({ old: 'passed' }), withoutFix: [exit(0)] }, WITH_TESTS),
      /no test from `test\/new/,
    ],
    ['whole checks that pass anyway', tried(GREEN), /whole checks also pass with only the change's tests/],
    [
      'own tests that pass anyway',
      tried(named({ new: 'passed' }, FOCUSED)),
      /test files, run apart from the rest of `npm test`, also pass/,
    ],
    [
      'a selection of no tests',
      tried(named({}, FOCUSED)),
      /reported no test that ran without the fix, so nothing proves/,
    ],
    ['a flaky test', evidenceOf({ head: RED, retry: GREEN }), /flaky results aside[^]*- `old`/],
  ])('%s', (_, evidence, words) => {
    expect(textOf(evidence)).toMatch(/^✅/);
    expect(textOf(evidence)).toMatch(words);
  });
});

describe('any other verdict', () => {
  const missing = exit(127, { problem: 'not_started' });
  const stopped = { ...RED, stoppedEarly: true };
  const compared = (kind: string): Evidence =>
    evidenceOf({ head: GREEN }, {}, { comparison: { [kind]: { count: 40, tests: [{ name: 'sum' }] } } });
  const onlyOld = named({ old: 'failed' });
  test.each<[string, Evidence, RegExp]>([
    ['none', NO_EVIDENCE, /untested/],
    [
      'an altered command',
      evidenceOf({ head: exit(0), withoutFix: [exit(1)] }, { commandFiles: ['Makefile'] }),
      /^⚠️.*only an exit code was seen[^]*alters what the checks run, in `Makefile`/,
    ],
    ['an exit code alone', evidenceOf({ role: 'test', head: exit(0) }), /^⚠️.*only an exit code was seen/],
    ['no test at all', evidenceOf({ head: named({}) }), /no test that ran:\n\n- `npm test`/],
    [
      'changed expectations',
      compared('changed'),
      /^⚠️.*what existing tests expect\.\n\nExpectations changed.*\n\n- `sum`/,
    ],
    [
      'removed tests',
      compared('removed'),
      /^⚠️.*40 tests that passed on the base no longer run\.\n\n.*\(40 tests\):\n\n- `sum`/,
    ],
    ['new tests that did not run', compared('unseen'), /^⚠️.*40 new tests were not seen to run[^]*- `sum`/],
    ['vanished tests', compared('vanished'), /^❌ Tests that passed on the base no longer run[^]*- `sum`/],
    ['no test passes', evidenceOf({ head: onlyOld, base: onlyOld }), /- No test passes here/],
    [
      'old failures',
      evidenceOf({ head: RED, base: onlyOld, withoutFix: [NEW_FAILS, NEW_FAILS] }, WITH_TESTS),
      /^⚠️ The checks fail, but[^]*`new`[^]*on the base and[^]*`old`/,
    ],
    [
      'old failures without proof',
      evidenceOf({ head: RED, base: RED, withoutFix: [RED] }),
      /also fails with the whole change/,
    ],
    ['a new failure', evidenceOf({ head: RED, base: GREEN }), /^❌[^]*`old` .* failed. On the base it passed/],
    [
      'an edited failure',
      evidenceOf({ head: NEW_FAILS, base: NEW_FAILS }, { ...WITH_TESTS, editedTests: ['new'] }),
      /but the change edits it/,
    ],
    [
      'a red base without names',
      evidenceOf({ head: exit(1), base: exit(1) }),
      /already failing.*cannot tell old failures from new/,
    ],
    [
      'lacksOwnTests',
      evidenceOf({ head: named({ old: 'failed', other: 'passed' }), base: onlyOld }, WITH_TESTS),
      /not ready.*own tests was seen to pass/,
    ],
    ['fixesNothing', evidenceOf({ head: RED, base: RED, start: RED }, {}, { repair: {} }), /not ready.*repair/],
    ['not_started', evidenceOf({ head: missing, base: missing }), /- Install what `npm test` needs/],
    ['timed_out', evidenceOf({ head: exit(null), base: exit(null) }), /- Raise `verify_timeout_minutes`.*`npm test`/],
    ['stopped_early', evidenceOf({ head: stopped, base: stopped }), /make `npm test` go on/],
    [
      'dependencies',
      evidenceOf({ head: GREEN }, { dependencyFiles: ['go.mod'] }),
      /- Install the dependencies named in `go.mod`/,
    ],
  ])('%s', (_, evidence, words) => {
    expect(textOf(evidence)).toMatch(words);
    expect(textOf(evidence) + checksTable(evidence)).not.toContain('✅');
  });

  test('a withheld file leaves no claim of proof', () => {
    const text = textOf(tried(NEW_FAILS, NEW_FAILS), [{ path: 'a.js', reason: 'it is protected' }]);
    expect(text).toContain('Make the change to `a.js` by hand');
    expect(text).not.toContain(NEW_TESTS);
  });

  test("one check's red base says nothing of another", () => {
    const lint = { command: 'lint' };
    const evidence = evidenceOf([
      { head: exit(0), base: exit(1) },
      { head: exit(1, lint), base: exit(0, lint) },
    ]);
    expect(textOf(evidence)).toBe(
      '❌ The checks fail.\n\nWith this change:\n\n- `lint` exited with 1. It passes on the base.',
    );
  });
});

test('names stay text, and lists are bounded', () => {
  const names = Array.from(
    { length: 500 },
    (_, index) => [`\`\n# @all\u202E fixes #7 ${index} ${'x'.repeat(900)}`, 'failed'] as const,
  );
  const text = textOf(evidenceOf({ head: named(Object.fromEntries(names)) }));
  expect(text).not.toMatch(/^#|fixes #7|\u202E/m);
  expect(text).toMatch(/- `` ` ⏎ # @all[^]*and 49\d more$/);
  expect(text.length).toBeLessThan(2500);
});

test('the table tells a selection from the whole check, and folds the logs', () => {
  const text = checksTable(evidenceOf({ head: RED, withoutFix: [named({ new: 'failed' }, FOCUSED)] }));
  expect(text).toContain(
    '| a selection failed (exit 1) in 1.2 s: 1 test, 1 failing | failed (exit 1) in 1.2 s: 2 tests',
  );
  expect(text).toContain('the output');
  expect(text.replace(/<details>[^]*?<\/details>/g, '')).not.toContain('the output');
});

test('a linter alone earns no ✅, and what was not judged is named', () => {
  const missing = exit(127, { command: 'ruff check', problem: 'not_started' });
  const leftOut = [{ command: 'docker compose run tests', reason: 'it needs Docker' }];
  const checks = [
    { role: 'types' as const, head: exit(0, { command: 'mypy' }) },
    { role: 'lint' as const, head: missing, base: missing },
  ];
  const text = verdictText({
    evidence: evidenceOf(checks, {}, { leftOut }),
    withheld: [],
    stop: { reason: 'finished', detail: '' },
  });
  expect(text).not.toContain('✅');
  expect(text).toMatch(
    /none of them is known to run tests[^]*`ruff check` could not start[^]*`docker compose run tests`, because it needs Docker/,
  );
});
