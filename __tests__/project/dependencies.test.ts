import { expect, test } from '@jest/globals';
import { dependencyFiles } from '../../src/project/dependencies.js';
import { decoded } from '../../src/text/manifests.js';

const differs = (path: string, oldText: string, newText: string, checks = ['npm test'], directory = ''): boolean =>
  dependencyFiles([{ path, oldText, newText }], { checks, directory }).length > 0;

// In each, 1.0.0 is the project's own version and 2.0.0 is that of a dependency.
test.each([
  ['package.json', '{"version":"1.0.0","dependencies":{"a":"2.0.0"}}'],
  ['package-lock.json', '{"packages":{"":{"version":"1.0.0"},"node_modules/a":{"version":"2.0.0"}}}'],
  ['npm-shrinkwrap.json', '{"version":"1.0.0","dependencies":{"a":{"dependencies":{"b":{"version":"2.0.0"}}}}}'],
  ['pnpm-lock.yaml', 'lockfileVersion: 1.0.0\npackages:\n  a@2.0.0: {}\n'],
  ['yarn.lock', '"me@workspace:.":\n  version: 1.0.0\n\n"@s/a@npm:^2":\n  version: 2.0.0\n'],
  ['bun.lock', '{"workspaces":{"":{"version":"1.0.0",},},"packages":{"a":["a@2.0.0",""],}}'],
  ['deno.jsonc', '{ // me\n"version":"1.0.0","imports":{"a":"jsr:a@2.0.0"}}'],
  ['requirements/dev.txt', '# for 1.0.0\na==2.0.0\n'],
  ['pyproject.toml', '[project]\nversion = "1.0.0"\ndependencies = ["a>=2.0.0"]\n[tool.x]\ny = "1.0.0"\n'],
  ['setup.cfg', '[metadata]\nversion = 1.0.0\n[options]\ninstall_requires =\n  b\n  a>=2.0.0\n'],
  ['setup.py', 'setup(\n  install_requires=[\n"a[x]>=2.0.0",\n],\n  version="1.0.0",\n)'],
  ['uv.lock', '[[package]]\nversion = "1.0.0"\nsource = { editable = "." }\n[[package]]\nversion = "2.0.0"\n'],
  ['Pipfile', '[scripts]\nv = "echo 1.0.0"\n[packages]\na = "==2.0.0"\n'],
  ['Cargo.toml', '[package]\nversion = "1.0.0"\n[dependencies]\na = "2.0.0"\nb = { path = "b", version = "1.0.0" }'],
  ['Cargo.lock', '[[package]]\nversion = "1.0.0"\n[[package]]\nversion = "2.0.0"\nsource = "registry"\n'],
  ['go.mod', 'module a\nretract v1.0.0\nrequire (\n\ta.io/b v2.0.0 // indirect\n)\n'],
  ['pom.xml', '<version>1.0.0</version><a.v>2.0.0</a.v><dependency><version>${a.v}</version></dependency>'],
  ['build.gradle.kts', 'version = "1.0.0"\ndependencies {\n  implementation("a:b:2.0.0")\n}'],
  ['a.gemspec', 's.version = "1.0.0"\ns.add_dependency "a", "2.0.0"'],
  ['Gemfile.lock', 'PATH\n  specs:\n    me (1.0.0)\n\nGEM\n  specs:\n    a (2.0.0)\n'],
  ['composer.json', '{"version":"1.0.0","require":{"a/b":"2.0.0"}}'],
  ['tests/A.Tests/A.csproj', '<Version>1.0.0</Version><PackageReference Include="a" Version="2.0.0" />'],
  ['mix.exs', 'version: "1.0.0"\n[{:a, "~> 2.0.0"}]'],
])('%s is compared by the dependencies that it names', (path, text) => {
  expect(differs(path, text, text.replaceAll('1.0.0', '1.1.0'))).toBe(false);
  expect(differs(path, text, decoded(`\xef\xbb\xbf${text.replaceAll('\n', '\r\n')}\r\n`))).toBe(false);
  expect(differs(path, text, text.replace('2.0.0', '2.1.0'))).toBe(true);
});

const NAMES_ONE = '{"dependencies":{"a":"1"}}';

test.each([
  ['order', 'package.json', '{"dependencies":{"a":"1","b":"1"}}', '{"dependencies":{"b":"1","a":"1"}}', false],
  ['spaces', 'requirements.txt', 'a >= 1\nb', 'b\na>=1', false],
  ['a new manifest that names nothing', 'a/package.json', '', '{"type":"module","dependencies":{}}', false],
  ['a broken manifest', 'package.json', '{}', '{', true],
  ['a fixture', 'test/fixtures/x/package.json', '', NAMES_ONE, false],
  ['an example', 'examples/x/package.json', '', NAMES_ONE, false],
  ['a package', 'packages/x/package.json', '', NAMES_ONE, true],
])('%s', (_, path, before, after, expected) => {
  expect(differs(path, before, after)).toBe(expected);
});

test('an example counts if the checks run there', () => {
  expect(differs('examples/x/package.json', '', NAMES_ONE, ['cd examples/x && npm test'])).toBe(true);
  expect(differs('examples/x/package.json', '', NAMES_ONE, ['npm test'], 'examples/x')).toBe(true);
  expect(differs('docs/requirements.txt', '', 'a', ['pytest'])).toBe(false);
});
