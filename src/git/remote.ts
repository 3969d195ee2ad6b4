import pRetry from 'p-retry';
import { GitError } from './git.js';
import type { Store } from './store.js';

const TRANSIENT =
  /error: (5\d\d|429)|HTTP (5\d\d|429)|Could not resolve|Failed to connect|Connection (reset|refused|timed out)|Empty reply|early EOF|hung up|unexpected disconnect|Recv failure|transfer closed|too slow/i;
const REFUSED = /error: 40\d|HTTP 40\d|remote rejected/;
/** GitHub refuses a push now and then because its own check of the workflow files took too long. */
const CHECK_TIMED_OUT = /Unable to determine if workflow can be created or updated/i;
const DEPTHS = [64, 1024, 2 ** 31 - 1];

function isTransient({ output }: GitError): boolean {
  return CHECK_TIMED_OUT.test(output) || (TRANSIENT.test(output) && !REFUSED.test(output));
}

/** The repository on the server, as the store sees it. Names reach git as arguments or full refs. */
export class Remote {
  constructor(private readonly store: Store) {}

  async tipOf(branch: string): Promise<string | undefined> {
    return this.resolve(`refs/heads/${branch}`);
  }

  async resolve(ref: string): Promise<string | undefined> {
    const lines = (await this.#run(['ls-remote', 'origin', ref])).split('\n');
    return lines.map((line) => line.split('\t')).find(([, name]) => name === ref)?.[0];
  }

  /** A ref is a path, so no branch can be both a name and a folder of names. */
  async branchInTheWayOf(branch: string): Promise<string | undefined> {
    const [top = ''] = branch.split('/');
    const listed = await this.#run(['ls-remote', '--heads', 'origin', `refs/heads/${top}`, `refs/heads/${top}/*`]);
    const names = listed.split('\n').map((line) => line.replace(/^\w+\trefs\/heads\//, ''));
    return names.find((name) => branch.startsWith(`${name}/`) || name.startsWith(`${branch}/`));
  }

  /** Begins a push of nothing, which fails if the server would take none from this token. */
  async askToPush(): Promise<void> {
    await this.#run(['push', '--dry-run', '--no-verify', 'origin', 'refs/patchbay/none/*:refs/patchbay/none/*']);
  }

  async ensureCommit(sha: string): Promise<void> {
    if (!(await this.store.hasCommit(sha))) await this.#fetch([sha], 1);
  }

  /** Deepens the history only as far as it takes. */
  async mergeBase(one: string, other: string): Promise<string | undefined> {
    for (const depth of DEPTHS) {
      await this.#fetch([one, other], depth);
      const base = await this.store.mergeBase(one, other);
      if (base) return base;
    }
    return undefined;
  }

  async contains(tip: string, commit: string): Promise<boolean> {
    return tip === commit || (await this.mergeBase(tip, commit)) === commit;
  }

  /** The commits that `tip` has and `base` lacks, newest first. Nothing if the two have no history in common. */
  async commitsSince(base: string, tip: string): Promise<{ sha: string; message: string }[] | undefined> {
    if (tip === base) return [];
    if (!(await this.mergeBase(tip, base))) return undefined;
    const entries = await this.store.git.fields(['log', '-z', '--topo-order', '--format=%H %B', `${base}..${tip}`]);
    return entries.map((entry) => ({ sha: entry.slice(0, tip.length), message: entry.slice(tip.length + 1) }));
  }

  /** Moves `branch` from `expected` (nothing: it must not exist) to `commit`, and fails if it is anywhere else. */
  push(commit: string, branch: string, expected: string | undefined): Promise<void> {
    return this.pushRef(commit, `refs/heads/${branch}`, expected);
  }

  async pushRef(commit: string, ref: string, expected: string | undefined): Promise<void> {
    const options = ['--no-verify', '--no-signed', '--no-follow-tags', '--no-thin', '--recurse-submodules=no'];
    await this.#run(['push', ...options, `--force-with-lease=${ref}:${expected ?? ''}`, 'origin', `${commit}:${ref}`]);
  }

  async #fetch(commits: string[], depth: number): Promise<void> {
    await this.#run(this.store.fetchCommand(commits, depth));
  }

  #run(args: string[]): Promise<string> {
    return pRetry(() => this.store.git.text(args, { hostConfig: true }), {
      retries: 4,
      minTimeout: 500,
      shouldRetry: ({ error }) => error instanceof GitError && isTransient(error),
    });
  }
}
