import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { withBytesOf } from '../text/file-bytes.js';
import { writeGitFolder, type Checkout } from './checkout.js';
import { Git, GitError, nulSeparated, type Environment, type GitConfig } from './git.js';
import { bypassesProxy } from './no-proxy.js';

export interface Origin {
  url: string;
  token: string;
}

export interface Entry {
  mode: string;
  oid: string;
}

/** One path's difference between two trees. */
export interface Difference {
  path: string;
  before?: Entry;
  after?: Entry;
}

export interface Identity {
  name: string;
  email: string;
}

export interface Merge {
  tree: string;
  conflicts: string[];
  /** Those of the conflicts that are about more than lines, such as a deletion, a move or a mode. */
  beyondContent: string[];
}

/** The bytes of a blob that need not be in memory all at once. */
export interface BlobSource {
  length: number;
  pieces: Iterable<string | Uint8Array>;
}

export function patchCommand(from: string, to: string, ...options: string[]): string[] {
  return ['diff-tree', '-p', '-M', '--no-ext-diff', '--no-textconv', ...options, from, to];
}

export const SUBMODULE_MODE = '160000';
const MAX_ANSWERS = 32;
const NO_OBJECT = '0'.repeat(40);
export const SCRATCH_IDENTITY: Identity = { name: 'Patchbay', email: 'patchbay@localhost' };

function originConfig({ url, token }: Origin, partial: boolean): GitConfig {
  const header = `AUTHORIZATION: basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`;
  return [
    ['remote.origin.url', url],
    ['remote.origin.promisor', String(partial)],
    // An empty value drops headers from other configuration, which would double this one.
    [`http.${url}.extraheader`, ''],
    [`http.${url}.extraheader`, header],
    ['http.lowSpeedLimit', '1'],
    ['http.lowSpeedTime', '120'],
  ];
}

function blobsIn(batch: Buffer, oids: string[]): Buffer[] {
  let position = 0;
  return oids.map((oid) => {
    const start = batch.indexOf('\n', position) + 1;
    const size = Number(batch.toString('latin1', position, start).split(' ')[2]);
    if (Number.isNaN(size)) throw new Error(`The object ${oid} is missing.`);
    position = start + size + 1;
    return batch.subarray(start, start + size);
  });
}

/**
 * The harness's private repository. It borrows the checkout's objects and none of its configuration, so no hook,
 * filter or driver can run, and what it fetches leaves the depth of the user's clone alone.
 */
export class Store {
  readonly git: Git;
  readonly #answers = new Map<string, Promise<unknown>>();

  constructor(
    readonly directory: string,
    env: Environment,
    readonly checkout?: Checkout,
    origin?: Origin,
  ) {
    if (!fs.existsSync(path.join(directory, 'HEAD'))) {
      const borrowed = checkout ? [path.join(checkout.commonDir, 'objects')] : [];
      writeGitFolder(directory, checkout?.head ?? 'ref: refs/heads/none', borrowed, checkout);
      fs.mkdirSync(path.join(directory, 'empty'));
      // Content alone decides what is binary, so a `-diff` attribute hides nothing from a search or a patch.
      fs.writeFileSync(path.join(directory, 'info/attributes'), '* !diff\n');
    }
    // Git reads attributes from the work tree, so object work gets an empty one.
    const empty = path.join(directory, 'empty');
    const config = origin ? originConfig(origin, checkout?.partial ?? false) : [];
    // curl knows neither ports nor `*.` in no_proxy, and git must take the same way as the API's requests.
    const direct = origin && URL.canParse(origin.url) && bypassesProxy(origin.url, env) && { no_proxy: '*' };
    this.git = new Git(env, empty, { env: { GIT_DIR: directory, GIT_WORK_TREE: empty, ...direct }, config });
  }

  /** A partial clone stays partial. */
  fetchCommand(commits: Iterable<string>, depth: number): string[] {
    const filter = this.checkout?.partial ? ['--filter=blob:none'] : [];
    const options = ['--quiet', '--no-tags', '--no-recurse-submodules', `--depth=${depth}`, ...filter];
    return ['fetch', ...options, 'origin', ...commits];
  }

  async hasCommit(sha: string): Promise<boolean> {
    if (sha === this.checkout?.head) return true;
    const options = { accept: [1, 128], config: [['remote.origin.promisor', 'false']] as const };
    return (await this.git.text(['rev-parse', '-q', '--verify', `${sha}^{commit}`], options)) === sha;
  }

