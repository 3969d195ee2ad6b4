import { describe, expect, test } from '@jest/globals';
import { withEditableInstall } from '../../src/project/ci/offline.js';
import { detectProject } from '../../src/project/detect.js';
import type { Project, Step } from '../../src/project/project.js';
import { filesOf } from '../support/repository-files.js';

type Files = Record<string, string>;
type Job = Record<string, unknown>;

const steps = (...list: (string | Job)[]): Job => ({
  'runs-on': 'ubuntu-latest',
  steps: list.map((step) => (typeof step === 'string' ? { run: step } : step)),
});
const npm = (scripts: Files, folder = ''): Files => ({
  [`${folder}package.json`]: JSON.stringify({ scripts: { test: 'jest', ...scripts }, devDependencies: { jest: '1' } }),
  [`${folder}package-lock.json`]: '{}',
});
const commands = (list: Step[]): string[] => list.map(({ command }) => command);
const checks = (project: Project): string[] => project.checks.map(({ role, command }) => `${role}: ${command}`);

function detect(jobs: Record<string, Job>, files: Files = {}, directory = '.'): Promise<Project> {
  const workflow = { '.github/workflows/ci.yml': JSON.stringify({ on: 'pull_request', jobs }) };
  return detectProject(filesOf({ ...files, ...workflow }), {
    directory,
    hasProgram: (name) => name !== 'cargo-nextest',
  });
}

describe('what is taken', () => {
  test.each<[string, (string | Job)[], Files, string[]]>([
    [
      'a script by what it runs',
      ['npm run a', 'npm run b', 'npm run c'],
      npm({ a: 'tsc --noEmit', b: 'prettier -c .', c: 'vitest' }),
      ['types: npm run a', 'format: npm run b', 'test: npm run c'],
    ],
    [
      'a build before the tests',
      ['npm run build && npm test'],
      npm({ build: 'tsc && publint' }),
      ['build: npm run build', 'test: npm test'],
    ],
    [
      'custom checks',
      ['npm run style:check', 'spellcheck-lint --strict', 'npm test'],
      npm({ 'style:check': 'node a.js' }),
      ['lint: npm run style:check', 'lint: spellcheck-lint --strict', 'test: npm test'],
    ],
    [
      'a generator with its comparison',
      ['sh gen.sh', 'git diff --exit-code'],
      { 'gen.sh': 'protoc a' },
      ['lint: sh gen.sh && git diff --exit-code'],
    ],
    [
      'each line with its folder and variables',
      ['cd web\nexport A=1\necho hi\ngo vet ./...\ngo test ./...'],
      {},
      ['lint: cd web && export A=1 && go vet ./...', 'test: cd web && export A=1 && go test ./...'],
    ],
    ['a variable from an earlier step', ['echo "A=b c" >> $GITHUB_ENV', 'pytest'], {}, ["test: A='b c' pytest"]],
    [
      'a make target by its recipe',
      ['make ci'],
      { Makefile: 'GO = go\nci: unit\nunit:\n\t@$(GO) test ./...\n' },
      ['test: make ci'],
    ],
    [
      'not a make target that only installs',
      ['make requirements', 'make coverage'],
      { Makefile: 'requirements:\n\tpython -m pip install -r dev.txt\ncoverage:\n\tcoverage run -m unittest\n' },
      ['test: make coverage'],
    ],
    [
      'a known action',
      [{ uses: 'astral-sh/ruff-action@v3', with: { args: 'format --check' } }],
      {},
      ['format: ruff format --check .'],
    ],
    [
      'the manifests, where CI has no test',
      ['npm run lint'],
      npm({ lint: 'eslint .' }),
      ['lint: npm run lint', 'test: npm test'],
    ],
    [
      'the plain runner, where CI has one that is missing',
      ['cargo nextest run'],
      { 'Cargo.toml': '[package]' },
      ['test: cargo test'],
    ],
  ])('%s', async (_, list, files, expected) => {
    expect(checks(await detect({ ci: steps(...list) }, files))).toEqual(expected);
  });

  test('the plain job of several, with its install alone', async () => {
    const project = await detect(
      {
        coverage: steps('npm ci --ignore-scripts', 'npm run test:cov'),
        old: steps('npm ci', 'sed -i s/a/b/ tsconfig.json', 'npm test -- --old'),
        windows: { ...steps('npm test -- --win'), 'runs-on': 'windows-latest' },
        test: steps('npm ci', 'npm test'),
      },
      npm({ 'test:cov': 'jest --coverage' }),
    );
    expect([commands(project.setup), checks(project)]).toEqual([['npm ci'], ['test: npm test']]);
    expect(project.leftOut.map(({ role }) => role)).toEqual(['test', 'test', 'test']);
  });

  test('a job that only builds goes first', async () => {
    const project = await detect({ test: steps('npm test'), build: steps('npm run build') }, npm({ build: 'tsc' }));
    expect(commands(project.checks)).toEqual(['npm run build', 'npm test']);
  });

  test('each folder of a matrix, or only the working directory', async () => {
    const strategy = { matrix: { part: ['api', 'web'], node: [20, 22] } };
    const jobs = { test: { ...steps({ run: 'npm test', 'working-directory': '${{ matrix.part }}' }), strategy } };
    const files = { ...npm({}, 'api/'), ...npm({}, 'web/') };
    expect(commands((await detect(jobs, files)).checks)).toEqual(['cd api && npm test', 'cd web && npm test']);
    expect(commands((await detect(jobs, files, 'web')).checks)).toEqual(['npm test']);
  });

  test('a secret of the whole job is dropped', async () => {
    const project = await detect({ test: { ...steps('pytest'), env: { KEY: '${{ secrets.KEY }}', TZ: 'UTC' } } });
    expect(commands(project.checks)).toEqual(['TZ=UTC pytest']);
  });
});

