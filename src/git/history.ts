import fs from 'node:fs';
import path from 'node:path';
import { copyIfPresent, writeGitFolder } from './checkout.js';
import type { Store } from './store.js';

export interface HistoryLimits {
  /** Tried in turn, so that a repository too large for the last still has its recent commits. */
  depths: readonly number[];
  ms: number;
  bytes: number;
}

const LIMITS: HistoryLimits = { depths: [50, 1000], ms: 45_000, bytes: 250_000_000 };
const SIZE_CHECK_MS = 200;

/** Where the history ends, from its folder of objects. The sandbox shows that folder, and no command can write it. */
export const SHALLOW_FILE = 'info/shallow';

/**
 * Older commits, for the model's `git log` and `blame`. They have a git folder of their own inside the store, so this
 * fetch and the store's share no `shallow.lock`, and neither can cut the other's history short.
 */
export class OlderCommits {
  readonly objects: string;
  readonly #directory: string;
  /** Every commit at which one of the two histories has ended. */
  readonly #ends = new Set<string>();

  constructor(
    private readonly store: Store,
    private readonly limits = LIMITS,
  ) {
    const { checkout, directory } = store;
    this.#directory = path.join(directory, 'history');
    this.objects = path.join(this.#directory, 'objects');
    const borrowed = checkout ? [path.join(checkout.commonDir, 'objects')] : [];
    writeGitFolder(this.#directory, 'ref: refs/heads/none', borrowed, checkout);
    fs.mkdirSync(path.join(this.objects, 'pack'), { recursive: true });
    copyIfPresent(directory, path.join(this.objects, 'info'), ['shallow']);
  }

  /** Never fails: past a limit, or after an error, the history stays as deep as it had become. */
  async fetch(commits: readonly string[], stop: AbortSignal): Promise<void> {
    const overLimit = new AbortController();
    const signal = AbortSignal.any([stop, overLimit.signal]);
    const checkSize = (): void => {
      if (this.#size() > this.limits.bytes) overLimit.abort();
    };
    const timers = [setTimeout(() => overLimit.abort(), this.limits.ms), setInterval(checkSize, SIZE_CHECK_MS)];
    const git = this.store.git.with({ GIT_DIR: this.#directory });
    try {
      let isShallow = await this.#writeEnds();
      for (const depth of this.limits.depths) {
        checkSize();
        if (!isShallow || signal.aborted) return;
        await git.text(this.store.fetchCommand(new Set(commits), depth), {
          // One pack appears all at once, and is quick to measure.
          config: [['fetch.unpackLimit', '1']],
          hostConfig: true,
          signal,
        });
        isShallow = await this.#writeEnds();
      }
    } catch {
      // The work needs no history.
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  /** Lists the commits that lack a parent in both histories together. Returns whether there are any. */
  async #writeEnds(): Promise<boolean> {
    for (const folder of [this.store.directory, this.#directory]) {
      const file = path.join(folder, 'shallow');
      const listed = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
      for (const commit of listed.filter(Boolean)) this.#ends.add(commit);
    }
    const ends = await this.#lackingParents([...this.#ends]);
    const file = path.join(this.objects, SHALLOW_FILE);
    // An empty list stays, or a link to it would dangle.
    fs.writeFileSync(`${file}.new`, ends.map((commit) => `${commit}\n`).join(''));
    fs.renameSync(`${file}.new`, file);
    return ends.length > 0;
  }

  async #lackingParents(commits: string[]): Promise<string[]> {
    if (commits.length === 0) return [];
    // Without a shallow file git gives each commit's real parents.
    const git = this.store.git.with({
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(this.objects),
      GIT_SHALLOW_FILE: '',
    });
    const ask = async (args: string[], names: string[]): Promise<string[]> => {
      const config = [['remote.origin.promisor', 'false']] as const;
      return (await git.text(args, { input: `${names.join('\n')}\n`, config })).split('\n').filter(Boolean);
    };
    const lines = await ask(['log', '--no-walk', '--ignore-missing', '--format=%H %P', '--stdin'], commits);
    const families = lines.map((line) => line.trim().split(' '));
    const found = new Set(await ask(['cat-file', '--batch-check=%(objectname)'], families.flat()));
    return families.filter((family) => !family.every((commit) => found.has(commit))).map(([commit = '']) => commit);
  }

  #size(): number {
    const folder = path.join(this.objects, 'pack');
    try {
      return fs.readdirSync(folder).reduce((sum, name) => sum + fs.statSync(path.join(folder, name)).size, 0);
    } catch {
      // Git renamed a pack meanwhile. The next look counts it.
      return 0;
    }
  }
}
