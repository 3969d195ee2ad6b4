import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { GitError, nulSeparated, type Git } from '../git/git.js';
import { SUBMODULE_MODE, type Store } from '../git/store.js';
import { statIfPresent, statOf } from '../sandbox/paths.js';
import { below, readable, removeBelow, unlock } from '../sandbox/raw-paths.js';
import { sha256OfPieces } from '../text/digest.js';
import { withBytesOf } from '../text/file-bytes.js';
import { isBehindLink } from './paths.js';
import { REFUSED_NAME, stampOf, UNREADABLE, whyUnstorable, type Unstorable } from './unstorable.js';

export const onDisk = (root: string, file: string): Buffer => below(root, file.replace(/\/$/, ''));

/** Follows no link. */
export function removeFromDisk(root: string, file: string): void {
  if (statOf(onDisk(root, file)) && !isBehindLink(root, readable(file))) removeBelow(root, file.replace(/\/$/, ''));
}

/** How long a git that outlived its killed parent is given to finish. */
const ORPHAN_WAIT_MS = 3000;
const MAX_COPY = 16 * 1024 * 1024;

function* withoutCarriageReturns(bytes: Buffer): Generator<Buffer> {
  let from = 0;
  for (let at = bytes.indexOf('\r\n'); at >= 0; at = bytes.indexOf('\r\n', from)) {
    yield bytes.subarray(from, at);
    from = at + 1;
  }
  yield bytes.subarray(from);
}

/** The store's own index over the checkout's files. Paths are in `raw` form. */
export class WorktreeIndex {
  git: Git;
  /** The tree of the index, while it is known. */
  knownTree: string | undefined;
  #file: string;
  #wasInterrupted = false;

  constructor(
    private readonly store: Store,
    private readonly root: string,
    /** Kept up to date by all that is staged. */
    private readonly unstorable: Map<string, Unstorable>,
  ) {
    this.#file = path.join(store.directory, 'index');
    this.git = store.git.with({ GIT_WORK_TREE: root }, root);
  }

