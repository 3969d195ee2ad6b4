// What a change consists of, and two trees made from it: its tests without its fix, and its fix with the base's tests.
import { SUBMODULE_MODE, type Difference, type Entry, type Store } from '../../git/store.js';
import type { CheckDirectory, FileVersions } from '../../project/dependencies.js';
import { decoded } from '../../text/manifests.js';
import { changedFiles, type ChangedFile } from '../../git/changed-files.js';
import { commandFiles, decodedVersions } from './command-files.js';
import { holdsCommands } from './reachable-commands.js';
import type { ChangeFacts } from '../evidence.js';
import { isDocument, testFilesAmong } from './file-kinds.js';
import { declaringFiles, graftRustTests, isRustTestModule, splitRust } from './rust-tests.js';
import { writtenTests } from './test-changes.js';
import { testEdits, type TestEdits } from './test-edits.js';
import { graftRegistrations } from './test-registration.js';

interface Change extends CheckDirectory {
  base: string;
  tree: string;
}

/** A file of the base with only the tests changed. */
interface Graft {
  path: string;
  text: string;
}

/** What one changed file gives to the tree without the fix. */
interface TestSourceSplit {
  file: ChangedFile;
  hasTests: boolean;
  hasSource: boolean;
  graft?: Graft;
}

function splitOf(file: ChangedFile, files: ChangedFile[], isTest: (file: string) => boolean): TestSourceSplit {
  if (isTest(file.path)) return { file, hasTests: true, hasSource: false };
  const old = files.find(({ path }) => path === file.renamedFrom) ?? file;
  if (file.path.endsWith('.rs') && !file.renamedTo) {
    const [before, after] = [splitRust(old.oldText), splitRust(file.newText)];
    if (before.tests === after.tests) return { file, hasTests: false, hasSource: true };
    const graft = old.before && file.after && { path: old.path, text: graftRustTests(old.oldText, file.newText) };
    return { file, hasTests: true, hasSource: old !== file || before.product !== after.product, graft };
  }
  const tests = files.filter(({ path, before }) => !before && isTest(path)).map(({ path }) => path);
  const registered = graftRegistrations(file, tests);
  const graft = registered && { path: file.path, text: registered.text };
  return { file, hasTests: registered?.isWhole ?? false, hasSource: !registered?.isWhole, graft };
}

/**
 * The tests of a new Rust module have no old source to join. If they are the only ones, they are declared without it,
 * so that they are seen not to compile and are not taken to pass.
 */
function newRustModules(splits: TestSourceSplit[], isTest: (file: string) => boolean): Graft[] {
  const withTests = splits.filter(({ hasTests }) => hasTests);
  if (withTests.some(({ file, graft }) => graft ?? isTest(file.path))) return [];
  for (const { file } of withTests.filter(({ file }) => !file.before)) {
    for (const { parent, name } of declaringFiles(file.path).slice(-4)) {
      const owner = splits.find(
        ({ file }) => file.path === parent && file.before && file.newText.includes(`mod ${name};`),
      );
      if (!owner) continue;
      return [
        { path: file.path, text: splitRust(file.newText).tests },
        { path: parent, text: `${owner.file.oldText}\nmod ${name};\n` },
      ];
    }
  }
  return [];
}

async function entriesOf(store: Store, tree: string): Promise<Map<string, Entry>> {
  const lines = await store.git.fields(['ls-tree', '-r', '-z', tree]);
  return new Map(
    lines.map((line) => {
      const [mode = '', , oid = ''] = line.split(/\s/, 3);
      return [line.slice(line.indexOf('\t') + 1), { mode, oid }];
    }),
  );
}

async function versionsOf(store: Store, differences: Difference[]): Promise<FileVersions[]> {
  const entries = differences.flatMap(({ before, after }) => [before, after]);
  const oids = [...new Set(entries.flatMap((entry) => (entry && entry.mode !== SUBMODULE_MODE ? entry.oid : [])))];
  const texts = new Map((await store.readBlobs(oids)).map((blob, i) => [oids[i], decoded(blob.toString('latin1'))]));
  return differences.map(({ path, before, after }) => ({
    path,
    oldText: texts.get(before?.oid) ?? '',
    newText: texts.get(after?.oid) ?? '',
  }));
}

