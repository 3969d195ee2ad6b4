// The root of the bundle. Each entry point is a chunk of its own, so none loads what only another needs.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

type Entry = { main(distDir: string): Promise<number> };

const ENTRIES = {
  action: (): Promise<Entry> => import('./action.js'),
  post: (): Promise<Entry> => import('./post.js'),
  relay: (): Promise<Entry> => import('./relay.js'),
  'plugin-host': (): Promise<Entry> => import('./plugin-host.js'),
  cli: (): Promise<Entry> => import('./cli.js'),
};

/**
 * With `uses: ./`, the action's own files are among those that a fork or the model can change, and some of them are
 * loaded only when they are needed. Returns a copy to run in their place.
 */
function copyOutsideWorkspace(distDir: string): string | undefined {
  const { GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp = os.tmpdir() } = process.env;
  if (!workspace || !fs.existsSync(workspace)) return undefined;
  const isInside = (folder: string): boolean =>
    path.join(fs.realpathSync(folder), path.sep).startsWith(path.join(fs.realpathSync(workspace), path.sep));
  if (!isInside(distDir) || isInside(temp)) return undefined;
  const copy = fs.mkdtempSync(path.join(temp, 'patchbay-action-'));
  fs.cpSync(distDir, copy, { recursive: true });
  return copy;
}

export async function start(name: keyof typeof ENTRIES, distDir: string): Promise<unknown> {
  // If nothing is left to wait for before `main` has ended, Node exits by itself, and that is no success.
  process.exitCode = 1;
  const copy = name === 'action' && copyOutsideWorkspace(distDir);
  if (copy) return import(/* webpackIgnore: true */ pathToFileURL(path.join(copy, 'action.js')).href);
  const exitCode = await (await ENTRIES[name]()).main(distDir);
  // An idle connection or a stray timer must not keep a finished step alive, but what was printed must get out.
  for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write('', resolve));
  process.exit(exitCode);
}
