import { describe, expect, test } from '@jest/globals';
import type { Declared, TestEdits } from '../../src/verify/change/test-edits.js';
import type { ChangeFacts, CheckEvidence, CheckRun } from '../../src/verify/evidence.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { changedExpectations, compare } from '../../src/verify/verdict/compare.js';
import { evidenceOf, exit, NO_EDITS, type Check } from '../support/evidence.js';
import { result, runOf } from '../support/verdict.js';

interface Given extends Partial<TestEdits> {
  change?: Partial<ChangeFacts>;
  proof?: (TestResult | undefined)[];
}

function compared(given: Check | Check[], { change: facts, proof = [], ...edits }: Given = {}) {
  const { checks, change } = evidenceOf(given, facts);
  const failing = checks.filter(({ head }) => head.exitCode !== 0);
  return compare({ checks, change, edits: { ...NO_EDITS, ...edits }, failing, changed: [], proof });
}

type Row = [string, Check | Check[], Given, Record<string, string[]>];
const table = (rows: Row[]): void =>
  test.each(rows)('%s', (_, checks, given, expected) => {
    const lists = Object.entries(compared(checks, given));
    const names = lists.flatMap(([kind, list]) => (list ? [[kind, list.tests.map(({ name }) => name)]] : []));
    expect(Object.fromEntries(names)).toEqual(expected);
  });

const skipped = (id: string): TestResult => result(id, { status: 'skipped' });
const failed = (id: string): TestResult => result(id, { status: 'failed' });
const declared = (...ids: string[]): Declared[] =>
  ids.map((id) => result(id)).map(({ file = '', name }) => ({ file, title: name }));

