// GitHub signs a commit that a bot makes through the Git Data API, provided that it names no author.
import { GitError } from '../git/git.js';
import { SUBMODULE_MODE, type Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import { branchTip } from '../github/repository.js';
import { UserError } from '../text/errors.js';
import type { Deliver } from './branch-writer.js';

type TreeEntry = { path: string; mode: '100644'; type: 'blob' | 'commit'; sha: string | null };

export function signing(github: GitHub, store: Store): Deliver {
  const { git } = github.api;
  return async ({ tree, parents, message }, branch, expected) => {
    const [first = '', second] = parents;
    const differences = await store.differences(first, tree);
    // What a merge takes from its second parent is on the server already.
    const novel = new Set((second ? await store.differences(second, tree) : differences).map(({ path }) => path));
    const uploads = differences.flatMap(({ path, after }) =>
      after && after.mode !== SUBMODULE_MODE && novel.has(path) ? after.oid : [],
    );
    for (const blob of await store.readBlobs([...new Set(uploads)])) {
      await git.createBlob({ ...github.repo, content: blob.toString('base64'), encoding: 'base64' });
    }
    const entries = differences
      .toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
      .map(({ path, before, after }) => {
        const mode = (after ?? before)?.mode;
        return { path, mode, type: mode === SUBMODULE_MODE ? 'commit' : 'blob', sha: after?.oid ?? null } as TreeEntry;
      });
    const base_tree = await store.treeOf(first);
    const made =
      entries.length > 0 ? (await git.createTree({ ...github.repo, base_tree, tree: entries })).data.sha : base_tree;
    if (made !== tree)
      throw new UserError('GitHub built a different tree from the one that was checked, so it was not committed.');

    const { sha } = (await git.createCommit({ ...github.repo, message, tree, parents })).data;
    // The API has no compare-and-swap. It refuses all but a fast-forward, and a fresh start is checked just before.
    const force = expected !== undefined && expected !== first;
    if (force && (await branchTip(github, branch)) !== expected) throw new UserError(`${branch} has moved.`);
    if (expected) await git.updateRef({ ...github.repo, ref: `heads/${branch}`, sha, force });
    else await git.createRef({ ...github.repo, ref: `refs/heads/${branch}`, sha });
    return sha;
  };
}

/** Pushes, and turns to signing when a ruleset demands it. */
export function signingIfRequired(push: Deliver, sign: Deliver): Deliver {
  return (...args) =>
    push(...args).catch((error: unknown) => {
      if (error instanceof GitError && /verified signature|signed commit|must be signed/i.test(error.output))
        return sign(...args);
      throw error;
    });
}
