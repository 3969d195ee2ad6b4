// What a change does to the tests that were there. It reads text, so it knows conventions and not what a runner will do.
import { isFixtureOrExample } from '../../project/dependencies.js';
import { commandFiles, decodedVersions, isToolSettings } from './command-files.js';
import { hasTestName, isFixture, isSnapshot, testFilesAmong } from './file-kinds.js';
import { byAll, byKey, byName, byPlace, marksOf, declaredTestsOf, unpaired, versionsOf } from './test-versions.js';
import type { FileChange, Mark, MarkMatch, Version } from './test-versions.js';

export interface TestsInFile {
  path: string;
  /** Empty if the file as a whole is meant, or the names are unknown. */
  names: string[];
}

interface TestChanges {
  removed: TestsInFile[];
  /** Also by an `.only` on other tests. */
  skipped: TestsInFile[];
  expectations: TestsInFile[];
  configuration: string[];
}

/** Which tests a change adds or edits. */
export function writtenTests(
  files: readonly FileChange[],
  isTest: (file: string) => boolean,
): { writesTests: boolean; editedTests: string[] } {
  const [before, after] = versionsOf(files, isTest);
  const [gone, written] = unpaired(declaredTestsOf(before), declaredTestsOf(after), byAll);
  const places = new Set(written.map(byPlace));
  const edited = gone.filter((test) => places.has(byPlace(test))).map(byName);
  // A test may also be a plain script, or get its cases from a table outside it.
  const checksMore = after.some((version, index) => {
    const { path, source, declared } = version;
    const old = before[index];
    if (!old || source.normalised() === old.source.normalised() || files[index]?.renamedFrom) return false;
    if (declared.length === 0)
      return (
        source.text !== '' &&
        (hasTestName(path) ||
          (/(^|\/)tests?\/[^/]+$/.test(path) &&
            !/help|util|common|support|conftest/.test(path) &&
            /\bassert/.test(source.code)))
      );
    return unpaired(old.marks(TABLE_ROW), version.marks(TABLE_ROW), byKey)[1].length > 0;
  });
  return { writesTests: written.length > 0 || checksMore, editedTests: [...new Set(edited.filter(Boolean))] };
}