async function treeWith(
  store: Store,
  base: string,
  whole: Difference[],
  grafts: Graft[],
  files: ChangedFile[],
): Promise<string> {
  const oids = await store.writeBlobs(grafts.map(({ text }) => Buffer.from(text, 'latin1')));
  const grafted = grafts.map(({ path }, index) => ({
    path,
    after: { mode: files.find((file) => file.path === path)?.before?.mode ?? '100644', oid: oids[index] ?? '' },
  }));
  return whole.length + grafted.length > 0 ? store.treeWith(base, [...whole, ...grafted]) : base;
}

/** The new test files are left out, since they may need a helper's new version, unless a build or a script names them. */
function treeWithOldTests(
  store: Store,
  base: string,
  splits: TestSourceSplit[],
  commandFiles: string[],
): Promise<string> {
  const isRust = ({ file }: TestSourceSplit): boolean => file.path.endsWith('.rs');
  const sources = splits.filter(({ hasSource }) => hasSource);
  const namesNewTests = commandFiles.length > 0 || sources.some((split) => split.graft && !isRust(split));
  const whole = splits.filter(({ file, hasSource }) => hasSource || (namesNewTests && !file.before));
  const grafts = sources
    .filter((split) => split.hasTests && isRust(split) && split.file.before && split.file.after)
    .map(({ file }) => ({ path: file.path, text: graftRustTests(file.newText, file.oldText) }));
  const files = whole.map(({ file }) => file);
  return treeWith(store, base, files, grafts, files);
}

interface Analysis {
  facts: Omit<ChangeFacts, 'dependencyFiles'>;
  edits: TestEdits;
  withoutFix: string;
  withOldTests: string;
}

export async function analyseChange(store: Store, change: Change): Promise<Analysis> {
  const { base, tree } = change;
  const [files, entries] = await Promise.all([changedFiles(store, base, tree), entriesOf(store, tree)]);
  const changed = new Set(files.map(({ path }) => path));
  const rustFiles = [...changed].filter((path) => path.endsWith('.rs'));
  const parents = new Set(rustFiles.flatMap(declaringFiles).map(({ parent }) => parent));
  const context = [...entries]
    .filter(([path]) => !changed.has(path) && (holdsCommands(path) || parents.has(path)))
    .map(([path, entry]) => ({ path, before: entry, after: entry }));
  const unchanged = await versionsOf(store, context);
  const texts = [...files.map(decodedVersions), ...unchanged];

  const byPath = new Map(texts.map((file) => [file.path, file]));
  const testModules = rustFiles.filter((file) =>
    isRustTestModule(file, (path) => byPath.get(path)?.[entries.has(file) ? 'newText' : 'oldText'] ?? ''),
  );
  const isTestPath = testFilesAmong([...entries.keys(), ...changed]);
  const isTest = (file: string): boolean => isTestPath(file) || testModules.includes(file);
  const splits = files.map((file) => splitOf(file, files, isTest));
  const testFiles = splits.filter(({ hasTests }) => hasTests).map(({ file }) => file.path);

  // A helper that became part of the product is still needed by the tests that the change left alone.
  const whole = files.filter(({ path, renamedTo }) => isTest(path) && (!renamedTo || isTest(renamedTo)));
  const grafts = [...splits.flatMap(({ graft }) => graft ?? []), ...newRustModules(splits, isTest)];
  const changesSource = splits.some(({ hasSource }) => hasSource);
  const edits = testEdits(files, isTest, testFiles);
  const commands = commandFiles(
    texts.filter(({ path }) => !isTest(path) && !testFiles.includes(path)),
    change,
  );
  const isOnlyDocs = files.length > 0 && files.every(({ path }) => isDocument(path) && !isTest(path));
  return {
    facts: {
      testFiles,
      changesSource,
      ...(isOnlyDocs && { isOnlyDocs }),
      ...writtenTests(files, isTest),
      commandFiles: commands,
    },
    edits,
    withoutFix: changesSource ? await treeWith(store, base, whole, grafts, files) : tree,
    withOldTests: edits.rewritten.length > 0 ? await treeWithOldTests(store, base, splits, commands) : tree,
  };
}
