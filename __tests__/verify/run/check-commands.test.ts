import { execFileSync } from 'node:child_process';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { quote } from '../../../src/shell/grammar.js';
import { focusedCommand, keepGoingCommands } from '../../../src/verify/run/check-commands.js';
import { commandOfParts, partsOf } from '../../../src/verify/run/check-steps.js';
import { scratchFolders } from '../../support/scratch.js';

const folder = scratchFolders();
const BIN = 'export PATH="$PWD/node_modules/.bin:$PATH"';
const JEST = '--coverage=false --passWithNoTests --runTestsByPath';

function placeWith(scripts: Record<string, string>, manifest = 'package.json') {
  return { root: folder({ [manifest]: `\uFEFF${JSON.stringify({ scripts })}` }), directory: '' };
}

function selecting(file: string) {
  const tests = ['jest', 'node-test'].map((runner) => ({
    id: `${runner}::::${file}::t`,
    name: 't',
    file,
    status: 'passed' as const,
  }));
  return { tests };
}

describe('a focused command', () => {
  test.each<[string, Record<string, string>, string]>([
    ['node --test', {}, 'node --test a.js'],
    ['CI=1 npx c8 --lines 90 node --test --import tsx "*.js"', {}, 'CI=1 npx node --test --import tsx a.js'],
    [
      'npm test',
      { pretest: 'tsc', test: 'eslint . && node --test && echo done', posttest: 'x' },
      `${BIN} && tsc && node --test a.js`,
    ],
    [
      'npm run -s unit -- --ci',
      { unit: 'cross-env TZ=UTC jest --coverage src' },
      `${BIN} && cross-env TZ=UTC jest --ci ${JEST} a.js`,
    ],
    ['A="b c" yarn test -i', { test: 'pnpm run unit', unit: 'jest' }, `${BIN} && A='b c' jest -i ${JEST} a.js`],
    [
      'bun run test',
      { test: 'run-s lint build unit', lint: 'tsc --noEmit', build: 'make', unit: 'jest' },
      `${BIN} && make && jest ${JEST} a.js`,
    ],
    [
      'npm test 2>&1 | tee log',
      { test: 'react-scripts test --env=jsdom' },
      `${BIN} && react-scripts test --env=jsdom ${JEST} a.js`,
    ],
    ['node --test other/ && node --test', {}, 'node --test a.js'],
  ])('of `%s` with %j', (check, scripts, command) => {
    expect(focusedCommand(check, placeWith(scripts), selecting('a.js'))).toBe(command);
  });

  test.each<[string, Record<string, string>]>([
    ['make test', {}],
    ['jest $FLAGS', {}],
    ['jest || true', {}],
    ['cd .. && jest', {}],
    ['jest --config ~/jest.js', {}],
    ['jest --unknown word', {}],
    ['npm test --workspaces', { test: 'jest' }],
    ['npm test', { test: 'npm test' }],
    ['npm test', { pretest: 'export A=$(pwd)', test: 'jest' }],
    ['bun test', { test: 'jest' }],
  ])('is not guessed for `%s` with %j', (check, scripts) => {
    expect(focusedCommand(check, placeWith(scripts), selecting('a.js'))).toBeUndefined();
  });

  test('starts in the package, names a file as a file, and can itself be focused', () => {
    const place = placeWith({ test: 'jest' }, 'web/package.json');
    const selection = selecting('web/-x $y.js');
    const command = focusedCommand('npm --prefix web test', place, selection) ?? '';
    expect(command).toBe(
      `cd ./web && export PATH="$PWD/node_modules/.bin:$PWD/../node_modules/.bin:$PATH" && jest ${JEST} './-x $y.js'`,
    );
    expect(focusedCommand(command, place, selection)).toBe(command);
  });
});

describe('a script with logic in it', () => {
  const scripts = { test: 'eslint . && jest', lint: 'eslint .' };
  const focused = (check: string) => focusedCommand(check, placeWith(scripts), selecting('a.js'));

  test.each([
    ['source env.sh && jest', `source env.sh && jest ${JEST} a.js`],
    [
      '# é\nexport A="$(pwd)"\nif [ -n "$A" ]; then\n  B=$A node --test \\\n  "*.js" 2>&1 | tee log\nfi\necho done',
      '# é\nexport A="$(pwd)"\nif [ -n "$A" ]; then\n  B=$A node --test a.js 2>&1 | tee log\nfi\necho done',
    ],
    ['set -x\n${PREFIX}jest --maxWorkers="$N" src', `set -x\n\${PREFIX}jest --maxWorkers="$N" ${JEST} a.js`],
    ['set -x\nnpm test > log || exit 1', `set -x\n(${BIN} && jest ${JEST} a.js) > log || exit 1`],
    ['set -x\nnpm run lint\nmake\nnode --test\ncoverage xml', 'set -x\ntrue\nmake\nnode --test a.js\ntrue'],
    ['(cd web && make)\ntime node --test', '(cd web && make)\ntime node --test a.js'],
  ])('%j is focused in place', (check, command) => expect(focused(check)).toBe(command));

  test.each([
    'cd "$DIR"\njest',
    'if a; then cd web; fi\njest',
    'for d in a b; do (cd $d && jest); done',
    'if a; then T=src; fi\njest $T',
    'OUT=$(jest)',
    'jest &\nwait',
    'jest <<E\na\nE',
    'if a; then\njest',
  ])('%j is not guessed at', (check) => expect(focused(check)).toBeUndefined());

  test('still runs', () => {
    const root = folder({
      'env.sh': 'WORD=b',
      'a.js': "require('node:test')('t', () => require('node:assert').equal(process.env.A, 'b'));",
      'b.test.js': 'process.exit(1);',
    });
    const check = '. ./env.sh\nif [ -n "$WORD" ]; then\n  A=$WORD node --test\nfi\necho end';
    const command = focusedCommand(check, { root, directory: '' }, selecting('a.js')) ?? '';
    expect(execFileSync('sh', ['-ec', command], { cwd: root, encoding: 'utf8' })).toMatch(/pass 1[^]*end\n$/);
  });
});

test.each<[string, Record<string, string>, string[] | undefined]>([
  ['node --test', {}, undefined],
  ['a $B && c', {}, undefined],
  ['cd a && b && cd ../c && d *.js', {}, ['cd ./a && b', 'cd ./c && d *.js']],
  ['npm test', { test: 'nyc mocha -b', posttest: 'eslint .' }, [`${BIN} && nyc mocha --no-bail`, `${BIN} && eslint .`]],
  ['jest --bail 2 src', {}, ['jest src --bail=0']],
  ['jest src --bail=0', {}, undefined],
  ['pnpm -r test', {}, ['pnpm --no-bail -r test']],
])('`%s` with %j goes on as %j', (check, scripts, commands) => {
  expect(keepGoingCommands(check, placeWith(scripts))).toEqual(commands);
});

test('a step that is written out again gives its program the same words', () => {
  const place = placeWith({});
  const printed = (script: string): string => execFileSync('sh', ['-c', script], { encoding: 'utf8' });
  fc.assert(
    fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'a=-$*\'" \\;#\n') })), (words) => {
      const check = `printf '<%s>' ${words.map(quote).join(' ')}`;
      expect(printed(commandOfParts(partsOf(check, place) ?? [], place))).toBe(printed(check));
    }),
    { seed: 1, numRuns: 30 },
  );
});
