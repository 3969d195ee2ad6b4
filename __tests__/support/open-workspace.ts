// A workspace as the engine opens it, without a model or GitHub.
import { localJob } from '../../src/cli/project.js';
import { withCleanup } from '../../src/engine/run/cleanup.js';
import { RunFolder } from '../../src/engine/run/run-folder.js';
import type { Runtime } from '../../src/engine/run/runtime.js';
import { redactorFor } from '../../src/engine/run/secrets.js';
import { openWorkspace, type Workspace } from '../../src/engine/workspace/workspace.js';
import { inspectCheckout } from '../../src/git/checkout.js';
import { Store } from '../../src/git/store.js';
import { Journal } from '../../src/journal/journal.js';
import { loadSettings, type RawInputs } from '../../src/settings/load.js';
import { Worktree } from '../../src/workspace/worktree.js';

export interface Place {
  /** A repository with a commit. */
  root: string;
  /** Empty folders. */
  home: string;
  temp: string;
  inputs?: RawInputs;
}

export async function withWorkspace<Result>(
  { root, home, temp, inputs }: Place,
  use: (workspace: Workspace, runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  const folder = RunFolder.createIn(temp);
  const checkout = await inspectCheckout(root, env);
  const worktree = new Worktree(new Store(folder.store, env, checkout), checkout);
  const journal = new Journal(redactorFor({}, env));
  const runtime = { worktree, folder, journal, env, distDir: home, fetch, cancelled: new AbortController().signal };
  const job = localJob({ settings: loadSettings(undefined, inputs) }, { start: checkout.head });
  return withCleanup(async (defer) => use(await openWorkspace(runtime, job, { tree: checkout.head }, defer), runtime));
}
