import { describe, expect, test } from '@jest/globals';
import { detectProject } from '../../src/project/detect.js';
import type { Plan, Step } from '../../src/project/project.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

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
const stepsOf = ({ jobs }: Plan): Step[] => jobs.flatMap((job) => job.steps);

async function detect(jobs: Record<string, Job>, files: Files = {}, directory = '.'): Promise<Plan> {
  const workflow = { '.github/workflows/ci.yml': JSON.stringify({ on: 'pull_request', jobs }) };
  return (await detectProject(filesOf({ ...files, ...workflow }), { ...OPTIONS, directory })).plan;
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
      'a build and its tests as one step',
      ['npm run build && npm test'],
      npm({ build: 'tsc && publint' }),
      ['test: npm run build && npm test'],
    ],
    [
      'a make target by its recipe',
      ['make ci'],
      { Makefile: 'GO = go\nci: unit\nunit:\n\t@$(GO) test ./...\n' },
      ['test: make ci'],
    ],
    [
      'a make target that only installs, as no check',
      ['make requirements', 'make coverage'],
      { Makefile: 'requirements:\n\tpython -m pip install -r dev.txt\ncoverage:\n\tcoverage run -m unittest\n' },
      ['none: make requirements', 'test: make coverage'],
    ],
  ])('%s', async (_, list, files, expected) => {
    const taken = stepsOf(await detect({ ci: steps(...list) }, files));
    expect(taken.map(({ about, command }) => `${about.role ?? 'none'}: ${command}`)).toEqual(expected);
  });

  test('each folder of a matrix, or only the working directory', async () => {
    const strategy = { matrix: { part: ['api', 'web'], node: [20, 22] } };
    const jobs = { test: { ...steps({ run: 'npm test', 'working-directory': '${{ matrix.part }}' }), strategy } };
    const files = { ...npm({}, 'api/'), ...npm({}, 'web/') };
    expect(commands(stepsOf(await detect(jobs, files)))).toEqual(['cd api && npm test', 'cd web && npm test']);
    expect(commands(stepsOf(await detect(jobs, files, 'web')))).toEqual(['npm test']);
  });
});

describe('what is left out', () => {
  const files = npm({
    deploy: 'node a.js',
    ship: 'run-s up',
    up: 'npm publish',
    'test:db': 'sh db.sh',
  });
  test.each<[string | Job, RegExp]>([
    ['npm run deploy', /publishes/],
    ['npm run ship', /publishes/],
    ['npm run test:db', /Docker/],
    ['sudo make check', /sudo/],
    ['pytest --key ${{ secrets.KEY }}', /secret/],
    [{ run: 'pytest', env: { KEY: '${{ secrets.KEY }}' } }, /secret/],
    ['pytest ${{ needs.a.outputs.b }}', /only a run of CI/],
    ['commitlint --last', /made later/],
    [{ uses: 'crate-ci/typos@v1' }, /action/],
  ])('%j', async (step, reason) => {
    const project = await detect({ ci: steps(step, 'npm test') }, { ...files, 'db.sh': 'docker run db\njest' });
    expect(commands(stepsOf(project))).toEqual(['npm test']);
    expect(project.leftOut.map((left) => left.reason)).toEqual([expect.stringMatching(reason)]);
  });

  test.each<[string, Job, Files]>([
    ['need containers', steps('npm test'), npm({ pretest: 'docker compose up -d' })],
    ['publish', steps('npm test'), npm({ posttest: 'codecov' })],
  ])('tests that %s do not return through the manifests', async (_, job, manifests) => {
    const project = await detect({ test: job }, manifests);
    expect([project.jobs, project.fallback]).toEqual([[], undefined]);
    expect(project.leftOut).toContainEqual(expect.objectContaining({ command: 'npm test', role: 'test' }));
  });
});

test.each([
  ['${{ github.event.pull_request.head.sha }}', undefined],
  ['${{ github.head_ref }}', undefined],
  ['${{ github.ref }}', undefined],
  ['refs/pull/${{ github.event.pull_request.number }}/head', undefined],
  ['refs/pull/${{ github.event.number }}/merge', undefined],
  ['${{ inputs.ref }}', undefined],
  ['${{ github.event.pull_request.base.sha }}', 'the base'],
  ['${{ github.base_ref }}', 'main'],
  ['v1.0.0', 'v1.0.0'],
])('after a checkout of %s, a step runs on %s, or else on the change', async (ref, other) => {
  const plan = await detect({ test: steps({ uses: 'actions/checkout@v7', with: { ref } }, 'jest') });
  expect(plan.leftOut.find(({ command }) => command === 'jest')?.reason).toBe(
    other && `CI runs it on ${other}, not on the change`,
  );
});
