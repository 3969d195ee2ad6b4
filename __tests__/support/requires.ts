// Tests that need something npm does not install. They skip loudly under `npm test`, so that a fresh clone
// passes, and fail under .ci/run, so that a broken install step cannot turn into a green run.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from '@jest/globals';

/** Where .ci/install-tools puts things. */
export const TOOLS = process.env.PATCHBAY_TOOLS || '/var/cache/patchbay-tools';

/** A program, or any other condition of the machine: `{ name: 'user namespaces', met: probe(), remedy }`. */
export interface Requirement {
  name: string;
  met: boolean;
  remedy: string;
}

export interface Program extends Requirement {
  /** Absolute, or empty when the program is missing. */
  path: string;
}

/** Looks in `folders`; by default among the installed tools, whose versions are known to work, and then on PATH. */
export function program(name: string, folders = [path.join(TOOLS, 'bin'), ...searchPath()]): Program {
  const found = folders.map((folder) => path.resolve(folder, name)).find(isExecutable);
  return { name, path: found ?? '', met: found !== undefined, remedy: 'run .ci/install-tools' };
}

/** Asks util-linux rather than the product, so that a fault in the product fails the tests instead of skipping them. */
function hasNamespaces(): boolean {
  const ways = process.getuid?.() === 0 ? [''] : ['unshare --map-root-user', 'sudo -n'];
  return ways.some(
    (way) => spawnSync('sh', ['-c', `${way} unshare --mount --net --pid --fork --mount-proc true`]).status === 0,
  );
}

export const SANDBOX: Requirement = {
  name: 'a sandbox',
  met: hasNamespaces(),
  remedy: 'use Linux, with root, passwordless sudo or unprivileged user namespaces',
};

/** A `describe` whose body is evaluated only where every requirement is met. */
export function describeWith(requirements: Requirement[], title: string, body: () => void): void {
  const missing = requirements.filter(({ met }) => !met);
  if (missing.length === 0) return void describe(title, body);

  const reason = `needs ${missing.map(({ name, remedy }) => `${name} (${remedy})`).join(' and ')}`;
  describe(title, () => {
    if (process.env.PATCHBAY_REQUIRE_TOOLS === '1') {
      test(reason, () => {
        throw new Error(`"${title}" ${reason}. With PATCHBAY_REQUIRE_TOOLS=1 it may not be skipped.`);
      });
    } else {
      // Not console.warn, which `--silent` hides.
      process.stderr.write(`SKIPPED: "${title}" ${reason}.\n`);
      test.skip(reason, () => {});
    }
  });
}

function searchPath(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter(Boolean);
}

function isExecutable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}
