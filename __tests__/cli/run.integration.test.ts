import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { run } from '../../src/cli/run.js';
import type { Terminal } from '../../src/cli/terminal.js';

/** Neither model has a price, so a run ends before any request, and names the one that it chose. */
const SETTINGS = 'model: model-of-file\ntasks:\n  tidy:\n    prompt: Tidy up.\n    model: model-of-task\n';

let cwd: string;

beforeAll(() => {
  cwd = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-test-')));
  const identity = ['-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', '-c', 'commit.gpgSign=false'];
  execFileSync('git', ['init', '-q'], { cwd });
  execFileSync('git', [...identity, 'commit', '-q', '--allow-empty', '-m', 'Start'], { cwd });
  fs.mkdirSync(path.join(cwd, '.github'));
  fs.writeFileSync(path.join(cwd, '.github/agent.yml'), SETTINGS);
});

afterAll(() => fs.rmSync(cwd, { recursive: true, force: true }));

test.each([
  ['', 'model-of-task'],
  [' \n', 'model-of-task'],
  ['Fix the bug.', 'model-of-file'],
])('with --task and the prompt %j, the model is %s', async (prompt, model) => {
  const env: Terminal['env'] = { PATH: process.env.PATH, ANTHROPIC_API_KEY: 'stand-in' };

  await expect(run({ cwd, env } as Terminal, { prompt, task: 'tidy', json: false }, {})).rejects.toThrow(model);
});