const SKIP =
  /\b(?:it|test|describe|suite|context)(?:\.\w+)*\.(?:skip|only|todo|failing|fails|fixme)\b|(?<![\w.])(?:x(?:it|test|describe|context)\b(?=\s*[(."])|f(?:it|describe)(?=\(\s*"))|\b(?:skip|only|todo)(?<=\b(?:it|test|describe|suite)\(\s*"+\s*,\s*\{[^{}]{0,200})\s*:(?!\s*false)|\bmark\.(?:skip|xfail)\b|@(?:unittest\.)?(?:skip|expectedFailure)\b|#\[ignore|@(?:Disabled|Ignore)\b|\[Ignore\b|\bSkip\s*=|\bDISABLED_|@tag :skip/g;
/** These usually come with a condition, which is nothing to remark on in a new test. */
const CONDITIONAL_SKIP =
  /\b(?:t|this|ctx|context|pytest)\.(?:skip|todo|xfail|importorskip)\(|\.(?:skipif|skipIf|runIf|skipUnless|skipTest)\b|@skip(?:If|Unless)|\bSkipTest\b|\b[tb]\.Skip(?:f|Now)?\(|@(?:Disabled|Enabled)\w+|\bassume(?:True|False)\(|\bGTEST_SKIP|markTest(?:Skipped|Incomplete)|(?<=^[ \t]*)(?:skip|pending)(?= "|$)|\bcfg_attr\(.*\bignore\b|\bcollect_ignore/gm;
const ASSERTION =
  /\b(?:(?:debug_)?[aA]ssert\w*\b(?!\s*(?:=|from\b|[,};]))(?<!^[ \t]*(?:import|use|from) .{0,200})|expect(?:[A-Z]\w*)?\s*[({](?<!\.expect\((?="+\)))|refute\w*|(?:EXPECT|ASSERT|REQUIRE|CHECK)\w*\(|require\.[A-Z]|pytest\.(?:raises|warns)|t\.(?:is|not|ok|true|false|throws|same|match|\w*[eE]qual)\w*\(|(?:strict|deep|deepStrict)Equal\(|(?:want|expected)\w*\s*(?::=|=(?!=)|:))|(?<=^[ \t]*)\S.{0,200}\.should\b|\bif (?=.*\{\s*t\.(?:Error|Fatal))/gm;
const TABLE_ROW = /(?<=^[ \t]+)[[({](?=.*[\])}],?[ \t]*$)/gm;

function byFile(marks: Omit<Mark, 'key'>[]): TestsInFile[] {
  return [...new Set(marks.map(({ path }) => path))].map((path) => ({
    path,
    names: [...new Set(marks.flatMap((mark) => (mark.path === path && mark.name) || []))],
  }));
}

export function newSkips(before: Version[], after: Version[]): MarkMatch[] {
  // A decorator's statement is its condition, and a new condition may skip more. A call's would be the whole test.
  const kindOf = ({ path, match, key }: MarkMatch): string =>
    path.endsWith('.py') && /if|unless/i.test(match) ? key : match;
  const added = (pattern: RegExp): MarkMatch[] =>
    unpaired(
      marksOf(before, pattern),
      marksOf(after, pattern),
      (mark) => `${byPlace(mark)}${kindOf(mark)}`,
      (mark) => `${mark.name}${kindOf(mark)}`,
    )[1];
  const existing = new Set(before.flatMap(({ path, declared }) => declared.map(({ name }) => byPlace({ path, name }))));
  const isOld = (mark: Mark): boolean =>
    mark.name ? existing.has(byPlace(mark)) : before.some(({ path, source }) => path === mark.path && source.text);
  return [...added(SKIP), ...added(CONDITIONAL_SKIP).filter(isOld)];
}

function lostExpectations(before: Version[], after: Version[]): Mark[] {
  const [assertions] = unpaired(marksOf(before, ASSERTION), marksOf(after, ASSERTION), byAll, byKey);
  // A formatter may have joined a row with others, or spread it over several lines.
  const now = after.map(({ source }) => source.normalised()).join('\n');
  const [rows] = unpaired(marksOf(before, TABLE_ROW), marksOf(after, TABLE_ROW), byKey);
  return [...assertions, ...rows.filter(({ key }) => !now.includes(key))];
}

function losesLines(oldText: string, newText: string): boolean {
  const lines = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);
  return unpaired(lines(oldText), lines(newText), (line) => line)[0].length > 0;
}

export function testChanges(files: readonly FileChange[], checks: readonly string[]): TestChanges {
  const isTest = testFilesAmong(files.map(({ path }) => path));
  const [before, after] = versionsOf(files, isTest);
  // The same test elsewhere was moved, and the same body under another name was renamed.
  const [removed] = unpaired(declaredTestsOf(before), declaredTestsOf(after), byAll, byPlace, byKey, byName);
  const deleted = files.filter(
    ({ path, oldText, newText, renamedTo }, index) =>
      hasTestName(path) &&
      !isFixture(path) &&
      oldText &&
      !newText &&
      (renamedTo ? !isTest(renamedTo) : before[index]?.tests.length === 0),
  );
  const gone = new Set([...removed, ...deleted].map(byPlace));
  const remaining = new Set(after.flatMap(({ path, source }) => (source.text ? path : [])));
  const snapshots = files.filter(({ path, oldText, renamedTo }) => {
    const newText = files.find((file) => file.path === (renamedTo ?? path))?.newText ?? '';
    return isSnapshot(path) && losesLines(oldText, newText);
  });

  const texts = files.filter(({ path }) => !isTest(path)).map(decodedVersions);
  const settings = files.filter(
    ({ path, oldText }) =>
      isToolSettings(path) && !isFixtureOrExample(path, { checks, directory: '' }) && (oldText || !isTest(path)),
  );
  return {
    removed: byFile([...removed, ...deleted]),
    skipped: byFile(newSkips(before, after)),
    expectations: byFile([
      ...lostExpectations(before, after).filter((mark) => !gone.has(byPlace(mark)) && remaining.has(mark.path)),
      ...snapshots,
    ]),
    configuration: [...new Set([...commandFiles(texts, { checks }), ...settings.map(({ path }) => path)])],
  };
}
