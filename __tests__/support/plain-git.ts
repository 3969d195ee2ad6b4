import { execFileSync } from 'node:child_process';

/** Nothing of the developer's own configuration. */
export const PLAIN_ENV = {
  PATH: process.env.PATH,
  LC_ALL: 'C',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

export function git(cwd: string, ...args: string[]): string {
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd, env: PLAIN_ENV, encoding: 'utf8', stdio: 'pipe' });
}

/** Makes `folder` a repository with everything in it committed, ignored files too. */
export function committed(folder: string): string {
  git(folder, 'init');
  git(folder, 'add', '--force', '.');
  git(folder, 'commit', '--message=Start');
  return folder;
}
