import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { ROOT, temporaryFolder } from './support/index.js';
import { Local } from './support/local.js';

type Workflow = { jobs: { tag: { steps: { run?: string }[] } } };

test('a release moves its major tag forwards only', () => {
  const { jobs } = parse(fs.readFileSync(path.join(ROOT, '.github/workflows/release.yml'), 'utf8')) as Workflow;
  const script = jobs.tag.steps.at(-1)?.run ?? '';
  const [local, origin] = [new Local({}), temporaryFolder()];
  local.git('init', '--quiet', '--bare', origin);
  local.git('remote', 'add', 'origin', origin);
  const release = (TAG: string): [number | null, string] => {
    local.commit(TAG, {});
    local.git('tag', '--annotate', '--message', TAG, TAG);
    const { status } = spawnSync('bash', ['-ec', script], { cwd: local.root, env: { ...local.env, TAG } });
    return [status, local.git('--git-dir', origin, 'log', '-1', '--format=%s', 'v1')];
  };

  expect(['v1.9.0', 'v1.10.0', 'v1.9.1', 'v2.0.0', 'v1.11.0-rc1'].map(release)).toEqual([
    [0, 'v1.9.0'],
    [0, 'v1.10.0'],
    [0, 'v1.10.0'],
    [0, 'v1.10.0'],
    [1, 'v1.10.0'],
  ]);
});
