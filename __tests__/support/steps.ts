// The steps that come before the action in a real job, run with real toolchains.
import { execFile, spawnSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type { Job } from '../../src/demo/runner/job.js';
import { pickVariables, type Variables } from '../../src/sandbox/environment.js';
import { READ_ONLY_PATHS } from '../../src/sandbox/variable-lists.js';
import { TOOLS } from './requires.js';

/** Keeps packages and compiled libraries from one run of the suite to the next. It may be deleted at any time. */
export const CACHE = path.join(os.tmpdir(), `patchbay-cache-${process.getuid?.() ?? 'user'}`);

/** A job has a home of its own, so version managers must be told where they really are. */
export const TOOLCHAINS: Variables = {
  RUSTUP_HOME: path.join(os.homedir(), '.rustup'),
  ...pickVariables(process.env, (name) =>
    ['RUSTUP_HOME', 'PYENV_ROOT', 'JAVA_HOME', ...READ_ONLY_PATHS].includes(name),
  ),
  PATH: [path.join(TOOLS, 'bin'), process.env.PATH].join(path.delimiter),
};

/** A `run:` step. It does not block, because the servers that it talks to may be in this process. */
export async function step(
  job: Pick<Job, 'workspace' | 'home' | 'temp'>,
  script: string,
  env: Variables = {},
): Promise<void> {
  await promisify(execFile)('sh', ['-ec', `exec >&2\n${script}`], {
    cwd: job.workspace,
    env: { ...TOOLCHAINS, HOME: job.home, RUNNER_TEMP: job.temp, CI: 'true', ...env },
  });
}

/** For a requirement that a program's presence does not settle. */
export function succeeds(command: string, ...args: string[]): boolean {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}