  treeOf(revision: string): Promise<string> {
    const { head, headTree } = this.checkout ?? {};
    if (headTree && (revision === head || revision === headTree)) return Promise.resolve(headTree);
    return this.#remembered([revision], () => this.git.text(['rev-parse', '--verify', `${revision}^{tree}`]));
  }

  messageOf(commit: string): Promise<string> {
    return this.git.text(['log', '-1', '--format=%B', commit]);
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    return (await this.git.text(['merge-base', one, other], { accept: [1] })) || undefined;
  }

  /** Nothing for a folder or a submodule. */
  async entryAt(commit: string, file: string): Promise<Entry | undefined> {
    const [entry] = await this.git.fields(['ls-tree', '-z', commit, '--', file]);
    const [mode = '', type, oid = ''] = entry?.split(/\s/) ?? [];
    return type === 'blob' ? { mode, oid } : undefined;
  }

  /** A file's bytes at a commit, or nothing if it is not there. */
  async fileAt(commit: string, file: string): Promise<Buffer | undefined> {
    const entry = await this.entryAt(commit, file);
    return entry && (await this.readBlobs([entry.oid]))[0];
  }

  async readBlobs(oids: string[]): Promise<Buffer[]> {
    if (oids.length === 0) return [];
    return blobsIn(await this.git.bytes(['cat-file', '--batch'], { input: `${oids.join('\n')}\n` }), oids);
  }

  /** For blobs that may be large. The bytes are gone once `convert` has returned. */
  async convertBlobs<Result>(oids: string[], convert: (blob: Buffer, index: number) => Result): Promise<Result[]> {
    if (oids.length === 0) return [];
    return this.withOutput(['cat-file', '--batch'], `${oids.join('\n')}\n`, (output) =>
      blobsIn(output, oids).map(convert),
    );
  }

  /** Lends what git prints to `use`. A pipe would leave two copies of it to the garbage collector, and this none. */
  async withOutput<Result>(
    args: string[],
    input: string | undefined,
    use: (output: Buffer) => Result,
  ): Promise<Result> {
    const outputFile = path.join(this.directory, `output-${randomUUID()}`);
    try {
      await this.git.bytes(args, { input, outputFile });
      return withBytesOf(outputFile, use);
    } finally {
      fs.rmSync(outputFile, { force: true });
    }
  }

  async sizesOf(oids: string[]): Promise<number[]> {
    if (oids.length === 0) return [];
    const sizes = await this.git.text(['cat-file', '--batch-check=%(objectsize)'], { input: `${oids.join('\n')}\n` });
    return sizes.split('\n').map(Number);
  }

  async writeBlobs(blobs: (Uint8Array | BlobSource)[], { isLoose = false } = {}): Promise<string[]> {
    if (blobs.length === 0) return [];
    function* commands(): Generator<string | Uint8Array> {
      for (const [index, blob] of blobs.entries()) {
        yield `blob\nmark :${index + 1}\ndata ${blob.length}\n`;
        yield* blob instanceof Uint8Array ? [blob] : blob.pieces;
        yield `\nget-mark :${index + 1}\n`;
      }
    }
    const config = isLoose ? ([['fastimport.unpackLimit', String(blobs.length + 1)]] as const) : [];
    return (await this.git.text(['fast-import', '--quiet'], { input: commands(), config })).split('\n');
  }

