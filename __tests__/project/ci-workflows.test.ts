import { describe, expect, test } from '@jest/globals';
import { matrixEntries } from '../../src/project/ci/matrix.js';
import { triggerOf } from '../../src/project/ci/triggers.js';
import { detectProject } from '../../src/project/detect.js';
import type { Plan } from '../../src/project/project.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

const CI = '.github/workflows/ci.yml';
const read = async (files: Record<string, string>): Promise<Plan> =>
  (await detectProject(filesOf(files), OPTIONS)).plan;
const scripts = ({ jobs }: Plan): string[] => jobs.flatMap(({ steps }) => steps.map(({ command }) => command));
const job = (steps: string, on = 'pull_request'): string => `on: ${on}\njobs:\n  a:\n    steps: [${steps}]\n`;

describe('which workflows are read', () => {
  test.each([
    ['[push, pull_request]', true],
    ['push', true],
    ['{ push: { tags: [v*] } }', false],
    ['{ push: { tags-ignore: [v*] } }', false],
    ['{ push: { tags: [v*], branches-ignore: [wip] } }', true],
    ['{ push: { branches: ["**", "!main"] } }', false],
    ['{ pull_request: { types: [closed] } }', false],
    ['pull_request_target', false],
    ['{ schedule: [] }', false],
  ])('on: %s', async (on, isRead) => {
    expect(scripts(await read({ [CI]: job('{ run: make }', on) }))).toEqual(isRead ? ['make'] : []);
  });

  test('a push workflow counts only if no pull request workflow tests', async () => {
    const push = { '.github/workflows/push.yml': job('{ run: make test-all }', 'push') };
    expect(scripts(await read({ ...push, [CI]: job('{ run: make test }') }))).toEqual(['make test']);
    expect(scripts(await read({ ...push, [CI]: job('{ run: ./label }') }))).toContain('make test-all');
  });

  test('a byte-order mark, CRLF and anchors work like a clean file', async () => {
    const text = `\ufeff${job('&s { run: make }, *s')}`.replaceAll('\n', '\r\n');
    expect(scripts(await read({ [CI]: text }))).toEqual(['make', 'make']);
  });

  test.each([
    ['broken', 'on: [pull_request\njobs: {'],
    ['holding itself', 'on: push\njobs: &a { b: *a }'],
    ['huge', `# ${'x'.repeat(600_000)}`],
  ])('a file that is %s is left out with the reason', async (_, text) => {
    const found = await read({ '.github/workflows/bad.yml': text, [CI]: job('{ run: make }') });
    expect(scripts(found)).toEqual(['make']);
    expect(found.leftOut.map(({ reason }) => reason)).toEqual([expect.stringMatching(/^it could not be read: ./)]);
  });
});

test('inputs and variables reach through a local workflow and a local action', async () => {
  const found = await read({
    [CI]: 'on: pull_request\njobs:\n  a: { uses: ./.github/workflows/b.yml, with: { what: unit } }',
    '.github/workflows/b.yml': `on: { workflow_call: { inputs: { what: {}, where: { default: web } } } }
env: { A: '1', B: '1' }
jobs:
  b:
    env: { B: '2' }
    steps: [{ uses: ./tools/run, with: { task: '\${{ inputs.what }}', folder: '\${{ inputs.where }}' } }]`,
    'tools/run/action.yml': `inputs: { task: {}, folder: {}, tool: { default: make } }
runs:
  using: composite
  steps: [{ run: '\${{ inputs.tool }} \${{ inputs.task }}', working-directory: '\${{ inputs.folder }}' }]`,
  });
  const state = { root: '/repo', baseCommit: 'abc', env: {}, resultOf: () => undefined };
  expect(found.jobs[0]?.steps.map((step) => step.resolve(state))).toMatchObject([
    { text: 'make unit', directory: 'web', env: { A: '1', B: '2' } },
  ]);
});

test('an action that uses itself is read once', async () => {
  const action = 'runs: { using: composite, steps: [{ run: make }, { uses: ./a }] }';
  const found = await read({ [CI]: job('{ uses: ./a }'), 'a/action.yml': action });
  expect([scripts(found), found.leftOut[0]?.reason]).toEqual([['make'], expect.stringContaining('calls itself')]);
});

test.each([
  ["github.event_name == 'push'", 'skipped'],
  ["${{ runner.os == 'Linux' && !cancelled() }}", 'runs'],
  ['failure()', 'skipped'],
  ["steps.cache.outputs.cache-hit != 'true'", 'runs'],
  ["needs.changes.outputs.web == 'true'", 'undecided'],
  ["steps.cache.outputs.y && github.ref == 'refs/heads/main'", 'skipped'],
  ['steps.cache.outputs.y', 'undecided'],
  ['steps.absent.outputs.y', 'skipped'],
])('if: %s', async (condition, outcome) => {
  const step = (await read({ [CI]: job(`{ id: cache, uses: actions/cache@v4 }, { run: make, if: "${condition}" }`) }))
    .jobs[0]?.steps[0];
  expect(step ? (step.undecided ? 'undecided' : 'runs') : 'skipped').toBe(outcome);
});

