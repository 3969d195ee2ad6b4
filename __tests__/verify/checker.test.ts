// Which runs the checker makes. The trees are names, and each command's result on each is given.
import { expect, test } from '@jest/globals';
import type { CheckRuns, Plan } from '../../src/verify/run/check-runs.js';
import { Checker, type Examination } from '../../src/verify/run/checker.js';
import { NO_EVIDENCE, type CheckRun } from '../../src/verify/evidence.js';
import { verdictOf } from '../../src/verify/verdict/verdict.js';
import { exit, named, WITH_TESTS } from '../support/evidence.js';

/** By `tree: command`. The last result of a list repeats. */
type Results = Record<string, CheckRun | CheckRun[]>;

async function examine(checks: string[], results: Results, more: Partial<Examination> = {}, isIsolated = true) {
  const made: string[] = [];
  const run = (tree: string, command: string): CheckRun => {
    const key = `${tree}: ${command}`;
    const list = [results[key] ?? exit(0)].flat();
    const result = list[made.filter((other) => other === key).length] ?? list.at(-1);
    made.push(key);
    return { ...(result as CheckRun), command };
  };
  const runs = {
    all: async (tree: string, plan: Plan) => plan.map((command) => (command ? run(tree, command) : undefined)),
    inCleanState: (tree: string, use: (run: unknown) => unknown) => use(async (command: string) => run(tree, command)),
    focus: (check: string) => (check === 'test' ? { command: 'focused', isIsolated } : undefined),
    keepGoing: (check: string) => (check === 'test' ? ['test --all'] : undefined),
  } as unknown as CheckRuns;
  const change = { ...NO_EVIDENCE.change, ...WITH_TESTS };
  const evidence = await new Checker(
    checks.map((command) => ({ command, role: command === 'lint' ? 'lint' : undefined })),
    runs,
  ).examine({ tree: 'head', base: 'base', change, ...more });
  return [verdictOf({ evidence, withheld: [] }).verification, made];
}

const GREEN = named({ old: 'passed', new: 'passed' });
const RED = named({ old: 'passed', new: 'failed' });
const PROVE = { withoutFix: 'tests' };

test('the proof builds, runs only the new tests twice, and then the same with the fix', async () => {
  const results = { 'head: test': GREEN, 'tests: focused': RED, 'head: focused': GREEN };
  expect(await examine(['build', 'test'], results, PROVE)).toEqual([
    'fail_then_pass',
    ['head: build', 'head: test', 'tests: build', 'tests: focused', 'tests: focused', 'head: build', 'head: focused'],
  ]);
});

test('tests are not run on what a failed build left', async () => {
  const results = { 'head: test': GREEN, 'tests: build': exit(2, { problem: 'not_loaded' }), 'tests: focused': RED };
  expect(await examine(['build', 'test'], results, PROVE)).toEqual([
    'passed',
    ['head: build', 'head: test', 'tests: build'],
  ]);
});

test('a flaky test in a process of its own is run again alone, and the base is spared', async () => {
  expect(await examine(['test'], { 'head: test': RED, 'head: focused': GREEN })).toEqual([
    'passed',
    ['head: test', 'head: focused'],
  ]);
});

test('a test that passes alone, and fails whenever it shares its process, is a failure', async () => {
  expect(
    await examine(['test'], { 'head: test': RED, 'head: focused': GREEN, 'base: test': GREEN }, {}, false),
  ).toEqual(['failed', ['head: test', 'head: focused', 'head: test', 'base: test']]);
});

test('a new failure behind an old one that stops the run is found', async () => {
  const stopped = named({ old: 'failed' }, { stoppedEarly: true });
  const [verification] = await examine(['test'], {
    'head: test': stopped,
    'head: focused': stopped,
    'base: test': stopped,
    'head: test --all': named({ old: 'failed', later: 'failed', new: 'passed' }),
    'base: test --all': named({ old: 'failed', later: 'passed' }),
  });
  expect(verification).toBe('failed');
});

test('a check that timed out or could not start is not run again', async () => {
  const results = { 'head: slow': exit(null), 'base: slow': exit(null) };
  expect(await examine(['slow'], results, PROVE)).toEqual(['inconclusive', ['head: slow', 'base: slow']]);
});

test('a linter that was red already is run on the base alone, and has no part in the proof', async () => {
  const lint = exit(1, { lines: ['old.js: unused name'] });
  const results = {
    'head: lint': lint,
    'base: lint': lint,
    'head: test': GREEN,
    'tests: focused': RED,
    'head: focused': GREEN,
  };
  expect(await examine(['lint', 'test'], results, PROVE)).toEqual([
    'fail_then_pass',
    ['head: lint', 'head: test', 'base: lint', 'tests: focused', 'tests: focused', 'head: focused'],
  ]);
});

test('a script that was edited after it was split into its commands is read again', async () => {
  const stopped = named({ old: 'failed' }, { stoppedEarly: true });
  const results: Record<string, CheckRun> = { test: stopped, unit: named({ old: 'failed' }), broken: exit(1) };
  let script = ['unit', 'fine'];
  const runs = {
    all: async (_: string, plan: Plan) =>
      plan.map((command) => command && { ...(results[command] ?? exit(0)), command }),
    focus: () => undefined,
    keepGoing: (check: string) => (check === 'test' ? script : undefined),
  } as unknown as CheckRuns;
  const checker = new Checker([{ command: 'test', role: 'test' }], runs);
  const verdictOn = async (tree: string): Promise<string> => {
    const evidence = await checker.examine({ tree, base: 'base', change: NO_EVIDENCE.change });
    return verdictOf({ evidence, withheld: [] }).verification;
  };
  expect(await verdictOn('first')).toBe('no_new_failures');
  script = ['unit', 'broken'];
  expect(await verdictOn('second')).toBe('failed');
});
