// Puts a small script in front of a program on PATH. Unlike a variable such as GOFLAGS or PYTHONPATH, that reaches the
// program even if a Makefile resets the variable, and hides none of the project's own settings.
import fs from 'node:fs';
import path from 'node:path';
import type { Variables } from '../../sandbox/environment.js';
import { shellScript } from '../../sandbox/shell-script.js';
import { MAX_BYTES, readPlainFile } from '../plain-file.js';
import shimStart from './injected/shim.sh';
import type { WatchOptions } from './runner.js';

/** Set while tests run. A runner that finds one of these was started by a test, so its results are not the suite's. */
export const INSIDE_A_TEST = [
  'PATCHBAY_IN_TEST',
  'PYTEST_CURRENT_TEST',
  'JEST_WORKER_ID',
  'VITEST',
  'NODE_TEST_CONTEXT',
];

interface Shim {
  /** The shim's folder, by the name that the harness has for it and the name that commands have. */
  outside: string;
  inside: string;
  env: Variables;
}

/** `body` is POSIX shell that follows injected/shim.sh. The real program runs unchanged if `body` does not exit. */
export function installShim({ state, env }: WatchOptions, programs: readonly string[], body: string): Shim {
  const outside = fs.mkdtempSync(path.join(state.scratch.outside, 'shim-'));
  const inside = path.join(state.scratch.inside, path.basename(outside));
  // Commands may run as another user.
  fs.chmodSync(outside, 0o777);
  const folders = env.PATH?.split(path.delimiter) ?? [];
  // A script may ask whether a program exists, and must get the true answer.
  const present = programs.filter((name) => folders.some((folder) => fs.existsSync(path.join(folder, name))));
  if (process.platform === 'win32' || present.length === 0) return { outside, inside, env: {} };

  for (const name of present) {
    const script = [
      '#!/bin/sh',
      `patchbay_in_test="${INSIDE_A_TEST.map((variable) => `$${variable}`).join('')}"`,
      shellScript(shimStart, { program: name, shim: inside }),
      shellScript(body),
      'exec "$program" "$@"\n',
    ].join('\n');
    fs.writeFileSync(path.join(outside, name), script, { mode: 0o755 });
  }
  return { outside, inside, env: { PATH: [inside, ...folders].join(path.delimiter) } };
}

/** The files `N.log` in a shim's folder, in order. None if one cannot be read, since it might name a failure. */
export function logsOf({ outside }: Shim): string[] {
  if (!fs.lstatSync(outside, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = fs.readdirSync(outside).filter((name) => /^\d+\.log$/.test(name));
  const logs: string[] = [];
  let left = MAX_BYTES;
  for (const name of names.sort((a, b) => parseInt(a) - parseInt(b))) {
    const text = readPlainFile(outside, name, left);
    if (text === undefined) return [];
    logs.push(text);
    left -= text.length;
  }
  return logs;
}

/** Nothing for a path outside the repository. */
export function fromRoot(root: string, absolute: string): string | undefined {
  const relative = path.relative(root, absolute).replaceAll(path.sep, '/');
  return relative.split('/')[0] === '..' || path.isAbsolute(relative) ? undefined : relative;
}