test.each([
  [{ python: ['3.9', '3.13', '3.10', '3.14t', 'pypy3.11'] }, { python: '3.13' }],
  [{ rust: ['1.70', 'nightly', 'stable'] }, { rust: 'stable' }],
  [{ node: [20, 22], exclude: [{ node: 22 }] }, { node: 20 }],
  [{ java: [17, 21], include: [{ java: 25, flags: '-x' }] }, { java: 21 }],
  [
    { os: ['a'], include: [{ os: 'a', image: 'b' }] },
    { os: 'a', image: 'b' },
  ],
  [{ include: [{ otp: 24 }, { otp: 27, lint: true }] }, { otp: 27, lint: true }],
])('the plainest entry of %j', (matrix, entry) => {
  expect(matrixEntries(matrix)[0]).toEqual(entry);
});

test.each<[Record<string, string[]>, string[], boolean]>([
  [{ paths: ['src/**'] }, ['README.md', 'src/a/.b.js'], true],
  [{ paths: ['src/**'] }, ['lib/src/a.js'], false],
  [{ paths: ['*.js'] }, ['src/a.js'], false],
  [{ paths: ['**.js'] }, ['src/a/b.js'], true],
  [{ paths: ['src/**', '!**.md'] }, ['src/a/README.md'], false],
  [{ paths: ['src/**', '!**.md', 'src/spec.md'] }, ['src/spec.md'], true],
  [{ paths: ['app/(shop)/**'] }, ['app/(shop)/page.js'], true],
  [{ paths: ['a'.repeat(5000)] }, ['src/a.js'], true],
  [{ 'paths-ignore': ['**.md'] }, ['README.md', 'docs/a/b.md'], false],
  [{ 'paths-ignore': ['**.md'] }, ['README.md', 'a.js'], true],
  [{ 'paths-ignore': ['docs/**', '!docs/conf.py'] }, ['docs/conf.py'], true],
])('filter %#: whether a job runs for a change', (filter, changed, runs) => {
  expect(triggerOf({ on: { pull_request: filter } }, 'main')?.runsFor?.(changed)).toBe(runs);
});

describe('a workflow that is too large is planned in part, and soon', () => {
  const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
    Array.from({ length: count }, (_, index) => make(index));
  const named = (count: number, make: (index: number) => unknown): object =>
    Object.fromEntries(times(count, (index) => [`a${index}`, make(index)]));
  const workflow = (jobs: object, on = 'pull_request'): string => JSON.stringify({ on, jobs });
  const strategy = { matrix: named(4, () => times(30, String)) };
  const steps = (count: number): object[] =>
    times(count, (index) => ({ id: `s${index}`, run: 'make ${{ matrix.a3 }}' }));
  const levels = (file: (level: number) => [string, string]): Record<string, string> =>
    Object.fromEntries(times(12, file));

  test.each<[string, Record<string, string>, RegExp]>([
    [
      'a huge matrix',
      { [CI]: workflow({ a: { strategy: { matrix: named(40, () => times(500, String)) }, steps: steps(3) } }) },
      /entries are read/,
    ],
    ['many matrices', { [CI]: workflow(named(300, () => ({ strategy, steps: steps(2) }))) }, /entries are read/],
    ['too many steps, in a matrix', { [CI]: workflow({ a: { strategy, steps: steps(5500) } }) }, /first 5000 steps/],
    [
      'actions that each use the next many times',
      {
        [CI]: job('{ uses: ./a0 }'),
        ...levels((level) => [
          `a${level}/action.yml`,
          JSON.stringify({
            runs: { using: 'composite', steps: [...steps(5), ...times(5, () => ({ uses: `./a${level + 1}` }))] },
          }),
        ]),
      },
      /nested too deeply/,
    ],
    [
      'workflows that each call the next many times, in a matrix',
      levels((level) => [
        `.github/workflows/${level}.yml`,
        workflow(
          named(5, (index) =>
            index ? { strategy, uses: `./.github/workflows/${level + 1}.yml` } : { steps: steps(2) },
          ),
          level ? 'workflow_call' : 'pull_request',
        ),
      ]),
      /nested too deeply/,
    ],
  ])('%s', async (_, files, reason) => {
    // Processor time, which a busy machine does not stretch.
    const before = process.cpuUsage();
    const { jobs, leftOut } = await read(files);
    expect(process.cpuUsage(before).user / 1e6).toBeLessThan(20);
    expect(jobs.length).toBeGreaterThan(0);
    expect(leftOut.some((left) => reason.test(left.reason))).toBe(true);
  });
});
