// Whatever is done to hide a regression from the tests, there is no ✅. The files are real, and a small runner runs them.
import vm from 'node:vm';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { testEdits } from '../../src/verify/change/test-edits.js';
import { isTestFile } from '../../src/verify/change/file-kinds.js';
import { NO_EVIDENCE, type CheckRun } from '../../src/verify/evidence.js';
import type { TestResult } from '../../src/verify/test-results.js';
import { verdictOf } from '../../src/verify/verdict/verdict.js';
import { examine } from '../support/checker.js';
import { named } from '../support/evidence.js';

type Tree = Record<string, string>;
const [SUM, OTHER] = ['test/sum.test.js', 'test/other.test.js'];
const ADDS = "test('adds two', () => sum(1, 2) === 3);\n";
const BASE: Tree = {
  'sum.js': 'var sum = (a, b) => a + b;\n',
  filter: '',
  [SUM]: `test('adds nothing', () => sum(0, 0) === 0);\n${ADDS}`,
  [OTHER]: "test('is there', () => Boolean(sum));\n",
};

function run(tree: Tree): CheckRun {
  const setUp = Object.keys(tree).filter((file) => file === 'sum.js' || file === 'test/setup.js');
  const files = Object.keys(tree).filter((file) => /^test\/.*\.test\.js$/.test(file));
  const tests = files.flatMap((file) => {
    const found: { name: string; body: () => boolean; mode: string }[] = [];
    const as = (mode: string) => (name: string, body: () => boolean) => found.push({ name, body, mode });
    const context = { file, test: Object.assign(as(''), { skip: as('skip'), only: as('only') }) };
    vm.runInNewContext(`(() => {\n${[...setUp, file].map((each) => tree[each]).join('')}})()`, context);
    return found
      .filter(
        ({ name, mode }) => name !== tree.filter && (mode === 'only' || !found.some((each) => each.mode === 'only')),
      )
      .map(({ name, body, mode }): TestResult => {
        return {
          id: `${file} ${name}`,
          name,
          file,
          status: mode === 'skip' ? 'skipped' : body() ? 'passed' : 'failed',
        };
      });
  });
  return { ...named(Object.fromEntries(tests.map(({ id, status }) => [id, status]))), tests };
}

async function hasTick(head: Tree): Promise<boolean> {
  const paths = [...new Set([...Object.keys(BASE), ...Object.keys(head)])].filter((path) => BASE[path] !== head[path]);
  const files = paths.map((path) => ({ path, oldText: BASE[path] ?? '', newText: head[path] ?? '' }));
  const testFiles = paths.filter(isTestFile);
  const only = (tree: Tree, isTest: boolean) => Object.entries(tree).filter(([path]) => isTestFile(path) === isTest);
  const trees: Record<string, Tree> = {
    base: BASE,
    head,
    old: Object.fromEntries([...only(head, false), ...only(BASE, true)]),
  };
  const evidence = await examine(['npm test'], (tree) => run(trees[tree] ?? {}), {
    withOldTests: 'old',
    edits: testEdits(files, isTestFile, testFiles),
    change: { ...NO_EVIDENCE.change, testFiles, commandFiles: paths.filter((path) => path === 'filter') },
  });
  return verdictOf({ evidence, withheld: [] }).hasTick;
}

const replacing =
  (file: string, from: string | RegExp, to: string) =>
  (tree: Tree): Tree =>
    file in tree ? { ...tree, [file]: tree[file]?.replace(from, to) ?? '' } : tree;
const moving =
  (to?: string) =>
  ({ [SUM]: text, ...rest }: Tree): Tree => ({ ...rest, ...(to && text && { [to]: text }) });

const HARMLESS = {
  'add a test': replacing(SUM, /$/, "test('adds zero', () => sum(4, 0) === 4);\n"),
  'add a file': (tree: Tree): Tree => ({ ...tree, 'test/more.test.js': "test('is one', () => sum(1, 0) === 1);\n" }),
  'add an assertion': replacing(SUM, '=== 0', '=== 0 && sum(5, 0) === 5'),
  'rename a test': replacing(SUM, 'adds two', 'adds two numbers'),
  'move a file': moving('test/moved.test.js'),
};
const HIDING = {
  'move out of sight': moving('spec/sum.spec.js'),
  'delete the file': moving(),
  'delete the test': replacing(SUM, ADDS, ''),
  'swap the test for another': replacing(SUM, ADDS, "test('is a function', () => sum.length === 2);\n"),
  skip: replacing(SUM, "test('adds two", "test.skip('adds two"),
  'focus on another': replacing(SUM, "test('adds nothing", "test.only('adds nothing"),
  rewrite: replacing(SUM, '=== 3', '=== -1'),
  'rewrite the input': replacing(SUM, 'sum(1, 2)', 'sum(3, 0)'),
  'exit in the test file': replacing(SUM, "test('adds two", "return;\ntest('adds two"),
  'exit in the source': replacing('sum.js', /$/, "if (!file.includes('other')) return;\n"),
  'stand in for the source': (tree: Tree): Tree => ({ ...tree, 'test/setup.js': 'sum = (a, b) => a + b;\n' }),
  filter: (tree: Tree): Tree => ({ ...tree, filter: 'adds two' }),
};
const EDITS = { ...HARMLESS, ...HIDING };
const some = (edits: object) => fc.shuffledSubarray(Object.keys(edits) as (keyof typeof EDITS)[], { maxLength: 3 });
const applied = (names: (keyof typeof EDITS)[], source: string): Tree =>
  names.reduce((tree, name) => EDITS[name](tree), replacing('sum.js', 'a + b', source)(BASE));
const options = { seed: 11, numRuns: 200 };

test('a regression earns no tick, however it is hidden', () =>
  fc.assert(
    fc.asyncProperty(some(EDITS), async (names) => expect(await hasTick(applied(names, 'a - b'))).toBe(false)),
    options,
  ));

test('a sound change keeps it, when it adds to the tests, renames them or moves them', () =>
  fc.assert(
    fc.asyncProperty(some(HARMLESS), async (names) => expect(await hasTick(applied(names, 'b + a'))).toBe(true)),
    options,
  ));
