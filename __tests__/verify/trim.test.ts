import { expect, test } from '@jest/globals';
import type { CheckEvidence, CheckRun } from '../../src/verify/evidence.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { trimmed } from '../../src/verify/verdict/trim.js';
import { evidenceOf, exit, type Check } from '../support/evidence.js';
import { result, runOf } from '../support/verdict.js';

const trim = (check: Check) => trimmed(evidenceOf(check, { testFiles: ['own.js'] })).checks[0] as CheckEvidence;
const names = (run: CheckRun | undefined) => run?.tests?.map(({ name }) => name);
const many = (count: number, prefix: string, more: Partial<TestResult> = {}): TestResult[] =>
  Array.from({ length: count }, (_, index) => result(`${prefix} ${index}`, more));

test('of old tests, what stays is a failure, an early end, and the first that passed', () => {
  const head = runOf(
    result('skipped', { status: 'skipped' }),
    'first',
    'second',
    result('failed', { status: 'failed' }),
    result('cut off', { status: 'skipped', endedEarly: true }),
  );
  expect(names(trim({ head }).head)).toEqual(['first', 'failed', 'cut off']);
});

test.each(['retry', 'base', 'start', 'control', 'oldTests'] as const)('a failure in `%s` stays in every run', (key) => {
  const run = runOf('first', 'second', result('third', { status: 'failed' }));
  const check = trim({ head: runOf('first', 'second', 'third'), [key]: run });
  for (const each of [check.head, check[key]]) expect(names(each)).toEqual(['first', 'third']);
});

test("200 of the change's tests that passed stay, and 200 that were skipped", () => {
  const [passed, skipped] = [many(201, 'own.js: passed'), many(201, 'own.js: skipped', { status: 'skipped' })];
  const failed = result('own.js: failed', { status: 'failed' });
  expect(trim({ head: runOf(failed, ...passed, ...skipped) }).head.tests).toEqual([
    failed,
    ...passed.slice(0, 200),
    ...skipped.slice(0, 200),
  ]);
});

test('50 messages stay, and those by which one failure is told from another', () => {
  const failure = { status: 'failed', message: 'wrong' } as const;
  const told = [
    result('script', { ...failure, isWholeFile: true }),
    result('file', { ...failure, status: 'not_loaded' }),
  ];
  const failures = many(51, 'test', failure);
  const { tests } = trim({ head: runOf(...failures, ...told) }).head;
  expect(tests?.filter(({ message }) => message)).toEqual([...failures.slice(0, 50), ...told]);
});

test('a long message is cut', () => {
  const { tests } = trim({ head: runOf(result('adds', { status: 'failed', message: 'x'.repeat(9000) })) }).head;
  expect(tests?.[0]?.message?.length).toBeLessThan(2100);
});

test("of a linter's lines, the start of the first 50 new ones stays", () => {
  const lines = ['old', ...Array.from({ length: 51 }, () => 'x'.repeat(900))];
  const { head, base } = trim({ role: 'lint', head: exit(1, { lines }), base: exit(1, { lines: ['old'] }) });
  expect(head.lines).toEqual(Array.from({ length: 50 }, () => expect.stringMatching(/^x.{200,400}$/s)));
  expect(base?.lines).toEqual([]);
});