  /** Compares entries, never content, so no attribute or rename can hide a change. */
  async differences(from: string, to: string): Promise<Difference[]> {
    return from === to ? [] : [...(await this.#remembered([from, to], () => this.#compare(from, to)))];
  }

  /** What is known of objects by their IDs never changes, and starting git costs more than most of its answers. */
  #remembered<Answer>(ids: string[], ask: () => Promise<Answer>): Promise<Answer> {
    if (!ids.every((id) => /^[\da-f]{40}$/.test(id))) return ask();
    const key = ids.join();
    const answer = (this.#answers.get(key) as Promise<Answer> | undefined) ?? ask();
    this.#answers.delete(key);
    this.#answers.set(key, answer);
    if (this.#answers.size > MAX_ANSWERS) this.#answers.delete(this.#answers.keys().next().value ?? '');
    // An object that is missing may yet be fetched.
    answer.catch(() => this.#answers.delete(key));
    return answer;
  }

  async #compare(from: string, to: string): Promise<Difference[]> {
    const fields = await this.git.fields([
      'diff-tree',
      '-r',
      '-z',
      '--no-renames',
      '--ignore-submodules=none',
      from,
      to,
    ]);
    const entry = (mode = '', oid = ''): Entry | undefined => (oid === NO_OBJECT ? undefined : { mode, oid });
    return Array.from({ length: fields.length / 2 }, (_, index) => {
      const [oldMode, newMode, oldOid, newOid] = (fields[index * 2] ?? '').slice(1).split(' ');
      return { path: fields[index * 2 + 1] ?? '', before: entry(oldMode, oldOid), after: entry(newMode, newOid) };
    });
  }

  async renames(from: string, to: string): Promise<[from: string, to: string][]> {
    const fields = await this.git.fields(['diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', from, to]);
    return Array.from({ length: fields.length / 3 }, (_, i) => [fields[i * 3 + 1] ?? '', fields[i * 3 + 2] ?? '']);
  }

  patch(from: string, to: string, ...options: string[]): Promise<Buffer> {
    return this.git.bytes(patchCommand(from, to, ...options));
  }

  /** Nothing if the patch does not apply. */
  applyPatch(tree: string, patch: string, ...options: string[]): Promise<string | undefined> {
    return this.withIndexOf(tree, async (git) => {
      await git.text(['apply', '--cached', '--whitespace=nowarn', ...options], { input: patch });
      return git.text(['write-tree', '--missing-ok']);
    }).catch((error: unknown) => {
      if (error instanceof GitError) return undefined;
      throw error;
    });
  }

  /** The tree of `base` with the given paths set or deleted. */
  treeWith(base: string, differences: readonly Difference[]): Promise<string> {
    if (differences.length === 0) return this.treeOf(base);
    // Deletions go first, so that a file may take the place of a folder.
    const lines = differences
      .toSorted((a, b) => Number(Boolean(a.after)) - Number(Boolean(b.after)))
      .map(({ path, after }) => `${after?.mode ?? 0} ${after?.oid ?? NO_OBJECT}\t${path}`);
    return this.withIndexOf(base, async (git) => {
      await git.text(['update-index', '-z', '--add', '--replace', '--index-info'], { input: nulSeparated(lines) });
      return git.text(['write-tree', '--missing-ok']);
    });
  }

  async withIndexOf<Result>(tree: string, use: (git: Git) => Promise<Result>): Promise<Result> {
    const index = path.join(this.directory, `index-${randomUUID()}`);
    const git = this.git.with({ GIT_INDEX_FILE: index });
    try {
      await git.text(['read-tree', tree]);
      return await use(git);
    } finally {
      fs.rmSync(index, { force: true });
    }
  }

  commit(tree: string, parents: string[], message: string, { name, email } = SCRATCH_IDENTITY): Promise<string> {
    const env = {
      GIT_AUTHOR_NAME: name,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: name,
      GIT_COMMITTER_EMAIL: email,
    };
    return this.git.text(['commit-tree', tree, ...parents.flatMap((sha) => ['-p', sha])], { env, input: message });
  }

  /** Merges two commits without a work tree. Where lines conflict, the tree holds markers. */
  async merge(ours: string, theirs: string): Promise<Merge> {
    const args = ['merge-tree', '--write-tree', '--name-only', '--messages', '-z', ours, theirs];
    const [tree = '', ...fields] = await this.git.fields(args, { accept: [1] });
    const end = fields.includes('') ? fields.indexOf('') : fields.length;
    const conflicts = new Set(fields.slice(0, end));
    const beyondContent: string[] = [];
    // Each message is a number of paths, the paths, a type and a sentence.
    for (let at = end + 1; /^\d+$/.test(fields[at] ?? ''); at += Number(fields[at]) + 3) {
      const paths = fields.slice(at + 1, at + 1 + Number(fields[at]));
      if (!/^CONFLICT ?\((?!contents\))/.test(fields[at + 1 + paths.length] ?? '')) continue;
      // A conflict over where a folder has moved is in no file, so git lists none.
      if (!paths.some((file) => conflicts.has(file))) for (const file of paths) conflicts.add(file);
      beyondContent.push(...paths.filter((file) => conflicts.has(file)));
    }
    return { tree, conflicts: [...conflicts], beyondContent };
  }

  /** Carries the change from `base` to `changed` over to `onto`. Returns nothing on a conflict. */
  async replay(base: string, changed: string, onto: string): Promise<string | undefined> {
    const { tree, conflicts } = await this.replayWithConflicts(base, changed, onto);
    return conflicts.length === 0 ? tree : undefined;
  }

  async replayWithConflicts(base: string, changed: string, onto: string): Promise<Merge> {
    // Stand-in commits give git the merge base, which a shallow history may lack.
    const root = await this.commit(`${base}^{tree}`, [], 'base');
    const side = (revision: string): Promise<string> => this.commit(`${revision}^{tree}`, [root], 'side');
    return this.merge(await side(onto), await side(changed));
  }
}
