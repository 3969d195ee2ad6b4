// GitHub signs a commit that a bot makes through the Git Data API, provided that it names no author.
import { GitError } from '../git/git.js';
import type { Remote } from '../git/remote.js';
import { SUBMODULE_MODE, type Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import {
  advanceBranch,
  createBlob,
  createBranch,
  createCommit,
  createTree,
  type TreeEntry,
} from '../github/git-data.js';
import { messageOf, UserError } from '../text/errors.js';
import { AUTHOR, CannotReplace, type NewCommit, type WriteCommit } from './branch-writer.js';

/** GitHub chooses the author. If the message named another, the commit is made again before any branch has it. */
async function createAsTokenOwner(github: GitHub, { tree, parents, messageBy }: NewCommit): Promise<string> {
  const { sha, author } = await createCommit(github, { message: messageBy(AUTHOR), tree, parents });
  const message = messageBy(author ?? AUTHOR);
  return message === messageBy(AUTHOR) ? sha : (await createCommit(github, { message, tree, parents })).sha;
}

/** The API has no compare-and-swap, so it is never asked to force. Git's lease moves the branch to the signed commit. */
async function replaceByPush(remote: Remote, sha: string, branch: string, expected: string): Promise<void> {
  try {
    // This fetches the new commit, which only the server has.
    await remote.mergeBase(sha, expected);
    await remote.push(sha, branch, expected);
  } catch (error) {
    if ((await remote.tipOf(branch)) !== expected) throw error;
    throw new CannotReplace(messageOf(error));
  }
}

export function commitByApi(github: GitHub, store: Store, remote: Remote): WriteCommit {
  return async (commit, branch, expected) => {
    const { tree, parents } = commit;
    const [first = '', second] = parents;
    const differences = await store.differences(first, tree);
    // What a merge takes from its second parent is on the server already.
    const notOnServer = new Set((second ? await store.differences(second, tree) : differences).map(({ path }) => path));
    const uploads = differences.flatMap(({ path, after }) =>
      after && after.mode !== SUBMODULE_MODE && notOnServer.has(path) ? after.oid : [],
    );
    for (const blob of await store.readBlobs([...new Set(uploads)])) {
      await createBlob(github, blob);
    }
    const entries = differences
      .toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
      .map(({ path, before, after }) => {
        const mode = (after ?? before)?.mode;
        return { path, mode, type: mode === SUBMODULE_MODE ? 'commit' : 'blob', sha: after?.oid ?? null } as TreeEntry;
      });
    const baseTree = await store.treeOf(first);
    const made = entries.length > 0 ? await createTree(github, baseTree, entries) : baseTree;
    if (made !== tree)
      throw new UserError('GitHub built a different tree from the one that was checked, so it was not committed.');

    const sha = await createAsTokenOwner(github, commit);
    if (!expected) await createBranch(github, branch, sha);
    else if (expected === first || (await store.mergeBase(expected, first)) === expected)
      await advanceBranch(github, branch, sha);
    else await replaceByPush(remote, sha, branch, expected);
    return sha;
  };
}

/** Pushes, and turns to signing when a ruleset demands it. */
export function pushOrSign(push: WriteCommit, sign: WriteCommit): WriteCommit {
  return (...args) =>
    push(...args).catch((error: unknown) => {
      if (error instanceof GitError && /verified signature|signed commit|must be signed/i.test(error.output))
        return sign(...args);
      throw error;
    });
}
