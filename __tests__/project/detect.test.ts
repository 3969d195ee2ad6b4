import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { checksFor, detectProject } from '../../src/project/detect.js';
import { scratchFolders, type Tree } from '../support/scratch.js';

const folderWith = scratchFolders();
const manifest = (more = {}): string => JSON.stringify({ scripts: { test: 'jest' }, ...more });

test.each<[string, Tree, string[]]>([
  ['nothing', {}, []],
  ['npm', { 'package.json': manifest() }, ['npm test']],
  ['npm with a byte-order mark', { 'package.json': '\uFEFF{}' }, []],
  ["npm's placeholder", { 'package.json': manifest({ scripts: { test: 'echo "Error: no test specified"' } }) }, []],
  ['a broken manifest', { 'package.json': '{' }, ['npm test']],
  ['pnpm', { 'package.json': manifest(), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  ['yarn', { 'package.json': manifest(), 'yarn.lock': '' }, ['yarn test']],
  [
    'a declared manager',
    { 'package.json': manifest({ packageManager: 'pnpm@9.0.0' }), 'yarn.lock': '' },
    ['pnpm test'],
  ],
  ['configured pytest', { 'pyproject.toml': '[tool.pytest.ini_options]' }, ['python3 -m pytest']],
  ['pytest in a nested suite', { 'tests/unit/test_a.py': '' }, ['python3 -m pytest']],
  ['pytest in a virtual environment', { 'test_a.py': '', '.venv/bin/python': '' }, ['.venv/bin/python -m pytest']],
  ['Python as a fixture', { 'tests/fixtures/test_a.py': '' }, []],
  ['Cargo', { 'Cargo.toml': '' }, ['cargo test']],
  ['Go, wrapped by make', { 'go.mod': '', Makefile: 'test:\n' }, ['go test ./...']],
  ['Maven', { 'pom.xml': '' }, ['mvn -B test']],
  ['Gradle', { 'build.gradle.kts': '' }, ['gradle test']],
  ['a wrapper that is not executable', { 'build.gradle': '', gradlew: '' }, ['sh ./gradlew test']],
  ['make', { Makefile: 'all:\r\nlint check: all\r\n' }, ['make check']],
  ['a make variable', { Makefile: 'test := 1\ncheck ::= 2\n.PHONY: test\n' }, []],
  ['two languages', { 'package.json': manifest(), 'Cargo.toml': '' }, ['npm test', 'cargo test']],
])('detects %s', (_name, files, checks) => {
  expect(detectProject(folderWith(files), '.').checks).toEqual(checks);
});

test('runs an executable wrapper directly', () => {
  const root = folderWith({ 'pom.xml': '', mvnw: '' });
  fs.chmodSync(path.join(root, 'mvnw'), 0o755);
  expect(detectProject(root, '.').checks).toEqual(['./mvnw -B test']);
});

test('passes over a loop of links', () => {
  const root = folderWith({ 'go.mod': '' });
  fs.symlinkSync('tests', path.join(root, 'tests'));
  expect(detectProject(root, '.').kinds).toEqual(['go']);
});

test('the nearest lock file names the package manager', () => {
  const root = folderWith({
    'pnpm-lock.yaml': '',
    'apps/a/package.json': manifest(),
    'apps/b/package.json': manifest(),
    'apps/b/package-lock.json': '',
  });
  expect(['apps/a', 'apps/b'].flatMap((folder) => detectProject(root, folder).checks)).toEqual([
    'pnpm test',
    'npm test',
  ]);
});

test('allows the scripts that check, and none that ships, never ends or widens the pattern', () => {
  const names = [
    'lint',
    'test:server',
    'test:observer',
    'test:watch',
    'build:serve',
    'build:deploy',
    'start',
    'test:; rm',
  ];
  const root = folderWith({
    'package.json': manifest({ scripts: Object.fromEntries(names.map((name) => [name, 'x'])) }),
  });
  expect(detectProject(root, '.').commands).toEqual([
    'npm run lint *',
    'npm run test:server *',
    'npm run test:observer *',
  ]);
});

test.each([
  [undefined, ['npm test']],
  [['None'], []],
  [['make'], ['make']],
])('verify: %j gives %j', (verify, checks) => {
  expect(checksFor(verify, { kinds: [], checks: ['npm test'], commands: [] })).toEqual(checks);
});
