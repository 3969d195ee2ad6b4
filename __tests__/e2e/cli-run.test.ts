import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import {
  answer,
  atOnce,
  bash,
  BUGGY_SOURCE,
  CHECK,
  FINISH,
  FIX,
  FIXED_SOURCE,
  meanwhile,
  MODEL_KEY,
  PROJECT,
  readFile,
  SOURCE_PATH,
  TEST_PATH,
  writeFile,
  WRONG_FIX,
} from '../support/index.js';
import { Local, localSettings } from '../support/local.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const BRANCH = 'agent/count-a-partly-filled-page';
const fixedOn = (local: Local, branch: string): boolean =>
  `${local.git('show', `${branch}:${SOURCE_PATH}`)}\n` === FIXED_SOURCE;

describe('patchbay run', () => {
  test('leaves the change on a new branch, and staged, edited and untracked files as they were', async () => {
    const local = new Local();
    local.write({ [TEST_PATH]: '// staged\n' });
    local.git('add', '.');
    local.write({ [SOURCE_PATH]: `${BUGGY_SOURCE}// mine\n`, 'notes.txt': 'untracked\n' });
    const state = () => [
      local.git('status', '--porcelain=v2', '--branch'),
      local.git('diff', 'HEAD'),
      local.read('notes.txt'),
    ];
    const before = state();

    const first = await local.patchbay(['run', 'fix', 'the', 'count'], { script: [FIX, FINISH], cwd: 'src' });
    const second = await local.patchbay(['run', 'fix the count', '--json'], { script: [FIX, FINISH] });

    expect(state()).toEqual(before);
    expect(first).toMatchObject({
      code: 0,
      out: expect.stringContaining(BRANCH),
      err: expect.stringMatching(/\$0\.\d+ .*edit_file/),
    });
    expect(first.model.prompt).toContain('fix the count');
    expect(fixedOn(local, BRANCH)).toBe(true);
    expect(local.git('log', '-1', '--format=%an %P', BRANCH)).toBe(`Maintainer ${local.git('rev-parse', 'HEAD')}`);
    expect(JSON.parse(second.out)).toMatchObject({
      version: 1,
      result: 'committed',
      verification: 'fail_then_pass',
      branch: `${BRANCH}--2`,
      files: [SOURCE_PATH],
    });
    expect(local.git('fsck', '--no-dangling')).toBe('');
    expect(fs.readdirSync(local.temp).filter((name) => /copy|sandbox/.test(name))).toEqual([]);
  });

  test.each([
    ['a linked worktree', ['worktree', 'add', '--detach']],
    ['a shallow clone', ['clone', '--no-local', '--depth=1', '.']],
  ])('works in %s', async (_, make) => {
    const local = new Local();
    local.commit('Go on', { 'notes.txt': 'more\n' });
    local.git(...make, '--quiet', '../other');

    const { code } = await local.patchbay(['run', 'fix'], { script: [FIX, FINISH], cwd: '../other' });

    expect([code, local.git('-C', '../other', 'diff', '--name-only', 'HEAD', BRANCH)]).toEqual([0, SOURCE_PATH]);
  });

  test('sees a submodule as empty and an LFS file as its pointer, and commits neither', async () => {
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 7\n`;
    const local = new Local();
    local.commit('Add a picture', { '.gitattributes': '*.png filter=lfs\n', 'logo.png': pointer });
    local.git('update-index', '--add', '--cacheinfo', `160000,${local.git('rev-parse', 'HEAD')},library`);
    local.git('commit', '--quiet', '--message', 'Add a submodule');
    local.write({ 'logo.png': 'picture', 'library/index.js': 'checked out\n' });
    const script = [atOnce(readFile('logo.png'), readFile('library/index.js')), FIX, FINISH];

    const { model } = await local.patchbay(['run', 'fix'], { script });

    expect(model.results.slice(0, 2).map(({ text }) => text)).toEqual(
      ['oid sha256:', 'does not exist'].map((text) => expect.stringContaining(text)),
    );
    expect(local.git('diff', '--name-only', 'HEAD', BRANCH)).toBe(SOURCE_PATH);
  });

  test.each(['SIGINT', 'SIGHUP'] as const)('keeps what was done after %s', async (signal) => {
    const local = new Local();
    const interrupt = meanwhile(() => local.child?.kill(signal), { ...FINISH, interruption: 'hang' });

    const { code, out } = await local.patchbay(['run', 'Fix the count', '--json'], { script: [FIX, interrupt] });

    expect([code, JSON.parse(out)]).toMatchObject([130, { result: 'committed', stop_reason: 'cancelled' }]);
    expect(fixedOn(local, 'agent/fix-the-count')).toBe(true);
  });

  test('fails, and still keeps the change, when the checks do', async () => {
    const local = new Local();
    const { code, out } = await local.patchbay(['run', 'fix', '--json'], { script: [WRONG_FIX, FINISH] });
    expect([code, JSON.parse(out)]).toMatchObject([1, { result: 'committed', verification: 'failed' }]);
  });

  test('asks before each call that a rule holds back, and takes silence for a no', async () => {
    const permissions = [{ tool: 'write_file', effect: 'ask' }];
    const local = new Local({ ...PROJECT, ...localSettings({ permissions }) });
    const script = [atOnce(...['a', 'b', 'c'].map((name) => writeFile(name, 'text'))), FIX, FINISH];

    const { out, err } = await local.patchbay(['run', 'fix', '--json'], { script, input: 'no\ny\n' });

    expect(err.match(/Allow this call\?/g)).toHaveLength(3);
    expect(JSON.parse(out)).toMatchObject({ files: ['b', SOURCE_PATH] });
  });

  test('runs a named task, for nothing if its `unless` passes', async () => {
    const tasks = { pages: { prompt: 'Fix the pager.', unless: CHECK } };
    const local = new Local({ ...PROJECT, ...localSettings({ tasks }) });

    const busy = await local.patchbay(['run', '--task', 'pages'], { script: [FIX, FINISH] });
    local.git('merge', '--quiet', 'agent/task-pages');
    const idle = await local.patchbay(['run', '--task', 'pages']);

    expect(busy.model.prompt).toContain('Fix the pager.');
    expect(idle).toMatchObject({ code: 0, out: expect.stringContaining('nothing to do'), model: { requests: [] } });
  });

  test("the model's words cannot steer the terminal, and `show` tells the run again", async () => {
    const local = new Local();
    const script = [readFile(SOURCE_PATH), answer('Plain \u001b]0;title\u0007\u001b[2Jwords\u009b2J')];

    const { out, err } = await local.patchbay(['run', 'explain'], { script });
    const shown = await local.patchbay(['show', /patchbay show (.*)/.exec(out)?.[1] ?? '']);

    expect((out + err + shown.out).replaceAll(/[\n\t]/g, '')).not.toMatch(/\p{Cc}/u);
    expect(shown.out).toMatch(/explain[^]*read_file[^]*Math\.floor[^]*2 turns, \$0\.0/);
  });

  test.each([
    [['run'], {}, 1, 'Say what to do'],
    [['run', 'fix'], { ANTHROPIC_API_KEY: '' }, 1, 'ANTHROPIC_API_KEY'],
    [['run', '--task', 'missing'], {}, 1, 'missing'],
    [['run', 'fix', '--max-cost-usd', 'lots'], {}, 1, 'max_cost_usd'],
    [['run', 'fix', '--colour'], {}, 2, '--colour'],
    [['eval', '--commits', '1.5'], {}, 2, 'whole number'],
    [['show', 'package.json'], {}, 1, 'not a transcript'],
  ])('%j is refused before any model call', async (args, env, code, why) => {
    expect(await new Local().patchbay(args, { env })).toMatchObject({
      code,
      err: expect.stringContaining(why),
      model: { requests: [] },
    });
  });
});

describeWith([SANDBOX], 'patchbay run in the sandbox', () => {
  test("has the installed packages, and none of the person's other ignored files or keys", async () => {
    const local = new Local({ ...PROJECT, ...localSettings(), '.gitignore': 'node_modules/\n.env\n' });
    local.write({ 'node_modules/left/index.js': 'installed\n', '.env': `PASSWORD=local-only ${MODEL_KEY}\n` });
    const original = (name: string): string => `cat '${path.join(local.root, name)}'`;
    const calls = [original('node_modules/left/index.js'), original('.env'), 'cat .env'].map((line) => bash(line));

    const { model } = await local.patchbay(['run', 'look'], { script: [atOnce(...calls), answer('Seen.')] });

    expect(model.results.map(({ text }) => text)).toEqual(
      ['installed', 'No such file', 'No such file'].map((text) => expect.stringContaining(text)),
    );
  });
});