  /** After a kill. A git that was saving may still run, so this process works on a copy, or else starts from `tree`. */
  async takeOver(tree: string): Promise<void> {
    const { directory } = this.store;
    for (let waited = 0; waited < ORPHAN_WAIT_MS && fs.existsSync(`${this.#file}.lock`); waited += 50)
      await setTimeout(50);
    for (const lock of fs.readdirSync(directory).filter((name) => name.endsWith('.lock')))
      fs.rmSync(path.join(directory, lock), { force: true, recursive: true });
    const old = this.#file;
    this.#file = path.join(directory, 'index-taken-over');
    this.git = this.git.with({ GIT_INDEX_FILE: this.#file });
    try {
      // By the index's own time, git knows which of the times in it cannot be trusted.
      fs.cpSync(old, this.#file, { preserveTimestamps: true });
      this.knownTree = await this.git.text(['write-tree', '--missing-ok']);
    } catch {
      // The store's other commands read the old one too.
      for (const file of [old, this.#file]) fs.rmSync(file, { force: true });
      await this.git.text(['read-tree', tree]);
      this.knownTree = undefined;
    }
  }

  async tree(): Promise<string> {
    return (this.knownTree ??= await this.git.text(['write-tree', '--missing-ok']));
  }

  /** Makes the index and the tracked files those of `tree`. */
  async layOut(tree: string): Promise<void> {
    for (const file of this.unstorable.size > 0 ? await this.tracked() : []) {
      const record = this.unstorable.get(file);
      if (record) record.isUndone = true;
    }
    await this.git.text(['read-tree', '--reset', '-u', '--no-recurse-submodules', tree]);
    this.knownTree = tree;
  }

  async status(): Promise<{ changed: string[]; untracked: string[] }> {
    const options = ['--porcelain', '-z', '-uall', '--ignored=matching', '--ignore-submodules=all', '--no-renames'];
    const { names: entries, closed } = await this.#walk(['status', ...options]);
    const paths = (code: RegExp): string[] => entries.filter((line) => code.test(line)).map((line) => line.slice(3));
    return { changed: paths(/^[^?!]/), untracked: [...paths(/^[?!]/), ...closed] };
  }

  async filteredFiles(): Promise<string[]> {
    const files = await this.git.rawFields(['ls-files', '-z', ':(exclude,attr:!filter)'], {
      env: { GIT_LITERAL_PATHSPECS: '0' },
    });
    const sizeOf = (file: string): number => statIfPresent(path.join(this.root, readable(file)))?.size ?? Infinity;
    return files.filter((file) => sizeOf(file) <= MAX_COPY);
  }

  async trackedIn(folders: string[]): Promise<string[]> {
    return folders.length > 0 ? this.git.rawFields(['ls-files', '-z', '--', ...folders.map(readable)]) : [];
  }

  tracked(): Promise<string[]> {
    return this.git.rawFields(['ls-files', '-z']);
  }

  /** Without the ignored files. A folder that has a repository of its own, or cannot be read, ends in `/`. */
  async untracked(): Promise<string[]> {
    const { names, closed } = await this.#walk(['ls-files', '-z', '--others', '--exclude-standard']);
    return [...names, ...closed];
  }

  /** git keeps no mode for a folder, so one that a command has locked loses nothing by being opened. */
  unlock(folder: string): boolean {
    const stats = statOf(onDisk(this.root, folder));
    if (!stats?.isDirectory() || (stats.mode & 0o700) === 0o700 || stats.uid !== process.getuid?.()) return false;
    unlock(this.root, folder, stats);
    return true;
  }

  /** A submodule that stands at another commit than the target's is no change of the run's. */
  async modified(): Promise<string[]> {
    const files = await this.git.rawFields(['ls-files', '-z', '--modified']);
    const folders = files.map(readable).filter((file) => statOf(path.join(this.root, file))?.isDirectory());
    const entries = folders.length > 0 ? await this.git.rawFields(['ls-files', '-z', '--stage', '--', ...folders]) : [];
    return files.filter(
      (file) => !entries.some((entry) => entry.startsWith(SUBMODULE_MODE) && entry.endsWith(`\t${file}`)),
    );
  }

  /** The bytes of a regular file that is small enough to copy. */
  contentOf(file: string): Buffer | undefined {
    return this.#withContent(file, (bytes) => Buffer.from(bytes));
  }

  async remove(files: string[]): Promise<void> {
    await this.#update(['--force-remove', '-z', '--stdin'], files);
  }

  /**
   * Records the files as they are on disk, less those that git cannot store. `origin` is the commit or tree that the
   * run's change is measured from.
   */
  async stage(all: string[], origin: string): Promise<void> {
    const isKnown = (file: string): boolean => {
      const { stamp } = this.unstorable.get(file) ?? {};
      return stamp !== undefined && stamp === stampOf(this.root, file);
    };
    const files = all.some((file) => file.endsWith('.gitattributes')) ? all : all.filter((file) => !isKnown(file));
    for (const file of files) this.unstorable.delete(file);
    const withCrlf = new Set(files.filter((file) => this.#withContent(file, (bytes) => bytes.includes('\r\n'))));
    const earlier = withCrlf.size > 0 ? new Set([await this.tree(), origin]) : [];
    // git will not look past a link that has taken the place of a folder, so such a file is removed by force.
    const isGone = (file: string): boolean => isBehindLink(this.root, readable(file));
    await this.remove(files.filter(isGone));
    await this.#add(files.filter((file) => !isGone(file)));
    for (const tree of earlier) await this.#undoNormalising(withCrlf, tree);
  }

  /** An earlier snapshot may hold build output that the run has since told git to ignore. */
  async dropNewlyIgnored(baseline: string): Promise<void> {
    const list = (...args: string[]): Promise<string[]> => this.git.rawFields(args);
    const ignored = new Set(await list('ls-files', '-z', '--cached', '--ignored', '--exclude-standard'));
    const added = await list('diff-index', '-z', '--cached', '--name-only', '--diff-filter=A', baseline);
    await this.remove(added.filter((file) => ignored.has(file)));
  }

  /** One bad file makes git drop the whole list, so a list that fails is halved until that file is alone. */
  async #add(files: string[]): Promise<void> {
    try {
      const warnings = await this.#update(['--add', '--remove', '--replace', '-z', '--stdin'], files);
      for (const file of warnings ? files : [])
        if (warnings.includes(`Ignoring path ${file}\n`)) await this.#refuse(file, REFUSED_NAME);
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      // Only this class writes the index, one call at a time, so a lock is that of a git that was killed.
      fs.rmSync(`${this.#file}.lock`, { force: true });
      // If this fails too, no file is to blame.
      await this.git.text(['update-index', '--force-write-index']);
      const [only] = files;
      if ((error.output === '' || error.output.includes('.lock')) && !this.#wasInterrupted) {
        this.#wasInterrupted = true;
        return this.#add(files);
      }
      if (only && files.length === 1) return this.#refuse(only, whyUnstorable(this.root, only, error.output));
      await this.#add(files.slice(0, files.length >> 1));
      await this.#add(files.slice(files.length >> 1));
    }
  }

  async #refuse(file: string, reason: string): Promise<void> {
    const content = reason === UNREADABLE ? undefined : this.contentOf(file);
    const [oid] = content ? await this.store.writeBlobs([content]) : [];
    const entry = oid ? { mode: '100644', oid } : undefined;
    this.unstorable.set(file, { reason, entry, stamp: stampOf(this.root, file) });
  }

  #withContent<Result>(file: string, use: (bytes: Buffer) => Result): Result | undefined {
    const stats = statOf(onDisk(this.root, file));
    if (!stats?.isFile() || stats.size > MAX_COPY || isBehindLink(this.root, readable(file))) return undefined;
    try {
      return withBytesOf(onDisk(this.root, file), use);
    } catch {
      return undefined;
    }
  }

  /**
   * A file that was committed with CRLF before it got a `text` or `eol` attribute is turned to LF whenever git reads
   * it. Where that is the only difference from `tree`, and the disk still has CRLF, the blob of `tree` is put back.
   */
  async #undoNormalising(withCrlf: Set<string>, tree: string): Promise<void> {
    const fields = await this.git.rawFields(['diff-index', '-z', '--cached', '--no-renames', '--diff-filter=M', tree]);
    const modified = fields.flatMap((file, index) => {
      if (index % 2 === 0 || !withCrlf.has(file)) return [];
      const [oldMode, mode, before = '', after = ''] = (fields[index - 1] ?? '').split(' ');
      return oldMode?.startsWith(':100') ? [{ file, mode, before, after }] : [];
    });
    const sizes = await this.store.sizesOf(modified.flatMap(({ before, after }) => [before, after]));
    const suspects = modified.filter((_, n) => (sizes[2 * n] ?? 0) > (sizes[2 * n + 1] ?? 0));
    const digests = await this.store.convertBlobs(
      suspects.flatMap(({ before, after }) => [before, after]),
      (blob, index) => sha256OfPieces(index % 2 === 0 ? withoutCarriageReturns(blob) : [blob]),
    );
    const entries = suspects
      .filter((_, n) => digests[2 * n] === digests[2 * n + 1])
      .map(({ file, mode, before }) => `${mode} ${before}\t${file}`);
    await this.#update(['-z', '--index-info'], entries);
  }

  /** Returns git's warnings. */
  async #update(options: string[], lines: string[]): Promise<string> {
    let warnings = '';
    if (lines.length === 0) return warnings;
    this.knownTree = undefined;
    const onWarnings = (text: string): void => void (warnings = text);
    const input = Buffer.from(nulSeparated(lines), 'latin1');
    await this.git.text(['update-index', ...options], { input, onWarnings });
    return warnings;
  }

  /** git passes over a folder that it cannot open, with no more than a warning. */
  async #walk(args: string[]): Promise<{ names: string[]; closed: string[] }> {
    let warnings = '';
    const names = await this.git.rawFields(args, { onWarnings: (text) => (warnings = text) });
    const closed = [...warnings.matchAll(/^warning: could not open directory '(.*\/)': /gm)];
    return { names, closed: closed.map(([, folder = '']) => folder) };
  }
}
