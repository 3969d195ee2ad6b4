import { expect, test } from '@jest/globals';
import { commandFiles } from '../../../src/verify/change/command-files.js';

const SCRIPTS = { test: 'npm run unit && eslint src/a.js', unit: 'node scripts/run.js', docs: 'node scripts/docs.js' };
const manifest = (scripts = {}, rest = {}): string => JSON.stringify({ scripts: { ...SCRIPTS, ...scripts }, ...rest });

test.each([
  ['npm test', 'package.json', manifest(), manifest({ test: 'true' }), true],
  ['npm test', 'package.json', manifest(), manifest({ unit: 'true' }), true],
  ['npm test', 'package.json', manifest(), manifest({ pretest: 'rm -r test' }), true],
  ['npm test', 'package.json', manifest(), manifest({}, { jest: { bail: 1 } }), true],
  ['npm test', 'package.json', manifest(), manifest({ docs: 'x' }, { version: '2', dependencies: { a: '1' } }), false],
  ['npm test', 'a/package.json', manifest(), manifest({ test: 'true' }), false],
  ['pnpm -r test', 'a/package.json', manifest(), manifest({ test: 'true' }), true],
  ['turbo run test', 'a/package.json', manifest(), manifest({ unit: 'true' }), true],
  ['retry -n 2 npm test', 'package.json', manifest(), manifest({ unit: 'true' }), true],
  ['if [ -n "$CI" ]; then\n  npm test\nfi', 'scripts/run.js', 'a', 'b', true],
  ['"$ROOT/ci/check.sh"', 'ci/check.sh', 'a', 'b', true],
  ['npm test', 'scripts/run.js', 'a', 'b', true],
  ['npm test', 'scripts/docs.js', 'a', 'b', false],
  ['npm test', 'src/a.js', 'a', 'b', false],
  ['npm test', 'jest.config.mjs', '', 'b', true],
  ['npm test', 'fixtures/x/jest.config.mjs', '', 'b', false],
  ['npm test', 'Makefile', 'a', 'b', false],
  ['make check', 'Makefile', 'a', 'b', true],
  ['CI=1 ./ci/check.sh', 'ci/check.sh', 'a', 'b', true],
  ['pytest', 'pyproject.toml', '', '[tool.pytest.ini_options]\naddopts = "-k a"', true],
  ['pytest', 'pyproject.toml', '', '[tool.ruff]\nfix = true', false],
  ['pytest', 'setup.cfg', '[metadata]\na = 1', '[metadata]\na = 1\n[tool:pytest]\naddopts = -k a', true],
  ['mvn test', 'pom.xml', '<a/>', '<skipTests>true</skipTests>', true],
  ['gradle test', 'build.gradle', '', 'test.enabled = false', true],
  ['gradle test', 'build.gradle', '', 'testImplementation "org.jetbrains:kotlin-test:1"', false],
])('%s, with %s from %j to %j: %s', (check, path, oldText, newText, expected) => {
  const others = path === 'package.json' ? [] : [{ path: 'package.json', oldText: manifest(), newText: manifest() }];
  const found = commandFiles([{ path, oldText, newText }, ...others], { checks: [check], directory: '' });
  expect(found).toEqual(expected ? [path] : []);
});

test.each([
  ['make check', 'Makefile', 'check: a.out\n%.out:\n\t@$(PYTHON) tools/run.py $@\n\tnpm run unit\n'],
  ['sh ci.sh', 'ci.sh', 'if true; then\n  python tools/run.py\nfi\nnpm run unit'],
  ['rake', 'Rakefile', 'task :default do\n  sh "python tools/run.py"\n  sh "npm run unit"\nend'],
])('`%s` leads on through %s', (check, path, text) => {
  const changed = ['tools/run.py', 'scripts/run.js', 'scripts/docs.js'].map((file) => ({
    path: file,
    oldText: 'a',
    newText: 'b',
  }));
  const same = Object.entries({ [path]: text, 'package.json': manifest() }).map(([file, each]) => ({
    path: file,
    oldText: each,
    newText: each,
  }));
  expect(commandFiles([...changed, ...same], { checks: [check], directory: '' })).toEqual([
    'tools/run.py',
    'scripts/run.js',
  ]);
});
