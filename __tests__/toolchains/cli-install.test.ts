import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { DIST, ROOT, temporaryFolder } from '../support/index.js';
import { Local } from '../support/local.js';

/** The files that a release has, in a repository of their own. */
function release(): Local {
  const local = new Local({});
  fs.cpSync(DIST, path.join(local.root, 'dist'), { recursive: true });
  for (const name of ['package.json', 'package-lock.json', '.npmrc', 'action.yml', 'examples', 'docs']) {
    fs.cpSync(path.join(ROOT, name), path.join(local.root, name), { recursive: true });
  }
  local.commit('Release', {});
  return local;
}

// Offline and with an empty cache: the bundle is all that there is to install.
test.each(['npm pack', 'a git URL'])('installed from %s, the command runs outside the checkout', async (way) => {
  const [local, prefix] = [release(), temporaryFolder()];
  const env = { ...local.env, npm_config_offline: 'true' };
  const run = async (cwd: string, command: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(command, args, { cwd, env })).stdout.trim();
  const source =
    way === 'npm pack'
      ? path.join(local.root, await run(local.root, 'npm', 'pack', '--silent'))
      : `git+${pathToFileURL(local.root).href}`;

  await run(prefix, 'npm', 'install', '--global', '--prefix', prefix, source);

  fs.rmSync(local.root, { recursive: true });
  const patchbay = path.join(prefix, 'bin', 'patchbay');
  expect(await run(prefix, patchbay, 'demo')).toContain('fail_then_pass');
  expect(await run(new Local({}).root, patchbay, 'init')).toContain('Wrote .github/workflows/agent.yml');
});
