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

interface Site {
  workspace: string;
  temp: string;
  token: string;
  git(...args: string[]): string;
}

export function basicCredential(token: string): string {
  return Buffer.from(`x-access-token:${token}`).toString('base64');
}

export function checkOut(forge: Forge, site: Site, options: CheckoutOptions & { ref: string }): void {
  const { ref, depth = 1, credentials = 'include' } = options;
  const branch = /^refs\/heads\/(.+)/.exec(ref)?.[1];
  const tracking = branch ? `refs/remotes/origin/${branch}` : ref.replace('refs/', 'refs/remotes/');
  // From the folder, because the stand-in cannot answer over HTTP while this process waits for git.
  const source = pathToFileURL(forge.repository.directory).href;

  site.git('init');
  site.git('remote', 'add', 'origin', forge.webUrl);
  site.git('fetch', '--no-tags', ...(depth > 0 ? [`--depth=${depth}`] : []), source, `+${ref}:${tracking}`);
  site.git('checkout', '--force', ...(branch ? ['-B', branch] : ['--detach']), tracking);

  const setting = [`http.${forge.serverUrl}/.extraheader`, `AUTHORIZATION: basic ${basicCredential(site.token)}`];
  if (credentials === 'config') site.git('config', ...setting);
  if (credentials === 'include') {
    const file = path.join(site.temp, 'git-credentials-checkout.config');
    site.git('config', '--file', file, ...setting);
    site.git('config', `includeIf.gitdir:${site.workspace.replaceAll(path.sep, '/')}/.git.path`, file);
  }
}
