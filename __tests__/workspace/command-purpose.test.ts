import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { parseCommandLine } from '../../src/shell/grammar.js';
import { purposeOf, purposeOfCheck, type ProjectCommands } from '../../src/workspace/command-purpose.js';
import { filesOnDisk } from '../../src/shell/disk-files.js';
import { pipelineScript } from '../../src/workspace/pipeline-script.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const scripts = {
  test: 'node tools/stamp.js && eslint --fix . && jest',
  'test:snap': 'jest -u',
  lint: 'eslint .',
  'lint:all': 'npm run lint -- --fix',
  style: 'prettier --write .',
  ci: 'run-s lint unit',
  unit: 'rimraf tmp && cross-env A=$B vitest run',
  build: 'node tools/pack.js',
  docs: 'node tools/docs.js',
  loop: 'npm run loop',
};
const checks = ['npm test', 'sh schema.sh && git diff --exit-code', 'node a.js && node b.js', 'make'];

function project(): ProjectCommands {
  const root = folderWith({ 'package.json': JSON.stringify({ scripts }) });
  return { checks, directory: '.', files: filesOnDisk(root) };
}

const COMMANDS = {
  check: [
    'npm test',
    'npm t -- sum',
    'npm run lint',
    'npm run ci',
    'pnpm --filter web test',
    'yarn jest a',
    'npm -w web test',
    'npx -w web jest',
    'uv run --directory api pytest',
    '.venv/bin/pytest',
    'node node_modules/jest/bin/jest.js',
    'cargo --color never test',
    'mvn -q -pl core test',
    'make -j2 test',
    'deno task test',
    'CI=1 npx jest a',
    'node --test test/a.js',
    'node test/sum.test.js',
    'python3 -u -m pytest -k update',
    'uv run --with x pytest',
    'coverage run -m pytest',
    'npx mocha -u tdd',
    'INSTA_UPDATE=no cargo test',
    'cargo +nightly clippy',
    'cargo fmt --check',
    'go test -run TestFormat ./...',
    'make test',
    'make -C build fmt-check',
    'tsc --noEmit',
    'sh ./gradlew :app:test',
    'mvn -B verify',
    'ruff check .',
    'node b.js one',
    'node ./a.js',
    'node tools/stamp.js',
    'NO_UPDATE_NOTIFIER=1 npm test',
    "sh -c 'cd web && pytest'",
  ],
  update: [
    'npm test -- -u',
    'npm run test:snap',
    'npm run lint:all',
    'npx playwright test --update-snapshots',
    'node --test --test-update-snapshots',
    'go test ./... -update',
    'UPDATE_SNAPSHOTS=1 npm test',
    'INSTA_UPDATE=always cargo test',
    'cargo test -- --bless',
    'cargo insta accept',
    'ruff check --fix',
    'pytest --snapshot-update',
    'node a.js --write',
    'make update-golden',
  ],
  build: ['npm run build', 'make', 'make -j 4 all', 'cargo build', 'npx tsc -p .', 'go build ./...', 'mvn package'],
  edit: [
    'make fmt',
    'npm run style',
    'cargo fmt',
    'go generate ./...',
    'node test/gen-fixtures.js',
    'gradle spotlessApply',
  ],
  unknown: [
    'sh schema.sh',
    'npm run docs',
    'npm run loop',
    'node other.js',
    'cp test/a.test.js b',
    'make docs',
    'npm install jest',
  ],
};

test.each(Object.entries(COMMANDS).flatMap(([purpose, lines]) => lines.map((line) => [line, purpose])))(
  '`%s` is: %s',
  (line = '', purpose) => {
    const words = parseCommandLine(line)[0]?.commands[0]?.words.map(({ text }) => text) ?? [];
    expect(purposeOf(words, project()) ?? 'unknown').toBe(purpose);
  },
);

test.each([
  ['sh schema.sh && git diff --exit-code', 'check'],
  ['npm run build && npm test', 'check'],
  ['test -z "$(gofmt -l .)"', 'check'],
  ['npm run build', 'build'],
  ['sh gen.sh', 'edit'],
])('the whole check `%s` is: %s', (check, purpose) => {
  expect(purposeOfCheck(check, { ...project(), checks: [check] })).toBe(purpose);
});

test.each<[string[], number, number, string]>([
  [["sh -c 'echo a; echo b; exit 3'", 'tail -1'], 0, 3, 'b\n'],
  [["sh -c 'echo a >&2; exit 3' 2>&1", 'cat', 'grep a'], 0, 3, 'a\n'],
  [['echo ok', 'grep FAIL'], 0, 0, ''],
  [['seq 200000', 'head -1'], 0, 0, '1\n'],
  [['echo a', 'grep b', 'cat'], 1, 1, ''],
  [['false', 'cat'], -1, 0, ''],
])('the pipeline %j, decided by stage %i, exits with %i', (stages, deciding, status, stdout) => {
  for (const shell of ['sh', 'bash']) {
    const result = spawnSync(shell, ['-c', pipelineScript(stages, deciding)], { encoding: 'utf8' });
    expect(result).toMatchObject({ status, stdout, stderr: '' });
  }
});
