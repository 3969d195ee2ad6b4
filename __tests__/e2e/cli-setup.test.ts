import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { loadSettings } from '../../src/settings/load.js';
import { CHECK_FAILS, FIXED_SOURCE, PROJECT, SOURCE_PATH } from '../support/index.js';
import { Local, localSettings } from '../support/local.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const [WORKFLOW, SETTINGS] = ['.github/workflows/agent.yml', '.github/agent.yml'];
const CI = `on: pull_request
jobs:
  test:
    runs-on: ubuntu-latest
    strategy: { matrix: { node: [22] } }
    services: { cache: { image: 'redis:7', ports: [6379] } }
    steps:
      - uses: actions/setup-node@v6
        with: { node-version: '\${{ matrix.node }}', cache: npm }
      - run: absent-lint --strict
      - run: npm test
      - run: docker compose run e2e-test
`;

describe('patchbay init', () => {
  test("copies CI's toolchain and services, and names no command", async () => {
    const local = new Local({ ...PROJECT, '.github/workflows/ci.yml': CI });

    const { code, out } = await local.patchbay(['init', '--action', 'example/patchbay@v1']);

    const { setup, verify, services } = loadSettings(local.read(SETTINGS));
    expect([code, setup, verify, services]).toEqual([0, undefined, undefined, [6379]]);
    expect(parse(local.read(WORKFLOW)).jobs.agent).toMatchObject({
      services: { cache: { image: 'redis:7', ports: ['6379:6379'] } },
      steps: [{}, { uses: 'actions/setup-node@v6', with: { 'node-version': '22' } }, { uses: 'example/patchbay@v1' }],
    });
    expect(out).toMatch(/ANTHROPIC_API_KEY[^]*create and approve pull requests/);
  });

  test('--maintenance adds the tasks that fit, and keeps what the settings had', async () => {
    const files = {
      'go.mod': 'module a\n\nrequire b.c/d v1.0.0\n',
      'README.md': '\n',
      [SETTINGS]: '# Mine.\ntasks:\n  stale-docs: { prompt: Ours. }\n',
    };
    const local = new Local({
      ...files,
      '.github/workflows/ci.yml': CI.replace('absent-lint --strict', 'go vet ./...'),
    });

    const { code } = await local.patchbay(['init', '--maintenance']);

    const { tasks } = loadSettings(local.read(SETTINGS));
    const { jobs } = parse(local.read('.github/workflows/maintenance.yml'));
    expect([code, local.read(SETTINGS)]).toEqual([0, expect.stringMatching(/^# Mine\./)]);
    expect(tasks).toMatchObject({
      'stale-docs': { prompt: 'Ours.' },
      'dependency-bump': { prompt: expect.stringContaining('Go') },
      'lint-debt': { unless: expect.stringContaining('nolint') },
      'bug-hunt': { output: 'issues' },
    });
    expect([jobs.list.services, Object.keys(jobs.task.services), jobs.task.steps[1].uses]).toEqual([
      undefined,
      ['cache'],
      'actions/setup-node@v6',
    ]);
  });

  test('works before the first commit', async () => {
    const local = new Local();
    local.git('update-ref', '-d', 'HEAD');
    expect((await local.patchbay(['init'])).out).toMatch(/no commit yet[^]*Wrote/);
  });

  test('overwrites nothing', async () => {
    const local = new Local({ [WORKFLOW]: 'mine\n', [SETTINGS]: '# mine\n' });
    const { out } = await local.patchbay(['init']);
    expect([out.match(/^Kept/gm)?.length, local.git('status', '--porcelain')]).toEqual([2, '']);
  });
});

test('patchbay doctor --list runs nothing, and gives the source of each command', async () => {
  const local = new Local({ ...PROJECT, '.github/workflows/ci.yml': CI });

  const { code, out } = await local.patchbay(['doctor', '--list', '--json', '--setup', 'exit 3']);

  expect([code, fs.readdirSync(local.temp)]).toEqual([0, []]);
  expect(JSON.parse(out)).toEqual({
    version: 1,
    setup: [{ command: 'exit 3', source: 'the setting setup' }],
    checks: expect.arrayContaining([
      { command: 'npm test', role: 'test', source: '.github/workflows/ci.yml, job test' },
    ]),
    left_out: ['actions/setup-node', 'docker compose run e2e-test'].map((command) =>
      expect.objectContaining({ command }),
    ),
  });
});

describeWith([SANDBOX], 'patchbay doctor', () => {
  test('passes what `init` wrote, with no key and no model call, and changes nothing', async () => {
    const local = new Local({ ...PROJECT, [SOURCE_PATH]: FIXED_SOURCE, '.github/workflows/ci.yml': CI });
    await local.patchbay(['init']);

    const { code, out, model } = await local.patchbay(['doctor'], { env: { ANTHROPIC_API_KEY: '' } });

    expect(out).toMatch(/ok +settings[^]*ok +sandbox: works[^]*note +step: absent-lint[^]*ok +check: npm test/);
    expect([code, model.requests, local.git('status', '--porcelain', '--ignored')]).toEqual([
      0,
      [],
      `?? ${SETTINGS}\n?? ${WORKFLOW}`,
    ]);
    expect(fs.readdirSync(local.temp)).toEqual([]);
  });

  test.each([
    [{ max_turn: 3 }, /FAIL +settings:[^]*max_turns/],
    [{ model: 'local-coder' }, /FAIL +model:.*model_price/],
    [{ setup: 'exit 3' }, /FAIL +setup:.*exit code 3[^]*FAIL +check:[^]*The install failed/],
    [{ working_directory: 'web/src' }, /FAIL +working_directory:.*Did you mean "src"/],
    [{ verify: 'absent-test-runner' }, /FAIL +check:[^]*there is no `absent-test-runner`.*`setup`/],
    [{}, new RegExp(`FAIL +check:[^]*${CHECK_FAILS}`)],
  ])('names what is wrong with %j', async (settings, finding) => {
    const local = new Local();
    local.write(localSettings(settings));
    expect(await local.patchbay(['doctor'])).toMatchObject({ code: 1, out: expect.stringMatching(finding) });
  });
});

test('patchbay tools shows what is in force in a directory', async () => {
  const tool = { name: 'test_one', description: 'For all.', command: ['true'] };
  const tools = [tool, { ...tool, description: 'For the source.', directory: 'src' }];
  const permissions = [{ tool: 'delete_file', effect: 'deny' }];
  const local = new Local({ ...PROJECT, ...localSettings({ tools, permissions }) });

  const [atRoot, inSource] = [await local.patchbay(['tools']), await local.patchbay(['tools', 'src', '--json'])];

  expect(atRoot.out).toMatch(/delete_file +denied[^]*test_one .*For all\.[^]*deny +delete_file/);
  expect(JSON.parse(inSource.out)).toMatchObject({
    directory: 'src',
    tools: expect.arrayContaining([expect.objectContaining({ name: 'test_one', description: 'For the source.' })]),
  });
});

test('outside a repository, or before its first commit, the remedy is named', async () => {
  const local = new Local();
  local.git('update-ref', '-d', 'HEAD');
  expect((await local.patchbay(['run', 'fix'])).err).toContain('no commit yet');
  fs.rmSync(path.join(local.root, '.git'), { recursive: true });
  expect((await local.patchbay(['init'])).err).toContain('not a git repository');
});
