import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { describeCalls } from '../../src/programs/describe.js';
import { everyCall, expandScript, type ShellCall } from '../../src/shell/expand.js';
import { scriptFiles } from '../support/script-files.js';

const FILES = scriptFiles({
  'package.json': {
    scripts: {
      pretest: 'tsc',
      test: 'jest',
      'a:1': 'one',
      'a:2': 'two',
      prepare: 'gen',
      prepublishOnly: 'no',
      loop: 'npm run loop',
    },
  },
  'web/package.json': { name: '@x/web', scripts: { test: 'vitest' } },
  'api/package.json': { name: 'api', scripts: { test: 'mocha' } },
  Makefile:
    'PY ?= python3\nRUN = $(PY) -m\ntest: lint\n\t@$(RUN) pytest \\\n\t  -q\nlint:\n\tcd a && ruff\n\tmypy $$X\n',
  justfile: 'check: fmt\n  cargo test\nfmt:\n  cargo fmt\n',
  'tox.ini': '[testenv]\ncommands = pytest {posargs:tests}\n[testenv:lint]\ncommands =\n  flake8\n',
  'composer.json': { scripts: { ci: ['@unit', 'phpcs'], unit: '@php vendor/bin/phpunit' } },
  'scripts/test': '#!/bin/sh\nP=""\nif a; then P=venv/bin/; fi\n${P}pytest "$@"',
});

const leaves = (calls: ShellCall[]): string[] =>
  everyCall(calls)
    .filter(
      ({ inner, words }) => inner.length === 0 && words.length > 0 && !/^(cd|pushd|popd|export)$/.test(words[0] ?? ''),
    )
    .map(({ words, directory }) => (directory === '.' ? '' : `${directory}: `) + words.join(' '));

test.each<[string, string[]]>([
  ['npm t -- -u', ['tsc', 'jest -u']],
  ['yarn --cwd web test a', ['web: vitest a']],
  ['pnpm -r test', ['web: vitest', 'api: mocha']],
  ['pnpm --filter @x/web test', ['web: vitest']],
  ['npm test -w api', ['api: mocha']],
  ['yarn workspace api test', ['api: mocha']],
  ['yarn workspaces foreach -A run test', ['web: vitest', 'api: mocha']],
  ['turbo run test', ['web: vitest', 'api: mocha']],
  ['run-s "a:*"', ['one', 'two']],
  ['concurrently -n x,y npm:a:1 "b c"', ['one', 'b c']],
  ['npm ci', ['gen']],
  ['yarn --frozen-lockfile', ['gen']],
  ['npm ci --ignore-scripts', ['npm ci --ignore-scripts']],
  ['npm i left-pad', ['npm i left-pad']],
  ['npm run loop', ['npm run loop']],
  ['make', ['a: ruff', 'mypy $X', 'pytest -q']],
  ['just check', ['cargo fmt', 'cargo test']],
  ['tox -e py312,lint', ['pytest tests', 'flake8']],
  ['composer ci', ['vendor/bin/phpunit', 'phpcs']],
  ['scripts/test -x -q', ['a', 'pytest -x -q']],
  ['bash -eo pipefail -c "cd web; npm test"', ['web: vitest']],
  ['(cd web; a); b; pushd api; c; popd; d', ['web: a', 'b', 'api: c', 'd']],
  ['cd web; cd "$GITHUB_WORKSPACE/api"; a', ['api: a']],
  ['test -z "$(gofmt -l .)"', ['gofmt -l .', 'test -z $(gofmt -l .)']],
  ['sudo -E env A=1 uvx ruff@1 check', ['ruff check']],
  ['export T="go test"; $T ${U:-./...} $GIVEN', ['go test ./... yes']],
  ['"$PIP" install a; ${PREFIX}pytest; $SUDO apt-get update', ['pip install a', 'pytest', 'apt-get update']],
])('%j runs %j', (script, expected) =>
  expect(leaves(expandScript(script, '', FILES, { GIVEN: 'yes' }))).toEqual(expected),
);

test.each([
  ['a && jest', false],
  ['jest || a', false],
  ['a || jest', true],
  ['[ -f a ] && jest', true],
  ['[[ -f a ]] && jest', true],
  ['if a; then npm test; fi', true],
  ['f() { jest; }', true],
])('in %j, jest is conditional: %s', (script, isConditional) => {
  expect(everyCall(expandScript(script, '.', FILES)).find(({ words }) => words[0] === 'jest')).toMatchObject({
    isConditional,
  });
});

test('what a background job starts is in the background', () => {
  expect(everyCall(expandScript('npm test & a', '.', FILES)).map(({ isBackground }) => isBackground)).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test('stays small where scripts or values multiply', () => {
  const scripts = Object.fromEntries(
    Array.from({ length: 40 }, (_, at) => [`s${at}`, `npm run s${at + 1};`.repeat(5)]),
  );
  expect(everyCall(expandScript('npm run s0', '.', scriptFiles({ 'package.json': { scripts } }))).length).toBeLessThan(
    20_000,
  );
  expect(expandScript(`A=a; ${'A="$A $A";'.repeat(100)} $A`, '.', FILES).at(-1)?.words.length).toBeLessThan(2000);
  expect(() => expandScript('$('.repeat(5000), '.', FILES)).not.toThrow();
});

test('never throws, whatever the script and the files hold', () => {
  const pieces = [
    ...'\n\t\0 "\'`\\$(){}[]<>|&;#=*:!-~/',
    '<<E',
    '$(',
    '${',
    '..',
    'if ',
    'then ',
    'fi',
    'case ',
    'cd ',
    'a',
    'test',
    'npm ',
    'run ',
    'yarn ',
    'make ',
    'tox ',
    'run-s ',
    'sh ',
    '-c ',
    'sudo ',
    './a.sh',
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, text, (script, other, directory) => {
      const files = scriptFiles({
        'package.json': { scripts: { test: other, a: script } },
        Makefile: `test:\n\t${other}`,
        'tox.ini': other,
        'a.sh': other,
      });
      for (const start of ['.', directory]) describeCalls(expandScript(script, start, files, { a: other }));
    }),
    { seed: 1, numRuns: 2000 },
  );
});
