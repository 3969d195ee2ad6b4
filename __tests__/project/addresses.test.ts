import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { namesNewAddress } from '../../src/project/addresses.js';

const manifest = (spec: string, more = {}): string =>
  JSON.stringify({ dependencies: { a: '^1.0.0', b: spec }, ...more });
const lock = (resolved: string, more = {}): string =>
  JSON.stringify({
    packages: { 'node_modules/a': { resolved, integrity: `sha512-${resolved.length}//A==`, ...more } },
  });
const ON_REGISTRY = 'https://registry.example/a/-/a-1.0.0.tgz';
const BASE: Record<string, string> = {
  'package.json': manifest('1.0.0'),
  'package-lock.json': lock(ON_REGISTRY, { funding: { url: 'https://other.example/a' } }),
  'Cargo.toml': '[dependencies]\na = "1"\n',
  'go.mod': 'module m\nrequire example.com/a v1.0.0 // indirect\n',
  'pyproject.toml': '[project]\ndependencies = ["a"]\n',
};
const isRefused = (path: string, newText: string): boolean =>
  namesNewAddress({ path, oldText: BASE[path] ?? '', newText });

test.each([
  ['package.json', manifest('>=2 <4 || next'), false],
  ['package.json', manifest('npm:@scope/c@^2', { homepage: 'https://other.example' }), false],
  ['package.json', manifest('workspace:^'), false],
  ['package.json', manifest('file:vendor/b'), false],
  ['package.json', manifest('someone/b'), true],
  ['package.json', manifest(ON_REGISTRY), true],
  ['package.json', manifest('2', { overrides: { a: { c: 'someone/c' } } }), true],
  ['package.json', manifest('2', { packageManager: 'pnpm@https://other.example/p.tgz' }), true],
  ['package.json', '{ "dependencies": ', true],
  ['package-lock.json', lock(ON_REGISTRY.replace('1.0', '2.0'), { deprecated: 'See https://other.example' }), false],
  ['package-lock.json', lock(ON_REGISTRY.replace('registry', 'other')), true],
  ['package-lock.json', lock('https://registry.example/anything'), true],
  ['package-lock.json', lock(`${ON_REGISTRY}?a-1.tgz`), true],
  ['package-lock.json', lock(ON_REGISTRY, { dependencies: { homepage: 'https://other.example/x' } }), true],
  ['Cargo.toml', '[package]\nrepository = "https://other.example"\n[dependencies]\na = "2"\n', false],
  ['Cargo.toml', '[dependencies]\na = { git = "https://other.example/a" }\n', true],
  ['go.mod', 'module m\nrequire example.com/a v1.1.0 // indirect\n', false],
  ['pyproject.toml', '[project]\ndependencies = ["a @ https://other.example/a.whl"]\n', true],
  ['pnpm-workspace.yaml', 'catalog:\n  a: ^2\n', false],
  ['pnpm-workspace.yaml', 'httpsProxy: other.example:443\n', true],
  ['pnpm-lock.yaml', 'a: { tarball: "/\\t/other.example/a.tgz" }\n', true],
  ['bun.lockb', 'x', true],
])('%s as %s: %s', (path, text, expected) => {
  expect(isRefused(path, text)).toBe(expected);
});

test('no escape hides an address', () => {
  const address = 'https://other.example/a-1.0.0.tgz';
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: address.length }), (escapes) => {
      const spelled = [...address].map((c, i) => (escapes[i] ? `\\u00${c.charCodeAt(0).toString(16)}` : c)).join('');
      expect(isRefused('package-lock.json', lock('X').replace('X', spelled))).toBe(true);
      expect(isRefused('yarn.lock', `a@1:\n  resolved "${spelled}"\n`)).toBe(true);
    }),
    { seed: 11 },
  );
});
