// Variables that let a package manager do in the sandbox what it does in CI.
import fs from 'node:fs';
import path from 'node:path';
import { PNPM_STORE } from '../../project/ecosystems/node-install.js';
import { WHEELHOUSE } from '../../project/ecosystems/python-install.js';
import type { Step } from '../../project/project.js';
import type { Variables } from '../../sandbox/environment.js';
import { mayBeWritable } from '../../sandbox/linux/visibility.js';
import { realPathOf } from '../../sandbox/paths.js';

function isNodeReadOnly({ PATH = '' }: Variables): boolean {
  const node = PATH.split(':')
    .map((folder) => path.join(folder, 'node'))
    .find((file) => fs.existsSync(file));
  return node !== undefined && !mayBeWritable(path.dirname(path.dirname(realPathOf(node) ?? node)));
}

export function packageManagerVariables({ about }: Step, env: Variables): Variables {
  const { HOME: home = '' } = env;
  const store = `${home}/${PNPM_STORE}`;
  return {
    // A global install goes beside Node.js.
    ...(about.programs.includes('npm') &&
      about.onlyInstalls &&
      isNodeReadOnly(env) && { npm_config_prefix: `${home}/.local` }),
    // The workspace is a mount of its own, so pnpm would put its store among the repository's files.
    ...(about.programs.includes('pnpm') && { npm_config_store_dir: store, pnpm_config_store_dir: store }),
    // The environment of the trial is there already.
    UV_VENV_CLEAR: '1',
  };
}

/** For a step that installs. They are kept from the others, whose tests may serve packages themselves. */
export function cacheOnlyVariables(env: Variables): Variables {
  const { HOME: home = '', GOPATH: goPath = `${home}/go`, PIP_FIND_LINKS: links = '' } = env;
  const modules = env.GOMODCACHE ?? `${goPath.split(':')[0]}/pkg/mod`;
  return {
    npm_config_offline: 'true',
    pnpm_config_offline: 'true',
    PIP_NO_INDEX: '1',
    PIP_FIND_LINKS: `${links} ${home}/${WHEELHOUSE}`.trim(),
    UV_OFFLINE: '1',
    CARGO_NET_OFFLINE: 'true',
    // Unlike `off`, this can also tell `@latest`.
    GOPROXY: `file://${modules}/cache/download`,
    GOSUMDB: 'off',
    COMPOSER_DISABLE_NETWORK: '1',
  };
}
