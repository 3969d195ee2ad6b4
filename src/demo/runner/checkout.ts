// What actions/checkout leaves in a workspace.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Forge } from '../github/forge.js';

export interface CheckoutOptions {
  /** A full ref. */
  ref?: string;
  /** Commits of history; 0 is all of it. */
  depth?: number;
  /** Where the token is left: in `.git/config` (up to v5), in a file that it includes (from v6), or nowhere. */
  credentials?: 'config' | 'include' | 'none';
}

interface RunningJob {
  workspace: string;
  temp: string;
  token: string;
  git(...args: string[]): string;
}

export function basicCredential(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString('base64');
}

export function checkOut(forge: Forge, job: RunningJob, options: CheckoutOptions & { ref: string }): void {
  const { ref, depth = 1, credentials = 'include' } = options;
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  const tracking = branch ? `refs/remotes/origin/${branch}` : ref.replace('refs/', 'refs/remotes/');
  // From the folder, because the stand-in cannot answer over HTTP while this process waits for git.
  const source = pathToFileURL(forge.repository.directory).href;

  job.git('init');
  job.git('remote', 'add', 'origin', forge.webUrl);
  job.git('fetch', '--no-tags', ...(depth > 0 ? [`--depth=${depth}`] : []), source, `+${ref}:${tracking}`);
  job.git('checkout', '--force', ...(branch ? ['-B', branch] : ['--detach']), tracking);

  const setting = [`http.${forge.serverUrl}/.extraheader`, `AUTHORIZATION: basic ${basicCredential(job.token)}`];
  if (credentials === 'config') job.git('config', ...setting);
  if (credentials === 'include') {
    const file = path.join(job.temp, 'git-credentials-checkout.config');
    job.git('config', '--file', file, ...setting);
    job.git('config', `includeIf.gitdir:${job.workspace.replaceAll(path.sep, '/')}/.git.path`, file);
  }
}
