import path from 'node:path';
import { expect, test } from '@jest/globals';
import { Store } from '../../src/git/store.js';
import { analyseChange } from '../../src/verify/change/change-facts.js';
import type { ChangeFacts } from '../../src/verify/evidence.js';
import { PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

type Files = Record<string, string>;
const store = new Store(path.join(scratchFolders()(), 'store'), PLAIN_ENV);

async function treeOf(files: Files): Promise<string> {
  const oids = await store.writeBlobs(Object.values(files).map((text) => Buffer.from(text)));
  const entries = Object.keys(files).map((path, i) => ({ path, after: { mode: '100644', oid: oids[i] ?? '' } }));
  return store.treeWith('4b825dc642cb6eb9a060e54bf8d69288fbee4904', entries);
}

async function analyse(before: Files, after: Files): Promise<ChangeFacts & { withoutFix: Files }> {
  const [base, tree] = await Promise.all([treeOf(before), treeOf(after)]);
  const change = { base, tree, checks: ['npm test', 'ctest'], directory: '' };
  const { facts, withoutFix } = await analyseChange(store, change);
  const files: Files = {};
  for (const name of await store.git.fields(['ls-tree', '-rz', '--name-only', withoutFix]))
    files[name] = String(await store.fileAt(withoutFix, name));
  return { ...facts, withoutFix: files };
}

test('tests, moved tests and fixtures are applied, and nothing else', async () => {
  const tests = { 'test/b.js': "test('a', () => {});", 'test/fixtures/x/package.json': '{"dependencies":{"a":"1"}}' };
  const source = { 'a.js': 'old', 'run.js': 'old', 'package.json': '{"scripts":{"test":"node run.js"}}' };
  const after = { ...source, ...tests, 'a.js': 'new', 'run.js': 'new', 'requirements.txt': 'a' };
  expect(await analyse({ ...source, 'test/a.js': tests['test/b.js'] }, after)).toMatchObject({
    withoutFix: { ...source, ...tests },
    changesSource: true,
    writesTests: false,
    commandFiles: ['run.js'],
  });
});

const TRAPS = `const A: &str = r#"" #[cfg(test)] mod x { "#;\n/* /* } */ #[test] */\nfn c<'a>(_: &'a str) -> [char; 3] { ['{', '\\'', 'é'] }\n`;
const rust = (value: number, tests: string): string => `${TRAPS}fn f() -> u8 { ${value} }\n${tests}`;
const MODULE = '\n/// Tests.\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() { assert_eq!(f(), "}"); }\n}\n';

test.each([
  ['a new module', '', MODULE],
  ['an edited module', MODULE.replace('"}"', '0'), MODULE],
  ['a bare function', '', '\n#[tokio::test]\nasync fn a() {}\n'],
  ['a nested module', 'mod m {}', `mod m {${MODULE}}`],
])('Rust tests are grafted on to the old source: %s', async (_, before, after) => {
  expect(await analyse({ 'src/lib.rs': rust(1, before) }, { 'src/lib.rs': rust(2, after) })).toMatchObject({
    withoutFix: { 'src/lib.rs': rust(1, after) },
    testFiles: ['src/lib.rs'],
    changesSource: true,
    writesTests: true,
  });
});

test('a Rust test alone changes no source', async () => {
  expect((await analyse({ 'a.rs': rust(1, '') }, { 'a.rs': rust(1, MODULE) })).changesSource).toBe(false);
});

test('a Rust test module in a file of its own is applied with its declaration', async () => {
  const [declaration, own] = ['\n#[cfg(test)]\nmod checks;\n', { 'src/checks.rs': '#[test]\nfn a() {}' }];
  const { withoutFix } = await analyse({ 'src/lib.rs': rust(1, '') }, { 'src/lib.rs': rust(2, declaration), ...own });
  expect(withoutFix).toEqual({ 'src/lib.rs': rust(1, declaration), ...own });
});

test('the tests of a new Rust module are applied without it', async () => {
  const { withoutFix } = await analyse({ 'src/lib.rs': '' }, { 'src/lib.rs': 'mod a;', 'src/a.rs': rust(1, MODULE) });
  expect(withoutFix).toEqual({ 'src/lib.rs': '\nmod a;\n', 'src/a.rs': MODULE.trim() });
});

test("a new test's registration is applied, and the build's other changes are not", async () => {
  const registration = '\nadd_executable(t tests/b.c)\n\nadd_test(NAME t COMMAND t)\n';
  const { withoutFix } = await analyse(
    { 'CMakeLists.txt': 'add_library(a a.c)' },
    { 'CMakeLists.txt': `add_library(a a.c fix.c)${registration}`, 'tests/b.c': 'int main;' },
  );
  expect(withoutFix['CMakeLists.txt']).toBe(`add_library(a a.c)${registration}`);
});
