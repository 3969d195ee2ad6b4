import fs from 'node:fs';
import path from 'node:path';
import type { Git } from '../git/git.js';
import { SUBMODULE_MODE, type Store } from '../git/store.js';
import { below, readable } from '../sandbox/raw-paths.js';
import { isBehindLink, statIfPresent } from './paths.js';

export const onDisk = (root: string, file: string): Buffer => below(root, file.replace(/\/$/, ''));

const LARGEST_COPY = 16 * 1024 * 1024;
const nulSeparated = (lines: string[]): Buffer => Buffer.from(`${lines.join('\0')}\0`, 'latin1');

/** The store's own index over the checkout's files. Paths are in `raw` form. */
export class WorktreeIndex {
  readonly git: Git;
  /** The tree of the index, while it is known. */
  knownTree: string | undefined;

  constructor(
    private readonly store: Store,
    private readonly root: string,
  ) {
    this.git = store.git.with({ GIT_WORK_TREE: root }, root);
  }

  async tree(): Promise<string> {
    return (this.knownTree ??= await this.git.text(['write-tree', '--missing-ok']));
  }

  /** Makes the index and the tracked files those of `tree`. */
  async layOut(tree: string): Promise<void> {
    await this.git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    this.knownTree = tree;
  }

  async status(): Promise<{ changed: string[]; untracked: string[] }> {
    const options = ['--porcelain', '-z', '-uall', '--ignored=matching', '--ignore-submodules=all', '--no-renames'];
    const entries = await this.#names(['status', ...options]);
    const paths = (code: RegExp): string[] => entries.filter((line) => code.test(line)).map((line) => line.slice(3));
    return { changed: paths(/^[^?!]/), untracked: paths(/^[?!]/) };
  }

  async filteredFiles(): Promise<string[]> {
    const files = await this.#names(['ls-files', '-z', ':(exclude,attr:!filter)'], { GIT_LITERAL_PATHSPECS: '0' });
    const sizeOf = (file: string): number => statIfPresent(path.join(this.root, readable(file)))?.size ?? Infinity;
    return files.filter((file) => sizeOf(file) <= LARGEST_COPY);
  }

  trackedIn(folders: string[]): Promise<string[]> {
    return folders.length > 0 ? this.#names(['ls-files', '-z', '--', ...folders.map(readable)]) : Promise.resolve([]);
  }

  /** Without the ignored files. A folder with a repository of its own ends in `/`. */
  untracked(): Promise<string[]> {
    return this.#names(['ls-files', '-z', '--others', '--exclude-standard']);
  }

  /** A submodule that stands at another commit than the target's is no change of the run's. */
  async modified(): Promise<string[]> {
    const files = await this.#names(['ls-files', '-z', '--modified']);
    const folders = files.map(readable).filter((file) => statIfPresent(path.join(this.root, file))?.isDirectory());
    const entries = folders.length > 0 ? await this.#names(['ls-files', '-z', '--stage', '--', ...folders]) : [];
    return files.filter(
      (file) => !entries.some((entry) => entry.startsWith(SUBMODULE_MODE) && entry.endsWith(`\t${file}`)),
    );
  }

  /** The bytes of a regular file that is small enough to copy. */
  contentOf(file: string): Buffer | undefined {
    if (isBehindLink(this.root, readable(file))) return undefined;
    const stats = statIfPresent(onDisk(this.root, file));
    return stats?.isFile() && stats.size <= LARGEST_COPY ? fs.readFileSync(onDisk(this.root, file)) : undefined;
  }

  remove(files: string[]): Promise<void> {
    return this.#update(['--force-remove', '-z', '--stdin'], files);
  }

  /** Records the files as they are on disk. `origin` is the commit or tree that the run's change is measured from. */
  async stage(files: string[], origin: string): Promise<void> {
    const withCrlf = new Set(files.filter((file) => this.contentOf(file)?.includes('\r\n')));
    const earlier = withCrlf.size > 0 ? new Set([await this.tree(), origin]) : [];
    // git will not look past a link that has taken the place of a folder, so such a file is removed by force.
    const isGone = (file: string): boolean => isBehindLink(this.root, readable(file));
    await this.remove(files.filter(isGone));
    const present = files.filter((file) => !isGone(file));
    await this.#update(['--add', '--remove', '--replace', '-z', '--stdin'], present);
    for (const tree of earlier) await this.#undoNormalising(withCrlf, tree);
  }

  /** An earlier snapshot may hold build output that the run has since told git to ignore. */
  async dropNewlyIgnored(baseline: string): Promise<void> {
    const ignored = new Set(await this.#names(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']));
    const added = await this.#names(['diff-index', '-z', '--cached', '--name-only', '--diff-filter=A', baseline]);
    await this.remove(added.filter((file) => ignored.has(file)));
  }

  /**
   * A file that was committed with CRLF before it got a `text` or `eol` attribute is turned to LF whenever git reads
   * it. Where that is the only difference from `tree`, and the disk still has CRLF, the blob of `tree` is put back.
   */
  async #undoNormalising(withCrlf: Set<string>, tree: string): Promise<void> {
    const fields = await this.#names(['diff-index', '-z', '--cached', '--no-renames', '--diff-filter=M', tree]);
    const suspects = fields.flatMap((file, index) => {
      if (index % 2 === 0 || !withCrlf.has(file)) return [];
      const [oldMode, mode, before = '', after = ''] = (fields[index - 1] ?? '').split(' ');
      return oldMode?.startsWith(':100') ? [{ file, mode, before, after }] : [];
    });
    const blobs = await this.store.readBlobs(suspects.flatMap(({ before, after }) => [before, after]));
    const text = (index: number): string | undefined => blobs[index]?.toString('latin1');
    const entries = suspects
      .filter(({ before, after }, n) => before !== after && text(2 * n)?.replaceAll('\r\n', '\n') === text(2 * n + 1))
      .map(({ file, mode, before }) => `${mode} ${before}\t${file}`);
    await this.#update(['-z', '--index-info'], entries);
  }

  async #update(options: string[], lines: string[]): Promise<void> {
    if (lines.length === 0) return;
    this.knownTree = undefined;
    await this.git.text(['update-index', ...options], { input: nulSeparated(lines) });
  }

  async #names(args: string[], env = {}): Promise<string[]> {
    return (await this.git.bytes(args, { env })).toString('latin1').split('\0').slice(0, -1);
  }
}
