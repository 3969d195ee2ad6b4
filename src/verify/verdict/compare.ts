// Sets the tests that ran with the change beside those of the base, and beside those that the change declares.
import type { Declared, TestEdits } from '../change/test-edits.js';
import type { ChangeFacts, CheckEvidence, CheckRun, Comparison, TestList } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { hasPassed, passedIn } from './runs.js';
import { hasTitle, isFixedTitle } from './same-test.js';

type Named = TestList['tests'][number];
type Fate = 'vanished' | 'removed' | undefined;

const MAX_NAMES = 30;

export const testsOf = (run: CheckRun | undefined): TestResult[] => run?.tests ?? [];

const hasRun = ({ status }: TestResult): boolean => status !== 'skipped';

const isDeclaredAs = (test: TestResult, { file, title }: Declared): boolean =>
  (test.file ?? file) === file && hasTitle(test.name, title);

/** They passed on the base, and with the change they neither passed nor failed. */
export function lostTests({ base, head, retry }: Pick<CheckEvidence, 'base' | 'head' | 'retry'>): TestResult[] {
  const ran = [...testsOf(head), ...testsOf(retry)].filter(hasRun);
  const ids = new Set(ran.map(({ id }) => id));
  return testsOf(base).filter(({ id, status }) => status === 'passed' && !ids.has(id));
}

/** They were reported with the change, and the base has no result for them. */
function freshTests({ base, head }: CheckEvidence): TestResult[] {
  const known = new Set(testsOf(base).map(({ id }) => id));
  return testsOf(head).filter(({ id }) => !known.has(id));
}

/** Whether the change has rewritten what the test expects, or may have. */
export function isRewritten({ file }: Named, { rewritten, rewrittenSupport }: TestEdits): boolean {
  return file === undefined || rewrittenSupport.length > 0 ? rewritten.length > 0 : rewritten.includes(file);
}

/** Nothing if it is there under another name: its file has gained as many tests as it lost, and none is gone from it. */
function fatesOf(check: CheckEvidence, change: ChangeFacts, edits: TestEdits): [TestResult, Fate][] {
  const [lost, fresh] = [lostTests(check), freshTests(check).filter((test) => hasRun(test) && !test.isWholeFile)];
  const heads = testsOf(check.head);
  const reported = new Set(heads.map(({ id }) => id));
  const cutShort = new Set(heads.filter(({ endedEarly }) => endedEarly).map(({ file }) => file));
  const files = new Set(heads.map(({ file }) => file));
  // The tests of a file that is gone may be in any other.
  const isReplaced = ({ file }: TestResult): boolean => {
    const isThere = (test: TestResult): boolean => !files.has(file) || test.file === file;
    const gained = fresh.filter(isThere);
    // A test that the change wrote is not an old one under a new name.
    const written = edits.added.filter((declared) => gained.some((test) => isDeclaredAs(test, declared)));
    return gained.length - written.length >= lost.filter(isThere).length;
  };
  const silent = edits.intact.filter((declared) => !heads.some((test) => isDeclaredAs(test, declared)));

  const fateOf = (test: TestResult): Fate => {
    const is = (declared: Declared): boolean => isDeclaredAs(test, declared);
    if (edits.removed.some(is)) return 'removed';
    if (edits.focuses || cutShort.has(test.file)) return 'vanished';
    // An example in a comment of the source.
    const isInSource = (file: string): boolean =>
      !change.testFiles.includes(file) && (file === test.file || test.name.includes(file));
    if (edits.files.some(isInSource)) return 'removed';
    // Its old version is run with the new commands and settings, and that shows whether they leave it out.
    if (isRewritten(test, edits) && !reported.has(test.id) && isReplaced(test)) return undefined;
    if (change.commandFiles.length > 0 || edits.changesSettings) return 'removed';
    if (!isRewritten(test, edits)) return 'vanished';
    const isThere = silent.some(is) && edits.rewrittenSupport.length === 0;
    return isThere ? 'vanished' : 'removed';
  };
  return lost.map((test) => [test, fateOf(test)]);
}

/** What passed on the base, and does not in the base's own version. `asked` are the tests that this was run for. */
export function changedExpectations({ base, oldTests }: CheckEvidence, asked: TestResult[]): Named[] {
  // There is no run if the step's `if` did not hold, and then nothing was seen to pass.
  const hasFailedWhole = !oldTests || (!oldTests.tests && !hasPassed(oldTests));
  if (hasFailedWhole && base && hasPassed(base)) return [{ name: base.command }];
  const passes = passedIn(oldTests);
  return asked.filter((test) => !passes(test));
}

/** `isVouchedFor` is a proof by something coarser than a test, such as a program, which may hold any of them. */
function unseenTests(checks: readonly CheckEvidence[], { added }: TestEdits, isVouchedFor: boolean): Named[] {
  const ran = checks.flatMap(({ head }) => testsOf(head)).filter(hasRun);
  if (isVouchedFor || !checks.some(({ head }) => head.tests)) return [];
  const reported = checks.flatMap(freshTests);
  const fresh = reported.filter(hasRun);
  const unclaimed = fresh.filter(({ name }) => !added.some(({ title }) => hasTitle(name, title)));
  const isSeen = (declared: Declared): boolean => {
    const { file, title } = declared;
    // A test may be declared in one file, and run from another that imports it or is compiled from it.
    const isNamesake = (test: TestResult): boolean =>
      test.file !== file && added.some((other) => other.file === test.file && other.title === title);
    if (fresh.some((test) => hasTitle(test.name, title) && !isNamesake(test))) return true;
    // It was skipped, so no other test can be taken for it.
    if (reported.some((test) => isDeclaredAs(test, declared))) return false;
    if (ran.some((test) => test.file === file && (test.isWholeFile || hasTitle(test.name, title)))) return true;
    return unclaimed.some((test) => test.file === undefined || (test.file === file && !isFixedTitle(title)));
  };
  return added.filter((declared) => !isSeen(declared)).map(({ file, title }) => ({ name: title || file, file }));
}

function listOf(all: Named[]): TestList | undefined {
  // Several jobs may run the same test.
  const tests = [...new Map(all.map(({ name, file }) => [`${file}\0${name}`, { name, file }])).values()];
  return tests.length > 0 ? { count: tests.length, tests: tests.slice(0, MAX_NAMES) } : undefined;
}

interface Compared {
  checks: readonly CheckEvidence[];
  change: ChangeFacts;
  edits: TestEdits;
  /** The checks in which a failure explains why tests did not run. */
  failing: readonly CheckEvidence[];
  changed: Named[];
  /** The tests that prove the fix. Nothing stands for a check without names. */
  proof: (TestResult | undefined)[];
}

export function compare({ checks, change, edits, failing, changed, proof }: Compared): Comparison {
  const fates = checks.filter((check) => !failing.includes(check)).flatMap((check) => fatesOf(check, change, edits));
  const having = (fate: Fate): TestResult[] => fates.filter((pair) => pair[1] === fate).map(([test]) => test);
  const titles = [...edits.added.map(({ title }) => title), ...change.editedTests];
  const isCoarse = (test: TestResult | undefined): boolean =>
    !test || (test.file === undefined && !titles.some((title) => hasTitle(test.name, title)));
  return {
    vanished: listOf(having('vanished')),
    removed: listOf(having('removed')),
    changed: listOf(changed),
    unseen: failing.length > 0 ? undefined : listOf(unseenTests(checks, edits, proof.some(isCoarse))),
  };
}
