import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { matrixEntries } from '../../src/project/ci/matrix.js';
import { statementsOf } from '../../src/project/ci/script.js';
import { readWorkflows, type Workflows } from '../../src/project/ci/workflows.js';
import { filesOf } from '../support/repository-files.js';

const CI = '.github/workflows/ci.yml';
const read = (files: Record<string, string>): Promise<Workflows> => readWorkflows(filesOf(files), 'main');
const scripts = ({ jobs }: Workflows): string[] => jobs.flatMap(({ steps }) => steps.map(({ run }) => run));
const job = (steps: string, on = 'pull_request'): string => `on: ${on}\njobs:\n  a:\n    steps: [${steps}]\n`;

describe('which workflows are read', () => {
  test.each([
    ['[push, pull_request]', true],
    ['push', true],
    ['{ push: { tags: [v*] } }', false],
    ['{ push: { branches: ["**", "!main"] } }', false],
    ['{ pull_request: { types: [closed] } }', false],
    ['pull_request_target', false],
    ['{ schedule: [] }', false],
  ])('on: %s', async (on, isRead) => {
    expect(scripts(await read({ [CI]: job('{ run: make }', on) }))).toEqual(isRead ? ['make'] : []);
  });

  test('a push workflow counts only if no pull request workflow checks anything', async () => {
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
  expect(found.jobs[0]?.steps).toMatchObject([{ run: 'make unit', directory: 'web', env: { A: '1', B: '2' } }]);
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
  ["needs.changes.outputs.web == 'true'", 'runs'],
  ["steps.x.outputs.y && github.ref == 'refs/heads/main'", 'skipped'],
  ['steps.x.outputs.y', 'undecided'],
])('if: %s', async (condition, outcome) => {
  const step = (await read({ [CI]: job(`{ run: make, if: "${condition}" }`) })).jobs[0]?.steps[0];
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

describe('splitting a script', () => {
  test.each([
    ['a && b; c # d', ['a', 'b', 'c']],
    ['a \\\n  -x |\n b', ['a -x |\n b']],
    ['a "b && $(c "d;e")" \'f\ng\'', ['a "b && $(c "d;e")" \'f\ng\'']],
    ['[ -f a ] && b\nc && d || e', ['[ -f a ] && b', 'c && d || e']],
    ['if a; then\n b\nfi\nc', ['if a; then\n b\nfi', 'c']],
    ['case $a in\n b) c;;\nesac\nd', ['case $a in\n b) c;;\nesac', 'd']],
    ["cat > a <<'END'\nb\nEND\nc 2>&1", ["cat > a <<'END'\nb\nEND", 'c 2>&1']],
  ])('%j', (script, parts) => {
    expect(statementsOf(script).map(({ text }) => text)).toEqual(parts);
  });

  test('any text gives parts of that text', () => {
    const script = fc.string({ unit: fc.constantFrom(...'a \n"\'`$(){}<>&|;#'), maxLength: 60 });
    const isMadeOfParts = (text: string): boolean => statementsOf(text).every((part) => text.includes(part.text));
    expect(fc.check(fc.property(script, isMadeOfParts), { seed: 1 }).counterexample).toBeNull();
  });
});