describe('what is left out', () => {
  const files = npm({
    deploy: 'node a.js',
    ship: 'run-s up',
    up: 'npm publish',
    'test:db': 'sh db.sh',
    fix: 'prettier --write .',
  });
  test.each<[string | Job, RegExp]>([
    ['npm run deploy', /publishes/],
    ['npm run ship', /publishes/],
    ['npm run test:db', /Docker/],
    ['sudo make check', /sudo/],
    ['pytest --key ${{ secrets.KEY }}', /secret/],
    [{ run: 'pytest', env: { KEY: '${{ secrets.KEY }}' } }, /secret/],
    ['pytest ${{ steps.a.outputs.b }}', /only a run of CI/],
    [{ run: 'pytest', 'working-directory': '../other' }, /outside/],
    ['cargo +nightly test', /nightly/],
    ['npm audit', /network/],
    ['npm run fix', /rewrites/],
    ['frobnicate --all', /not known/],
    [{ uses: 'crate-ci/typos@v1' }, /action/],
  ])('%j', async (step, reason) => {
    const project = await detect({ ci: steps(step, 'npm test') }, { ...files, 'db.sh': 'docker run db\njest' });
    expect(commands(project.checks)).toEqual(['npm test']);
    expect(project.leftOut.map((left) => left.reason)).toEqual([expect.stringMatching(reason)]);
  });

  test.each<[string, Job, Files]>([
    ['need containers', steps('docker compose up -d', 'npm test'), npm({})],
    ['publish', steps('npm test'), npm({ posttest: 'codecov' })],
  ])('tests that %s do not return through the manifests', async (_, job, manifests) => {
    const project = await detect({ test: job }, manifests);
    expect(project.checks).toEqual([]);
    expect(project.leftOut).toContainEqual(expect.objectContaining({ command: 'npm test', role: 'test' }));
  });
});

describe('what installs as it runs', () => {
  test.each([
    ['tox -e py312 -- -x', 'tox -e py --develop --notest -- -x', 'tox -e py --develop --skip-pkg-install -- -x'],
    ['nox -s lint -- -a', 'nox -s lint --install-only -- -a', 'nox -s lint -R -- -a'],
    ['pre-commit run -a', 'pre-commit install-hooks', 'pre-commit run -a'],
    ['go run a.b/cmd/revive@v1 ./...', 'go install a.b/cmd/revive@v1', 'revive ./...'],
    ['uvx ruff check', 'uvx ruff check || true', 'UV_OFFLINE=1 uvx ruff check'],
    ['npx eslint .', 'npx eslint . || true', 'npx --offline eslint .'],
  ])('%s', async (written, prepare, check) => {
    const project = await detect({ ci: steps(written) });
    expect([commands(project.setup), commands(project.checks)]).toEqual([[prepare], [check]]);
  });

  test.each([
    ['pip install .', 'pip install -e .'],
    ['pip install -U ".[test]" pytest', 'pip install -U -e ".[test]" pytest'],
    ['pip install dist/*.whl', 'pip install -e .'],
    ['python setup.py install', 'python -m pip install -e .'],
    ['pip install -e .[dev] -r ./a.txt', 'pip install -e .[dev] -r ./a.txt'],
  ])('%s never leaves a copy of the base branch to be tested', (written, editable) => {
    expect(withEditableInstall(written)).toBe(editable);
  });
});
