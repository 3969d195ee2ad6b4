import { fetchFor } from '../engine/run/proxy-fetch.js';
import type { RunFolder } from '../engine/run/run-folder.js';
import { redactorFor } from '../engine/run/secrets.js';
import { hasCheckout, inspectCheckout } from '../git/checkout.js';
import { Remote } from '../git/remote.js';
import { Store } from '../git/store.js';
import { GitHub } from '../github/client.js';
import { Journal } from '../journal/journal.js';
import { transcriptWriter } from '../journal/transcript.js';
import { Worktree } from '../workspace/worktree.js';
import { githubToken, type ActionContext } from './context.js';

/** What a step of the job reads from and writes to. */
export interface Connections {
  action: ActionContext;
  folder: RunFolder;
  fetch: typeof globalThis.fetch;
  github: GitHub;
  journal: Journal;
}

export interface Repo {
  store: Store;
  remote: Remote;
  /** A job that only publishes needs no checkout. */
  worktree?: Worktree;
}

/** Makes no request. */
export async function openConnections(action: ActionContext, folder: RunFolder): Promise<Connections> {
  const fetch = await fetchFor(action.env);
  const journal = new Journal(redactorFor(action.inputs, action.env));
  journal.subscribe(transcriptWriter(folder.transcript));
  journal.subscribe(action.log);
  return { action, folder, fetch, journal, github: new GitHub(action.repository, githubToken(action), fetch) };
}

export async function openRepo({ action, folder, github }: Connections): Promise<Repo> {
  const { workspace, env } = action;
  const checkout = hasCheckout(workspace) ? await inspectCheckout(workspace, env) : undefined;
  const store = new Store(folder.store, env, checkout, { url: github.webUrl, token: githubToken(action) });
  return { store, remote: new Remote(store), worktree: checkout && new Worktree(store, checkout) };
}
