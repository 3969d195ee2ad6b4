// One test can have two ids: its name holds the time or a random value, or the change has moved its file.
import type { CheckRun } from '../evidence.js';
import type { TestResult } from '../test-results.js';

const VALUE = /[\w.:+-]+/g;
/** Shorter ones are more often the numbers of a table's rows. */
const MIN_VALUE_LENGTH = 6;

const withoutValues = (name: string): string =>
  name.replace(VALUE, (word) =>
    /\d/.test(word) && word.length >= MIN_VALUE_LENGTH ? word.replace(/[\da-z]*\d[\da-z]*/gi, '#') : word,
  );

/** `run`, in which each test that is one of `other`'s under another id has that id. `changed` are the change's files. */
export function withIdsOf(other: CheckRun, run: CheckRun, changed: readonly string[]): CheckRun {
  if (!run.tests || !other.tests) return run;
  const alone = (tests: TestResult[], rest: TestResult[]): Set<TestResult> => {
    const ids = new Set(rest.map(({ id }) => id));
    // What stands for a whole file is no test of it.
    return new Set(
      tests.filter(
        (test) => !ids.has(test.id) && !test.isWholeFile && !test.endedEarly && test.status !== 'not_loaded',
      ),
    );
  };
  const [ours, theirs] = [alone(run.tests, other.tests), alone(other.tests, run.tests)];
  const files = new Set(changed);
  const ids = new Map<TestResult, string>();

  /** In their order, where both runs have as many with the key. */
  const pairBy = (keyOf: (test: TestResult) => string | false): void => {
    const groups = new Map<string | false, [TestResult[], TestResult[]]>();
    for (const test of [...ours, ...theirs]) {
      const group = groups.get(keyOf(test)) ?? [[], []];
      group[ours.has(test) ? 0 : 1].push(test);
      groups.set(keyOf(test), group);
    }
    for (const [key, [tests, twins]] of groups) {
      if (key === false || tests.length !== twins.length) continue;
      for (const [index, test] of tests.entries()) {
        const twin = twins[index] as TestResult;
        ids.set(test, twin.id);
        ours.delete(test);
        theirs.delete(twin);
      }
    }
  };
  pairBy(({ file, name }) => `${file}\0${withoutValues(name)}`);
  pairBy(({ file, name }) => file !== undefined && files.has(file) && name.replace(file, ''));
  // The same code declares them, so whatever is in their names came from elsewhere.
  pairBy(({ file }) => file !== undefined && !files.has(file) && file);
  return { ...run, tests: run.tests.map((test) => ({ ...test, id: ids.get(test) ?? test.id })) };
}
