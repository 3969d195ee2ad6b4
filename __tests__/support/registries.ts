// Package registries on loopback, which note every request.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import type { Files } from '../../src/demo/github/repository.js';
import { json, listen } from '../../src/demo/http.js';
import { plant } from './probes.js';
import { closeLater, temporaryFolder } from './scenario.js';

export interface Served {
  url: string;
  hits: string[];
}

/** A gzipped archive of `files`, which are all in `folder`. */
export function tarball(folder: string, files: Record<string, string>): Buffer {
  const root = temporaryFolder();
  for (const [name, text] of Object.entries(files)) plant(root, `${folder}/${name}`, text);
  return execFileSync('tar', ['-czC', root, folder]);
}

/** `find` gives the body for a path. */
export async function serving(
  find: (path: string, url: string) => Buffer | string | undefined = () => '',
): Promise<Served> {
  const hits: string[] = [];
  const server = closeLater(
    await listen(({ url }) => {
      hits.push(url.pathname);
      const body = find(url.pathname, url.origin);
      const headers = { 'content-type': String(body).startsWith('<') ? 'text/html' : 'application/json' };
      return Promise.resolve(body === undefined ? json(404, {}) : { status: 200, body, headers });
    }),
  );
  return { url: server.url, hits };
}

/** Each package exports its version. `files` is a project that has version 1.0.0 of the first, locked. */
export async function npmRegistry(
  packages: Record<string, string[]>,
  more: object = {},
): Promise<Served & { files: Files }> {
  const pathOf = (name: string, version: string): string => `/${name}/-/${name}-${version}.tgz`;
  const archives = new Map<string, Buffer>();
  for (const [name, versions] of Object.entries(packages))
    for (const version of versions) {
      const files = {
        'package.json': JSON.stringify({ name, version, ...more }),
        'index.js': `module.exports = '${version}';`,
      };
      archives.set(pathOf(name, version), tarball('package', files));
    }
  const distOf = (url: string, path: string): { tarball: string; integrity: string } => ({
    tarball: url + path,
    integrity: `sha512-${createHash('sha512')
      .update(archives.get(path) ?? '')
      .digest('base64')}`,
  });
  const served = await serving((path, url) => {
    const name = path.slice(1);
    const versions = packages[name]?.map((version) => [
      version,
      { name, version, ...more, dist: distOf(url, pathOf(name, version)) },
    ]);
    return (
      archives.get(path) ??
      (versions &&
        JSON.stringify({
          name,
          'dist-tags': { latest: packages[name]?.at(-1) },
          versions: Object.fromEntries(versions),
        }))
    );
  });

  const [name = ''] = Object.keys(packages);
  const root = { name: 'pages', dependencies: { [name]: '^1.0.0' } };
  const { tarball: resolved, integrity } = distOf(served.url, pathOf(name, '1.0.0'));
  const locked = { '': root, [`node_modules/${name}`]: { version: '1.0.0', resolved, integrity } };
  const text = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;
  const files = {
    '.gitignore': 'node_modules\n',
    '.npmrc': `registry=${served.url}/\naudit=false\nfund=false\n`,
    'package.json': text({ ...root, scripts: { test: 'node --test' } }),
    'package-lock.json': text({ name: 'pages', lockfileVersion: 3, requires: true, packages: locked }),
  };
  return { ...served, files };
}
