import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { namesNewAddress } from '../../src/project/addresses.js';
import { declaredIn } from '../../src/project/packages/declared.js';
import { importsOnly } from '../../src/project/packages/managers/go.js';
import { withoutRequirement, withRequirement, withVersion } from '../../src/project/packages/rewrite.js';
import { parsePackage } from '../../src/tools/builtin/dependencies.js';

describe('withVersion', () => {
  test.each([
    [
      'requirements.txt',
      'Six[x]==1.0 ; os_name == "nt"  # why\r\nsixty==1\r\n',
      'Six[x]==2.5 ; os_name == "nt"  # why\r\nsixty==1\r\n',
    ],
    ['requirements.txt', '\uFEFFsix>=1,<2\n', '\uFEFFsix>=2.5\n'],
    [
      'pyproject.toml',
      '[project]\nkeywords = ["six"]\ndependencies = [\n  "six~=1.0",\n]\n',
      '[project]\nkeywords = ["six"]\ndependencies = [\n  "six~=2.5",\n]\n',
    ],
    [
      'pyproject.toml',
      '[dependency-groups]\ndev = ["a", \'six\']\n',
      '[dependency-groups]\ndev = ["a", \'six>=2.5\']\n',
    ],
    [
      'pyproject.toml',
      '[tool.poetry.dependencies]\nsix = { extras = ["x"], version = "^1" }\n',
      '[tool.poetry.dependencies]\nsix = { extras = ["x"], version = "^2.5" }\n',
    ],
    [
      'Cargo.toml',
      '[package]\nversion = "1"\n[dependencies.six]\nversion = "1"\nfeatures = ["a"]\n',
      '[package]\nversion = "1"\n[dependencies.six]\nversion = "2.5"\nfeatures = ["a"]\n',
    ],
    [
      'Cargo.toml',
      '[dependencies]\nsix.workspace = true\n[workspace.dependencies]\nsix = "~1" # why\n',
      '[dependencies]\nsix.workspace = true\n[workspace.dependencies]\nsix = "~2.5" # why\n',
    ],
    [
      'Cargo.toml',
      '[dependencies.six]\nversion = "1"\npackage = "other"\n',
      '[dependencies.six]\nversion = "2.5"\npackage = "other"\n',
    ],
  ])('%s: %j', (file, before, after) => {
    expect(withVersion(file, before, 'six', '2.5', false)).toBe(after);
  });
});

test.each([
  ['requirements.txt', 'a==1\r\nb'],
  ['requirements.txt', ''],
  ['pyproject.toml', '[project]\ndependencies = [\n    "a",\n]\n'],
  ['pyproject.toml', '[project]\ndependencies = []\n'],
])('a requirement is added to %s and removed again: %j', (file, text) => {
  const names = (content: string): string[] =>
    declaredIn(file, content)
      .map(({ name }) => name)
      .sort();
  const added = withRequirement(file, text, 'six==1.0');

  expect(names(added)).toEqual([...names(text), 'six']);
  expect(names(withoutRequirement(file, added, 'six'))).toEqual(names(text));
});

describe('parsePackage', () => {
  test.each([
    '-g',
    '--registry=x',
    './a',
    '../a',
    '/a',
    'a.tgz',
    'a@1.tgz',
    'a@file:b',
    'a@npm:b',
    'a@b/c',
    'git@host:a',
    'https://a/b',
    'a @ b',
    'a==1',
    'a\n',
    'a/../b',
  ])('refuses %j', (text) => expect(parsePackage(text)).toBeUndefined());

  test('what it takes holds nothing of an option, an address or the shell', () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab1@/.-:^~ ;$[]=\n'), maxLength: 10 });
    fc.assert(
      fc.property(text, (input) => {
        const { name = 'a', version = '1' } = parsePackage(input) ?? {};
        expect(name).toMatch(/^@?\w[^\s:;$=@]*$/);
        expect(version).toMatch(/^[~^]?\d[^\s:;$=@/]*$/);
      }),
      { seed: 1, numRuns: 5000 },
    );
  });
});

test("of a Go file, only its imports' paths are kept", () => {
  const source =
    '// import "a"\npackage x\n\nimport "C"\nimport (\n\tq "b.c/d" // "e"\n\t"./f"\n)\n\nvar s = `\nimport "g"\n`\n';

  expect(importsOnly(source)).toBe('package p\nimport _ "C"\nimport _ "b.c/d"\n');
});

test("another tool's table does not hide uv's settings", () => {
  expect(
    namesNewAddress({ path: 'pyproject.toml', oldText: '', newText: '[pnpm]\n[tool.uv]\nhttps-proxy = "host:1"\n' }),
  ).toBe(true);
});
