// Puts a change on a branch. Doing so twice gives one commit.
import type { Remote } from '../git/remote.js';
import type { Identity, Store } from '../git/store.js';
import { rebase, type Inspected } from '../proposal/inspect.js';
import { commitMessage, proposalOf, type TrailerSettings } from '../report/commit-message.js';
import type { PathTest } from '../settings/protected-paths.js';

export interface WrittenCommit {
  commit: string;
  wasRebased: boolean;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  /** A sign-off names the author, who depends on how the commit is made. */
  messageBy: (author: Identity) => string;
}

/** Moves a branch from `expected` to a new commit, and returns that commit. */
export type WriteCommit = (commit: NewCommit, branch: string, expected: string | undefined) => Promise<string>;

export const AUTHOR: Identity = {
  name: 'github-actions[bot]',
  email: '41898282+github-actions[bot]@users.noreply.github.com',
};
const MOST_ATTEMPTS = 4;

export function commitByPush(store: Store, remote: Remote): WriteCommit {
  return async ({ tree, parents, messageBy }, branch, expected) => {
    const commit = await store.commit(tree, parents, messageBy(AUTHOR), AUTHOR);
    await remote.push(commit, branch, expected);
    return commit;
  };
}

export class BranchWriter {
  constructor(
    private readonly store: Store,
    private readonly remote: Remote,
    private readonly writeCommit: WriteCommit,
    private readonly change: Inspected,
    private readonly isProtected: PathTest,
    private readonly trailers: TrailerSettings,
  ) {}

  readonly #messageBy = (author: Identity): string => commitMessage(this.change.proposal, this.trailers, author);

  /** Adds to whatever is on the branch, however it has moved. Returns nothing on a conflict. */
  async append(branch: string): Promise<WrittenCommit | undefined> {
    let tip = await this.remote.tipOf(branch);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#appendTo(branch, tip);
      } catch (error) {
        // Someone else pushed, or our own push took effect although it was reported as failed.
        const now = await this.remote.tipOf(branch).catch(() => tip);
        if (now === tip || attempt === MOST_ATTEMPTS) throw error;
        tip = now;
      }
    }
  }

  /** Starts the branch afresh, provided that it is still at `tip`. */
  async replace(branch: string, tip: string): Promise<WrittenCommit | undefined> {
    try {
      return await this.#onBase(branch, tip);
    } catch (error) {
      const now = await this.remote.tipOf(branch).catch(() => tip);
      if (now === tip) throw error;
      return now && (await this.isOurs(now)) ? { commit: now, wasRebased: false } : undefined;
    }
  }

  /** Whether this very proposal made the commit. */
  async isOurs(commit: string): Promise<boolean> {
    await this.remote.ensureCommit(commit);
    return proposalOf(await this.store.messageOf(commit)) === this.change.proposal.id;
  }

  async #onBase(branch: string, expected: string | undefined): Promise<WrittenCommit> {
    const { tree, proposal } = this.change;
    const parents = proposal.merge ? [proposal.base, proposal.merge] : [proposal.base];
    return {
      commit: await this.writeCommit({ tree, parents, messageBy: this.#messageBy }, branch, expected),
      wasRebased: false,
    };
  }

  async #appendTo(branch: string, tip: string | undefined): Promise<WrittenCommit | undefined> {
    const { tree, proposal } = this.change;
    if (!tip || tip === proposal.base) return this.#onBase(branch, tip);
    await this.remote.ensureCommit(tip);
    const replayed = await rebase(this.change, tip, { store: this.store, isProtected: this.isProtected });
    if (!replayed) return undefined;
    const wasRebased = replayed !== tree;
    const isThere = replayed === (await this.store.treeOf(tip)) && (!proposal.merge || (await this.isOurs(tip)));
    if (isThere) return { commit: tip, wasRebased };
    const parents = proposal.merge ? [tip, proposal.merge] : [tip];
    return {
      commit: await this.writeCommit({ tree: replayed, parents, messageBy: this.#messageBy }, branch, tip),
      wasRebased,
    };
  }
}
