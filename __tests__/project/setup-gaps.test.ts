import { expect, test } from '@jest/globals';
import { lackingOn } from '../../src/project/ci/lacking.js';
import { plainStep } from '../../src/project/steps.js';
import { uncoveredChecks } from '../../src/project/uncovered.js';
import { NO_FILES } from '../../src/shell/expand.js';

test('a check of CI is covered only by the same programs, arguments and folder', () => {
  const commands = ['npm ci', 'eslint .', 'pytest -q', 'cd web && jest', 'cd api && jest'];
  const steps = commands.map((command) => plainStep({ command, source: 'ci' }, 'workflow', NO_FILES, '.'));
  const leftOut = [
    { command: 'docker compose run app', source: 'ci', reason: '', mayCheck: true },
    { command: 'npm publish', source: 'ci', reason: '' },
  ];
  const plan = { setUp: [], jobs: [{ source: 'ci', steps }], leftOut };
  const uncovered = uncoveredChecks(plan, ['eslint . && pytest -q unit', 'cd web; jest'], '.', NO_FILES);
  expect(uncovered.map(({ command }) => command)).toEqual(['pytest -q', 'cd api && jest', 'docker compose run app']);
});

test("of CI's set-up, only what the machine lacks is named", () => {
  const machine = {
    hasProgram: (name: string) => ['node', 'cargo'].includes(name),
    hasPackage: (name: string) => name === 'make',
    ports: [6379],
  };
  const db = { image: 'postgres', ports: ['5432:5432'] };
  const lacking = lackingOn(machine, {
    steps: ['actions/setup-node@v4', 'dtolnay/rust-toolchain@stable', 'mlugg/setup-zig@v2'].map((uses) => ({ uses })),
    packages: ['make', 'libpq-dev'],
    services: { db, cache: { image: 'redis', ports: ['6379:6379'] } },
    ports: [5432, 6379],
    remarks: [],
  });
  expect(lacking).toEqual({
    steps: [{ uses: 'mlugg/setup-zig@v2' }],
    packages: ['libpq-dev'],
    services: { db },
    ports: [5432],
    remarks: [],
  });
});
