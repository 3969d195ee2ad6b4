// The command line works on a copy, so uncommitted work cannot be harmed, whatever happens to the process.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gitIn, inspectCheckout, writeGitFolder } from '../git/checkout.js';
import type { Git } from '../git/git.js';
import { Store } from '../git/store.js';
import { Journal, type Listener } from '../journal/journal.js';
import { transcriptWriter } from '../journal/transcript.js';
import { RunFolder } from '../engine/run/run-folder.js';
import { fetchFor } from '../engine/run/proxy-fetch.js';
import { redactorFor } from '../engine/run/secrets.js';
import type { Runtime } from '../engine/run/runtime.js';
import { Worktree } from '../workspace/worktree.js';
import { completeCommit } from './partial-clone.js';
import type { LocalProject } from './project.js';
import type { Terminal } from './terminal.js';

const HISTORY_DEPTH = 50;
/** Other ignored files stay behind: they may hold secrets, or the output of later commits. */
const DEPENDENCIES = /(^|\/)(node_modules|\.?venv|vendor|\.yarn(\/\w+)?)\/$|(^|\/)\.pnp\.[\w.]+$/;

interface CopyOptions {
  commit: string;
  listener?: Listener;
  /** Leave installed packages out, for when nothing will be run. */
  bare?: boolean;
  /** Keep the transcript afterwards. */
  keep?: boolean;
}

/** Brings a commit and its recent history, and nothing newer, from the user's repository. A partial clone gives no history. */
export async function fetchCommit(git: Git, project: LocalProject, commit: string): Promise<void> {
  const { checkout } = project;
  await completeCommit(project, commit);
  await git.text([
    'fetch',
    '--quiet',
    '--no-tags',
    '--no-write-fetch-head',
    `--depth=${checkout.partial ? 1 : HISTORY_DEPTH}`,
    checkout.commonDir,
    commit,
  ]);
}

async function copyDependencies({ git, checkout }: LocalProject, copy: string): Promise<void> {
  const ignored = await git.fields(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'], {
    hostConfig: true,
  });
  for (const entry of ignored.filter((name) => DEPENDENCIES.test(name))) {
    const options = {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: fs.constants.COPYFILE_FICLONE,
    };
    await fs.promises.cp(path.join(checkout.root, entry), path.join(copy, entry), options);
  }
}

export async function withScratchCopy<Result>(
  terminal: Terminal,
  project: LocalProject,
  { commit, listener, bare, keep }: CopyOptions,
  use: (runtime: Runtime) => Promise<Result>,
): Promise<Result> {
  const { env, distDir } = terminal;
  const cancelled = terminal.cancelled();
  const folder = RunFolder.createIn(os.tmpdir());
  const parent = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-copy-')));
  try {
    const root = path.join(parent, path.basename(project.checkout.root) || 'repository');
    writeGitFolder(path.join(root, '.git'), 'ref: refs/heads/main', []);
    const git = gitIn(root, env);
    await fetchCommit(git, project, commit);
    await git.text(['checkout', '--quiet', '--detach', commit]);
    if (!bare) await copyDependencies(project, root);

    const checkout = await inspectCheckout(root, env);
    const journal = new Journal(redactorFor({}, env));
    journal.subscribe(transcriptWriter(folder.transcript));
    if (listener) journal.subscribe(listener);
    const worktree = new Worktree(new Store(folder.store, env, checkout), checkout);
    const fetch = await fetchFor(env);
    return await use({
      worktree,
      folder,
      journal,
      env,
      distDir,
      fetch,
      cancelled,
      originalRoot: project.checkout.root,
    });
  } finally {
    folder.removeScratch();
    for (const done of keep ? [parent] : [parent, folder.root])
      fs.rmSync(done, { recursive: true, force: true, maxRetries: 3 });
  }
}
