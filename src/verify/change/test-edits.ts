// What a change's text does to tests. It says which runs to make and whom to blame. Only those runs earn a tick.
import { isToolSettings } from './command-files.js';
import { hasTestName, isCode, isFixture } from './file-kinds.js';
import { newSkips } from './test-changes.js';
import { byAll, byKey, byName, byPlace, declaredTestsOf, unpaired, versionsOf } from './test-versions.js';
import type { FileChange, Mark, Version } from './test-versions.js';

/** A test as its source names it. The title is empty for a file that is one test as a whole. */
export interface Declared {
  file: string;
  title: string;
}

export interface TestEdits {
  /** Every path of the change. */
  files: string[];
  added: Declared[];
  removed: Declared[];
  /** In a changed file, but as they were, and with no new skip in that file. */
  intact: Declared[];
  /** Tests, helpers and fixtures in which it does more than add whole tests. */
  rewritten: string[];
  /** Those of them that declare no test, and so may bear on any. */
  rewrittenSupport: string[];
  /** It adds an `.only`. */
  focuses: boolean;
  /** It changes a tool's settings, which may say what is a test. */
  changesSettings: boolean;
}

const FOCUS = /only|^f(it|describe)$/;
const declared = ({ path, name = '' }: Mark): Declared => ({ file: path, title: name });

function onlyAddsTests(old: Version, fresh: Version): boolean {
  const known = new Set(old.declared.map(({ name }) => name));
  let [rest, position] = ['', 0];
  for (const { start, end } of fresh.declared.filter(({ name }) => !known.has(name))) {
    if (start >= position) rest += fresh.source.normalised(position, start);
    position = Math.max(position, end);
  }
  return old.tests.length > 0 && rest + fresh.source.normalised(position) === old.source.normalised();
}

/** `testFiles` are those that hold tests, a source file with inline tests among them. */
export function testEdits(
  files: readonly FileChange[],
  isTest: (file: string) => boolean,
  testFiles: readonly string[],
): TestEdits {
  const [before, after] = versionsOf(files, isTest);
  const [removed, added] = unpaired(declaredTestsOf(before), declaredTestsOf(after), byAll, byPlace, byKey, byName);
  const skips = newSkips(before, after);
  const unchanged = new Set(declaredTestsOf(after).map(byAll));
  const all = files.flatMap((file, index) => {
    const [old, fresh] = [before[index], after[index]];
    if (!old || !fresh || !testFiles.includes(file.path)) return [];
    return { ...file, old, fresh, hasTests: old.tests.length + fresh.tests.length > 0 || hasTestName(file.path) };
  });
  // A new helper can stand in for the product, as a mock does. New data is read only by whatever asks for it.
  const rewritten = all.filter(({ path, oldText, old, fresh, hasTests }) =>
    oldText ? !onlyAddsTests(old, fresh) : isTest(path) && isCode(path) && !isFixture(path) && !hasTests,
  );
  const scripts = all.filter(
    ({ path, oldText, renamedFrom, fresh }) =>
      !oldText && !renamedFrom && hasTestName(path) && fresh.source.normalised() && fresh.declared.length === 0,
  );
  return {
    files: files.map(({ path }) => path),
    added: [...added.map(declared), ...scripts.map(({ path }) => ({ file: path, title: '' }))],
    removed: removed.map(declared),
    intact: declaredTestsOf(before)
      .filter((test) => unchanged.has(byAll(test)) && !skips.some(({ path }) => path === test.path))
      .map(declared),
    rewritten: rewritten.map(({ path }) => path),
    rewrittenSupport: rewritten.filter(({ hasTests }) => !hasTests).map(({ path }) => path),
    focuses: skips.some(({ match }) => FOCUS.test(match)),
    changesSettings: files.some(({ path }) => isToolSettings(path)),
  };
}
