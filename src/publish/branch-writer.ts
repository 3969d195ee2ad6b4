// Puts a change on a branch. Doing so twice gives one commit.
import { GitError } from '../git/git.js';
import type { Remote } from '../git/remote.js';
import type { Identity, Store } from '../git/store.js';
import { rebase, type Inspected } from '../proposal/inspect.js';
import { commitMessage, proposalOf, type TrailerSettings } from '../report/commit-message.js';
import type { PathTest } from '../settings/protected-paths.js';
import { messageOf } from '../text/errors.js';

export interface WrittenCommit {
  commit: string;
  /** The commit's files are not those that were checked. */
  wasRebased: boolean;
  /** False if the branch had the change already, and `commit` is someone else's. */
  isOurs: boolean;
  /** The commit holds another run's work that the checks did not see. */
  joinsAnotherRun: boolean;
}

export interface NewCommit {
  tree: string;
  parents: string[];
  /** A sign-off names the author, who depends on how the commit is made. */
  messageBy: (author: Identity) => string;
}

/** Moves a branch from `expected` (nothing: it must not exist) to a new commit, and returns that commit. */
export type WriteCommit = (commit: NewCommit, branch: string, expected: string | undefined) => Promise<string>;

/** The way that commits are made here cannot start a branch afresh without the risk of erasing a push. */
export class CannotReplace extends Error {}

export const AUTHOR: Identity = {
  name: 'github-actions[bot]',
  email: '41898282+github-actions[bot]@users.noreply.github.com',
};
/** As git and the Git Data API word it. */
const WORKFLOWS_REFUSED = /workflows?`? permission|not accessible by integration/i;

const MAX_ATTEMPTS = 6;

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

  /** The server decides a race: `write` names the tip that it expects, and is called again if the branch has moved. */
  async atTip(
    branch: string,
    firstTip: string | undefined,
    write: (tip: string | undefined) => Promise<WrittenCommit | undefined>,
  ): Promise<WrittenCommit | undefined> {
    let tip = firstTip;
    for (let attempt = 1; ; attempt++) {
      try {
        return await write(tip);
      } catch (error) {
        // Someone else pushed, or our own push took effect although it was reported as failed.
        const now = await this.remote.tipOf(branch).catch(() => tip);
        if (now === tip || attempt === MAX_ATTEMPTS) throw error;
        tip = now;
      }
    }
  }

  /** Adds to whatever is on the branch, however it has moved. Returns nothing on a conflict. */
  async append(branch: string): Promise<WrittenCommit | undefined> {
    return this.atTip(branch, await this.remote.tipOf(branch), async (tip) =>
      tip ? this.addTo(branch, tip) : this.#onBase(branch, undefined),
    );
  }

  /** Makes the branch, or starts it afresh if it is still at `expected`. `base` is the branch that it is aimed at. */
  async start(branch: string, expected: string | undefined, base: string): Promise<WrittenCommit> {
    try {
      return await this.#onBase(branch, expected);
    } catch (error) {
      // GitHub takes a branch that is only behind on the workflow files for one that changes them.
      const isAboutWorkflows = WORKFLOWS_REFUSED.test(error instanceof GitError ? error.output : messageOf(error));
      const tip = isAboutWorkflows && (await this.#tipWithOtherWorkflows(base).catch(() => undefined));
      const tree = tip && (await this.#replayOn(tip));
      if (!tree || tree === (await this.store.treeOf(tip))) throw error;
      return this.#write(tree, tip, branch, expected);
    }
  }

  /** Adds to the branch, provided that it is still at `tip`. Returns nothing on a conflict. */
  async addTo(branch: string, tip: string): Promise<WrittenCommit | undefined> {
    const { proposal } = this.change;
    if (tip === proposal.base) return this.#onBase(branch, tip);
    const since = (await this.remote.commitsSince(proposal.base, tip)) ?? [];
    const holdsAnotherRun = (commits: typeof since): boolean =>
      commits.some(({ message }) => ![undefined, proposal.id].includes(proposalOf(message)));
    const withNeighbours = (written: WrittenCommit, below: typeof since): WrittenCommit => ({
      ...written,
      joinsAnotherRun: written.wasRebased && holdsAnotherRun(below),
    });

    // Publishing again adds nothing, whatever was pushed since, unless it now has a file that was withheld before.
    const own = since.find(({ message }) => proposalOf(message) === proposal.id);
    if (own) {
      const tree = await this.store.treeOf(own.sha);
      if ((await this.#replayOn(own.sha)) === tree)
        return withNeighbours(this.#written(own.sha, tree), since.slice(since.indexOf(own)));
    }
    const tree = await this.#replayOn(tip);
    if (!tree) return undefined;
    const isThere = !proposal.merge && tree === (await this.store.treeOf(tip));
    const written = isThere
      ? { ...this.#written(tip, tree), isOurs: false }
      : await this.#write(tree, tip, branch, tip);
    return withNeighbours(written, since);
  }

  async #tipWithOtherWorkflows(branch: string): Promise<string | undefined> {
    const { base } = this.change.proposal;
    const tip = await this.remote.tipOf(branch);
    if (!tip || !(await this.remote.contains(tip, base))) return undefined;
    const differences = await this.store.differences(base, tip);
    return differences.some(({ path }) => path.startsWith('.github/workflows/')) ? tip : undefined;
  }

  #replayOn(commit: string): Promise<string | undefined> {
    return rebase(this.change, commit, { store: this.store, isProtected: this.isProtected });
  }

  #onBase(branch: string, expected: string | undefined): Promise<WrittenCommit> {
    return this.#write(this.change.tree, this.change.proposal.base, branch, expected);
  }

  async #write(tree: string, parent: string, branch: string, expected: string | undefined): Promise<WrittenCommit> {
    const { merge } = this.change.proposal;
    const commit = { tree, parents: merge ? [parent, merge] : [parent], messageBy: this.#messageBy };
    return this.#written(await this.writeCommit(commit, branch, expected), tree);
  }

  #written(commit: string, tree: string): WrittenCommit {
    return { commit, wasRebased: tree !== this.change.tree, isOurs: true, joinsAnotherRun: false };
  }
}
