import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { loadSettings } from '../../src/settings/load.js';
import { CHECK_FAILS, FIXED_SOURCE, PROJECT, SOURCE_PATH } from '../support/index.js';
import { Local, localSettings } from '../support/local.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const [WORKFLOW, SETTINGS] = ['.github/workflows/agent.yml', '.github/agent.yml'];

describe('patchbay init', () => {
  test.each([
    [{ ...PROJECT, 'package-lock.json': '{}' }, 'npm ci', 'npm test'],
    [{ 'Cargo.toml': '' }, 'cargo fetch', 'cargo test'],
    [{ 'pytest.ini': '', 'requirements.txt': '' }, '-r requirements.txt', '.venv/bin/python -m pytest'],
  ])('writes valid settings for the project that it finds: %#', async (files, setup, check) => {
    const local = new Local(files);

    const { code, out } = await local.patchbay(['init', '--action', 'example/patchbay@v1']);

    const settings = loadSettings(local.read(SETTINGS));
    expect([code, settings.setup.join(), settings.verify?.join()]).toEqual([
      0,
      expect.stringContaining(setup),
      expect.stringContaining(check),
    ]);
    expect(local.read(WORKFLOW)).toContain('uses: example/patchbay@v1');
    expect(out).toMatch(/ANTHROPIC_API_KEY[^]*create and approve pull requests/);
  });

  test('overwrites nothing', async () => {
    const local = new Local({ [WORKFLOW]: 'mine\n', [SETTINGS]: '# mine\n' });
    const { out } = await local.patchbay(['init']);
    expect([out.match(/^Kept/gm)?.length, local.git('status', '--porcelain')]).toEqual([2, '']);
  });
});

describeWith([SANDBOX], 'patchbay doctor', () => {
  test('passes what `init` wrote, with no key and no model call, and changes nothing', async () => {
    const local = new Local({ ...PROJECT, [SOURCE_PATH]: FIXED_SOURCE });
    await local.patchbay(['init']);

    const { code, out, model } = await local.patchbay(['doctor'], { env: { ANTHROPIC_API_KEY: '' } });

    expect(out).toMatch(/ok +settings[^]*ok +sandbox: works[^]*ok +setup: 1 command[^]*ok +check: npm test/);
    expect([code, model.requests, local.git('status', '--porcelain', '--ignored')]).toEqual([0, [], '?? .github/']);
    expect(fs.readdirSync(local.temp)).toEqual([]);
  });

  test.each([
    [{ max_turn: 3 }, /FAIL +settings:[^]*max_turns/],
    [{ model: 'local-coder' }, /FAIL +model:.*model_price/],
    [{ setup: 'exit 3' }, /FAIL +setup:.*exit code 3/],
    [{ verify: 'absent-test-runner' }, /FAIL +check:[^]*note +check: dependencies.*`setup`/],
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