describe('a test that passed on the base', () => {
  const others = ['a.js: stays', 'b.js: is apart'];
  const base = runOf('a.js: adds', ...others);
  const now = (...tests: (string | TestResult)[]): Check => ({ base, head: runOf(...others, ...tests) });
  const inA = { files: ['a.js'], rewritten: ['a.js'], change: { testFiles: ['a.js'] } };
  const intact = declared('a.js: stays', 'a.js: adds');
  const helper = { rewritten: ['helper.js'], rewrittenSupport: ['helper.js'] };
  const [vanished, removed] = [{ vanished: ['adds'] }, { removed: ['adds'] }];
  const moved = (...tests: string[]): Check => ({ base, head: runOf('b.js: is apart', ...tests) });
  // prettier-ignore
  table([
    ['passes again', now('a.js: adds'), {}, {}],
    ['runs the second time', { ...now(), retry: base }, {}, {}],
    ['is not one that failed or was skipped there', { base: runOf(failed('adds'), skipped('halves')), head: runOf() }, {}, {}],
    ['is gone for no reason', now(), {}, vanished],
    ['is skipped for no reason', now(skipped('a.js: adds')), {}, vanished],
    ['is gone with all the names', { base: runOf('adds'), head: exit(0) }, {}, vanished],
    ['is gone from a check that fails', now(failed('b.js: breaks')), {}, {}],
    ['is gone beside another check that fails', [now(), { head: exit(1) }], {}, vanished],
    ['is gone in two jobs', [now(), now()], {}, vanished],
    ['is removed', now(), { removed: declared('a.js: halves', 'a.js: adds') }, removed],
    ['is removed, where no file is named', { base: runOf('adds'), head: runOf() }, { removed: declared('a.js: adds') }, removed],
    ['is gone, while others are removed', now(), { removed: declared('a.js: halves', 'b.js: adds') }, vanished],
    ['is shut out by `.only`', now(), { ...inA, focuses: true }, vanished],
    ['is cut off by an exit', now({ ...skipped('a.js: the rest'), endedEarly: true }), inA, vanished],
    ['is taken out, while another file exits', now({ ...skipped('b.js: the rest'), endedEarly: true }), inA, removed],
    ['is taken out of the script', now(), { change: { commandFiles: ['package.json'] } }, removed],
    ["is taken out by the runner's settings", now(), { changesSettings: true }, removed],
    ['is an example in a changed source file', now(), { files: ['c.js', 'a.js'] }, removed],
    ['is an example that is named after its source file', { base: runOf('lib.rs - sum'), head: runOf() }, { files: ['lib.rs'] }, { removed: ['lib.rs - sum'] }],
    ['is gone, while another source file changes', now(), { files: ['c.js'] }, vanished],
    ['is gone from a file that only gains tests', now('a.js: halves'), { ...inA, rewritten: [] }, vanished],
    ['is gone, while another file is rewritten', now(), { rewritten: ['b.js'] }, vanished],
    ['is skipped by the change', now(skipped('a.js: adds'), 'a.js: halves'), inA, removed],
    ['is skipped by something else in its file', now(skipped('a.js: adds')), { ...inA, intact }, removed],
    ['is renamed', now('a.js: sums'), inA, {}],
    ['is renamed, beside a change to the settings', now('a.js: sums'), { ...inA, changesSettings: true }, {}],
    ['is renamed, beside a new test', now('a.js: sums', 'a.js: halves'), { ...inA, added: declared('a.js: halves') }, {}],
    ['is renamed, while another file gains a test', now('a.js: sums', 'b.js: halves'), { ...inA, added: declared('b.js: halves') }, {}],
    ['is renamed, while another file loses one', { base, head: runOf('a.js: stays', 'a.js: sums') }, inA, { vanished: ['is apart'] }],
    ['is renamed, where no file is named', { base: runOf('adds'), head: runOf('sums') }, inA, {}],
    ['is gone, where no file is named', { base: runOf('adds'), head: runOf('sums') }, {}, vanished],
    ['is renamed and skipped', now(skipped('a.js: sums')), inA, removed],
    ['gives way to a script without tests', now(result('a.js: a.js', { isWholeFile: true })), inA, removed],
    ['is not made up for in another file', now('b.js: sums'), inA, removed],
    ['is not made up for by a new test', now('a.js: halves'), { ...inA, added: declared('a.js: halves') }, removed],
    ['is not made up for by a new test and a renamed one', { base, head: runOf('b.js: is apart', 'a.js: remains', 'a.js: halves') }, { ...inA, added: declared('a.js: halves') }, { removed: ['adds', 'stays'] }],
    ['is moved with its file', moved('c.js: sum > adds', 'c.js: sum > stays'), inA, {}],
    ['is moved out of sight', moved(), inA, { removed: ['adds', 'stays'] }],
    ['is moved out of sight, beside new tests', moved('b.js: halves', 'b.js: doubles'), { ...inA, added: declared('b.js: halves', 'b.js: doubles') }, { removed: ['adds', 'stays'] }],
    ['is still written there, and does not run', now(), { ...inA, intact: [...intact, ...declared('a.js: is for Windows')] }, vanished],
    ['is still written there, and only a new test runs', now('a.js: halves'), { ...inA, intact, added: declared('a.js: halves') }, vanished],
    ['is a row that was taken from a table', { base: runOf('a.js: adds 1', 'a.js: adds 2', 'a.js: stays'), head: runOf('a.js: adds 1', 'a.js: stays') }, { ...inA, intact }, { removed: ['adds 2'] }],
    ['is left out by a rewritten helper', now(), { ...helper, intact }, removed],
  ]);
});

