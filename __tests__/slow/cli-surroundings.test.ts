import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import {
  BUGGY_SOURCE,
  FINISH,
  FIX,
  FIXED_SOURCE,
  meanwhile,
  PROJECT,
  readFile,
  SOURCE_PATH,
  TEST_PATH,
} from '../support/index.js';
import { Local, localSettings } from '../support/local.js';

describe.each(['blob:none', 'tree:0'])('in a clone with --filter=%s', (filter) => {
  const cwd = '../partial';
  function cloned(...options: string[]): Local {
    const local = new Local({ ...PROJECT, ...localSettings(), [TEST_PATH]: '' });
    local.commit('Fix the count', { ...PROJECT, [SOURCE_PATH]: FIXED_SOURCE });
    local.commit('Break it again', { [SOURCE_PATH]: BUGGY_SOURCE });
    local.git('config', 'uploadpack.allowFilter', 'true');
    local.git('clone', '--quiet', `--filter=${filter}`, ...options, `file://${local.root}`, cwd);
    return local;
  }

  test('run needs no remote', async () => {
    const local = cloned();
    local.git('-C', cwd, 'remote', 'set-url', 'origin', `${local.home}/gone`);

    const { code, err } = await local.patchbay(['run', 'fix'], { script: [FIX, FINISH], cwd });

    expect([code, err]).toEqual([0, expect.any(String)]);
    expect(local.git('-C', cwd, 'show', `agent/count-a-partly-filled-page:${SOURCE_PATH}`)).toBe(FIXED_SOURCE.trim());
  });

  test('eval fetches the commits that it tries', async () => {
    const { out } = await cloned().patchbay(['eval', '--json'], { script: [FIX, FINISH], cwd });

    expect(JSON.parse(out)).toMatchObject({ attempted: 1, resolved: 1 });
  });

  test('doctor fetches what a sparse checkout left out, or says why it cannot', async () => {
    const local = cloned('--sparse');
    const args = ['doctor', '--verify', `test -f ${SOURCE_PATH}`, '--sandbox', 'none'];
    fs.renameSync(`${local.root}/.git`, `${local.root}/away`);
    const offline = await local.patchbay(args, { cwd });
    fs.renameSync(`${local.root}/away`, `${local.root}/.git`);

    expect(offline.out).toContain('Make `git fetch origin` work');
    expect(await local.patchbay(args, { cwd })).toMatchObject({ code: 0, out: expect.stringContaining('passed') });
  });
});

test.each([
  ['its readers', false],
  ['its terminal', true],
])('run keeps its work when it loses %s', async (_name, hangsUp) => {
  const local = new Local();
  const leave = (): void => {
    for (const stream of [local.child?.stdout, local.child?.stderr]) stream?.destroy();
    if (hangsUp) local.child?.kill('SIGHUP');
  };

  await local.patchbay(['run', 'fix'], { script: [FIX, meanwhile(leave, readFile(SOURCE_PATH)), FINISH] });

  expect(local.git('diff', '--name-only', 'HEAD', local.git('branch', '--list', 'agent/*').trim())).toBe(SOURCE_PATH);
});
