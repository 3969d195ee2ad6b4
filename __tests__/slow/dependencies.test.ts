// What the tool `dependencies` lets reach the network. Each manager's own work is in toolchains/dependencies.
import { expect, test } from '@jest/globals';
import { ci, suite } from '../support/ci.js';
import {
  bash,
  editFile,
  FINISH,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  readFile,
  scenario,
  settingsFile,
  SOURCE_PATH,
  use,
  writeFile,
} from '../support/index.js';
import { npmRegistry } from '../support/registries.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const DETECTED = { inputs: { verify: '' } };
const call = (action: string, ...packages: string[]) => use('dependencies', { action, packages });
const needs = (name: string, version: string) =>
  writeFile(`test/${name}.test.js`, suite({ [name]: `require('${name}') === '${version}'` }));
const BY_HAND = editFile('package.json', '^1.0.0', '^2.0.0');

async function project(settings: Record<string, unknown> = {}) {
  const npm = await npmRegistry({ adder: ['1.0.0', '1.1.0', '2.0.0'], slugs: ['4.0.0'] });
  const files = {
    ...npm.files,
    ...ci({ test: ['npm ci', 'npm test'] }),
    [SOURCE_PATH]: FIXED_SOURCE,
    ...settingsFile(settings),
  };
  return { s: await scenario({ files }), npm };
}

describeWith([SANDBOX], 'the tool dependencies', () => {
  test('takes neither the settings, the lock file nor the scripts that the model wrote to the network', async () => {
    const { s, npm } = await project();
    const script = `"prepare": "node -e \\"fetch('${npm.url}/by-a-script').catch(() => {})\\"", "test"`;

    const run = await s.run(
      [
        editFile('.npmrc', npm.url, `${npm.url}/by-the-settings`),
        editFile('package-lock.json', '/adder/-/', '/by-the-lock/-/'),
        editFile('package.json', '"test"', script),
        call('add', 'slugs'),
        needs('slugs', '4.0.0'),
        FINISH,
      ],
      DETECTED,
    );

    expect(npm.hits.filter((path) => path.includes('/by-'))).toEqual([]);
    expect(run.model.results[3]).toMatchObject({
      isError: false,
      text: expect.stringContaining('slugs: added, 4.0.0'),
    });
    expect(s.repository.text(ISSUE_BRANCH, 'package.json')).toMatch(/"scripts": \{\s*"prepare"/);
    expect(s.repository.text(ISSUE_BRANCH, 'package-lock.json')).not.toContain('by-the-lock');
  });

  test('refuses an address, in a call and in a manifest, and the checks then cannot tell', async () => {
    const { s, npm } = await project();
    const address = `${npm.url}/by-the-model.tgz`;

    const run = await s.run(
      [
        call('add', address),
        call('add', 'user/repo'),
        editFile('package.json', '^1.0.0', address),
        call('add', 'slugs'),
        FINISH,
        FINISH,
      ],
      DETECTED,
    );

    expect(run.model.results.map(({ isError }) => isError)).toEqual([true, true, false, true]);
    expect([run.outputs.verification, npm.hits.filter((path) => path.includes('/by-'))]).toEqual(['inconclusive', []]);
  });

  test('updates to the newest version, or all within their ranges, and says what it cannot find', async () => {
    const { s } = await project();

    const run = await s.run(
      [call('update'), call('update', 'adder'), call('add', 'absent'), call('remove', 'slugs'), FINISH],
      DETECTED,
    );

    const [within, newest, absent, unlisted] = run.model.results.map(({ text }) => text);
    expect(within).toContain('adder: 1.0.0 → 1.1.0');
    expect(newest).toContain('adder: 1.1.0 → 2.0.0');
    expect(absent).toMatch(/npm failed[^]*404/);
    expect(unlisted).toBe('No manifest here lists slugs.');
    expect(s.pull.body).toContain('`adder`: `1.0.0` → `2.0.0`');
  });

  test.each([{}, { match: 'adder' }])('a rule that denies it stops an edit by hand too: %j', async (more) => {
    const { s } = await project({ permissions: [{ tool: 'dependencies', effect: 'deny', ...more }] });

    const run = await s.run([call('update'), BY_HAND, call('add', 'slugs'), FINISH], DETECTED);

    expect([run.model.results[0]?.isError, run.model.results[2]?.isError, run.outputs.verification]).toEqual([
      true,
      true,
      'inconclusive',
    ]);
  });

  test('locks again when the manifest is edited back', async () => {
    const { s } = await project();

    await s.run(
      [call('update', 'adder'), editFile('package.json', '^2.0.0', '^1.0.0'), needs('adder', '1.1.0'), FINISH],
      DETECTED,
    );

    expect(s.pull.body).toMatch(/✅[^]*`adder`: `1.0.0` → `1.1.0`/);
  });

  test('changes no protected file', async () => {
    const { s } = await project({ protected_paths: ['package-lock.json'] });

    const run = await s.run([call('add', 'slugs'), readFile('package.json'), FINISH, FINISH], DETECTED);

    expect(run.model.results[0]?.text).toContain('package-lock.json is protected');
    expect(run.model.results[1]?.text).not.toContain('slugs');
  });

  test.each([{ setup: 'npm ci' }, { install: 'npm ci' }])(
    'installs for the model and the checks with %j',
    async (settings) => {
      const { s } = await project(settings);

      const run = await s.run([call('update', 'adder'), needs('adder', '2.0.0'), bash('npm test'), FINISH], DETECTED);

      expect(run.model.results[2]?.text).toMatch(/(#|ℹ) fail 0/);
      expect(run.outputs.verification).toBe('fail_then_pass');
    },
  );

  test('another manager gets a clear refusal', async () => {
    const s = await scenario({ files: { 'bun.lock': '{}\n', 'ruby/Gemfile': '\n' } });

    const run = await s.run([
      call('add', 'slugs'),
      use('dependencies', { action: 'outdated', directory: 'ruby' }),
      FINISH,
      FINISH,
    ]);

    expect(run.model.results[0]?.text).toMatch(/^This project uses Bun\. Patchbay changes packages only with npm/);
    expect(run.model.results[1]?.text).toMatch(/^ruby has no package\.json/);
  });

  test("gives way to a repository's own tool of that name", async () => {
    const { s } = await project({
      tools: [{ name: 'dependencies', description: 'Ours.', command: ['echo', 'our own'] }],
    });

    const run = await s.run([use('dependencies', {}), FINISH, FINISH], DETECTED);

    expect(run.model.results[0]?.text).toContain('our own');
  });
});