describe('a test that the change adds', () => {
  const base = runOf('a.js: stays');
  const now = (...tests: (string | TestResult)[]): Check => ({ base, head: runOf('a.js: stays', ...tests) });
  const adding = (...ids: string[]): Given => ({ added: declared(...ids) });
  const one = adding('a.js: adds up');
  const unseen = { unseen: ['adds up'] };
  const also = (id: string, ...tests: TestResult[]): Check => ({ base: runOf(id), head: runOf(id, ...tests) });
  // prettier-ignore
  table([
    ['runs', now('a.js: sum > adds up', 'b.js: is new'), one, {}],
    ['does not run', now(), one, unseen],
    ['does not run, in any of the checks', [now(), { head: exit(0) }], one, unseen],
    ['is skipped', now(skipped('a.js: adds up')), one, unseen],
    ['is skipped in one job, and runs in another', [now(skipped('a.js: adds up')), now('a.js: adds up')], one, {}],
    ['is skipped, beside an old namesake', also('a.js: sum > adds up', skipped('a.js: mean > adds up'), skipped('a.js: is slow')), one, unseen],
    ['is skipped, where no file is named', now(skipped('adds up'), 'a new row'), one, unseen],
    ['runs from the file that it is compiled to', now('out.js: adds up'), one, {}],
    ['runs from a file that imports it and adds others', now('b.js: adds up', 'b.js: halves it'), adding('a.js: adds up', 'b.js: halves it'), {}],
    ['does not run, while a new namesake does', now('b.js: adds up'), adding('a.js: adds up', 'b.js: adds up'), unseen],
    ['does not run, while an old namesake does', also('b.js: adds up'), one, unseen],
    ['ran on the base too, from a loop', also('a.js: adds up', skipped('a.js: is slow')), one, {}],
    ['was skipped on the base too', { base: runOf(skipped('a.js: adds up')), head: runOf(skipped('a.js: adds up')) }, one, unseen],
    ['runs as part of a script', now(result('a.js: a.js', { isWholeFile: true })), one, {}],
    ['is a script that does not run', now(), { added: [{ file: 'b.js', title: '' }] }, { unseen: ['b.js'] }],
    ['has a title that is worked out', now('b.js: is new', 'a.js: 1 + 2'), adding('a.js: row.title'), {}],
    ['has such a title, and only other files gain tests', now('b.js: 1 + 2'), adding('a.js: row.title'), { unseen: ['row.title'] }],
    ['has such a title, and only other new tests run', now('a.js: adds up'), adding('a.js: row.title', 'a.js: adds up'), { unseen: ['row.title'] }],
    ['has a plain title, and another runs', now('a.js: 1 + 2'), one, unseen],
    ['is shown under another name, where no file is named', now('Adding up'), one, {}],
    ['cannot be missed where no check has names', { head: exit(0) }, one, {}],
    ['is not missed while a check fails', [now(), { head: exit(1) }], one, {}],
    ['may be in a check that failed without the fix', now(), { ...one, proof: [result('a.js: stays'), undefined] }, {}],
    ['may be in a program that failed without the fix', now(), { ...one, proof: [result('unit_tests')] }, {}],
    ['is not in an old test that failed without the fix', now(), { ...one, proof: [result('a.js: stays')] }, unseen],
    ['is not in another new one', now('TestHalf'), { ...adding('a.js: adds up', 'a.js: TestHalf'), proof: [result('TestHalf')] }, unseen],
    ['is not in an edited one', now(), { ...one, change: { editedTests: ['TestHalf'] }, proof: [result('TestHalf')] }, unseen],
  ]);
});

test('a list has the first 30 names, and counts namesakes in different files apart', () => {
  const tests = Array.from({ length: 31 }, (_, index) => ({ name: 'adds', file: `${index}.js` }));
  const base = runOf(...tests.map(({ name, file }) => `${file}: ${name}`));
  expect(compared({ base, head: runOf() }).vanished).toEqual({ count: 31, tests: tests.slice(0, 30) });
});

const BOTH = runOf('adds', 'halves');
const BASE_RED = runOf('adds', 'halves', failed('old'));
// prettier-ignore
test.each<[string, CheckRun | undefined, CheckRun | undefined, string[]]>([
  ['passes', BOTH, BOTH, []],
  ['fails', BOTH, runOf(failed('adds'), 'halves'), ['adds']],
  ['is skipped or missing', BOTH, runOf(skipped('adds')), ['adds', 'halves']],
  ['fails only where it did', BASE_RED, BASE_RED, []],
  ['does not compile', BOTH, exit(1), ['npm test']],
  ['does not compile, and the base was red', BASE_RED, exit(1), ['adds', 'halves']],
  ['is not run, since the `if` of its step does not hold', BOTH, undefined, ['npm test']],
  ['passes without names', exit(0), exit(0), []],
  ['fails without names', exit(0), exit(1), ['npm test']],
  ['fails, with no base to go by', undefined, exit(1), []],
])("the base's version of the tests %s", (_, base, oldTests, expected) => {
  const check: CheckEvidence = { head: BOTH, base, oldTests, withoutFix: [] };
  const asked = base?.tests?.filter(({ status }) => status === 'passed') ?? [];
  expect(changedExpectations(check, asked).map(({ name }) => name)).toEqual(expected);
});
