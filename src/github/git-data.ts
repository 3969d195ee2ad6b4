// The Git Data API: commits made without a push.
import type { GitHub } from './client.js';

/** A `sha` of `null` deletes the path. */
export type TreeEntry = { path: string; mode: '100644'; type: 'blob' | 'commit'; sha: string | null };

export async function createBlob({ api, repo }: GitHub, content: Buffer): Promise<void> {
  await api.git.createBlob({ ...repo, content: content.toString('base64'), encoding: 'base64' });
}

export async function createTree({ api, repo }: GitHub, baseTree: string, entries: TreeEntry[]): Promise<string> {
  return (await api.git.createTree({ ...repo, base_tree: baseTree, tree: entries })).data.sha;
}

export async function createCommit(
  { api, repo }: GitHub,
  commit: { message: string; tree: string; parents: string[] },
): Promise<{ sha: string; author?: { name: string; email: string } }> {
  return (await api.git.createCommit({ ...repo, ...commit })).data;
}

export async function createBranch({ api, repo }: GitHub, branch: string, sha: string): Promise<void> {
  await api.git.createRef({ ...repo, ref: `refs/heads/${branch}`, sha });
}

/** GitHub refuses all but a fast-forward. */
export async function advanceBranch({ api, repo }: GitHub, branch: string, sha: string): Promise<void> {
  await api.git.updateRef({ ...repo, ref: `heads/${branch}`, sha, force: false });
}
