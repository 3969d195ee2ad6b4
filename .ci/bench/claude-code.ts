import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Repository } from '../../src/demo/github/repository.js';
import { isolatedEnvironment, runGit } from '../../src/demo/host.js';
import { ISSUE } from '../../src/demo/story.js';
import { EDIT, FILES, TEST } from './patchbay.js';
import { observe, type Sample } from './probe.js';

export interface Installed {
  prefix: string;
  installMs: number[];
}

export function versionOf({ prefix }: Installed): string {
  const manifest = fs.readFileSync(path.join(prefix, 'node_modules/@anthropic-ai/claude-code/package.json'), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

/** The same job in that program's own tools, with a fresh home and a fake key. */
export async function runClaudeCode({ prefix }: Installed): Promise<Sample> {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'run-'));
  const [home, work, origin] = [path.join(root, 'home'), path.join(root, 'work'), path.join(root, 'origin.git')];
  const base = isolatedEnvironment(process.env, home);
  fs.mkdirSync(home);
  new Repository(origin, base, 'main').commit('main', FILES);
  runGit(root, base, ['clone', '--quiet', origin, work]);
  const file_path = path.join(work, 'src/duration.js');
  const calls = [
    { name: 'Grep', input: { pattern: 'parseDuration', output_mode: 'content' } },
    { name: 'Read', input: { file_path } },
    { name: 'Bash', input: { command: TEST } },
    { name: 'Edit', input: { file_path, ...EDIT } },
    { name: 'Bash', input: { command: TEST } },
  ];
  const program = path.join(prefix, 'node_modules/.bin/claude');
  const args = [
    '-p',
    `${ISSUE.title}\n\n${ISSUE.body}`,
    '--model',
    'claude-opus-5-6',
    '--allowedTools',
    `Grep,Read,Edit,Bash(${TEST})`,
  ];
  try {
    return await observe(program, calls, async (url) => {
      const env = {
        ...base,
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: 'benchmark-fake-key',
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      };
      const [code] = await once(
        spawn(program, args, { cwd: work, env, stdio: ['ignore', 'ignore', 'inherit'], timeout: 60_000 }),
        'close',
      );
      if (code !== 0) throw new Error(`Claude Code ended with ${String(code)}.`);
    });
  } finally {
    fs.rmSync(root, { recursive: true, force: true });
  }
}
