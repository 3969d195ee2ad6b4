// Moves what a command wrote from an overlay's upper layer to the folder beneath it. No command runs meanwhile, and
// each step looks at a folder before it enters it, so no link is followed. All paths are raw.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../text/errors.js';
import { below, childrenOf, foldersOf, removeBelow, statBelow, unlock, type PathSet } from '../raw-paths.js';
import { isWhiteout } from './overlay.js';
import type { LayerPart } from './workspace-layer.js';

/** Which of these files a command would not find. */
type FindMissing = (files: string[]) => Promise<string[]>;

/** What `kept` covers stays in the layer, and as it is beneath. Returns those of its entries that are in the layer. */
export async function writeBack(
  part: LayerPart,
  kept: PathSet,
  findMissing: FindMissing,
  onPipe: (file: string) => void,
): Promise<string[]> {
  return new WriteBack(part, kept, onPipe).run(findMissing);
}

class WriteBack {
  readonly #real: string;
  readonly #upper: string;
  readonly #keptEntries: string[] = [];
  #remade = new Set<string>();

  constructor(
    { real, upper }: LayerPart,
    private readonly kept: PathSet,
    private readonly onPipe: (file: string) => void,
  ) {
    this.#real = real;
    this.#upper = upper;
  }

  async run(findMissing: FindMissing): Promise<string[]> {
    // A folder that was deleted and made again hides all that was in it. Only an attribute that Node cannot read says so.
    const missing = await findMissing(this.#witnesses(''));
    this.#remade = new Set(missing.map((file) => path.posix.dirname(file)));
    this.#mergeFolder('');
    this.#rebuildUpper();
    return this.#keptEntries;
  }

  /** git would never list a `.git` inside a tracked folder, so nothing else could keep one from the checks. */
  #isKept(file: string): boolean {
    return this.kept.covers(file) || path.posix.basename(file) === '.git';
  }

  /** For each folder on both sides, one file that the layer does not mention. */
  #witnesses(folder: string): string[] {
    unlock(this.#upper, folder, fs.lstatSync(below(this.#upper, folder)));
    const written = new Set(childrenOf(this.#upper, folder));
    const isFolder = (file: string): boolean =>
      [this.#upper, this.#real].every((root) => statBelow(root, file)?.isDirectory());
    const witness = folder ? childrenOf(this.#real, folder).find((file) => !written.has(file)) : undefined;
    const folders = [...written].filter((file) => !this.#isKept(file) && isFolder(file));
    return [...(witness ? [witness] : []), ...folders.flatMap((file) => this.#witnesses(file))];
  }

  #mergeFolder(folder: string): void {
    const written = new Set(childrenOf(this.#upper, folder));
    if (this.#remade.has(folder)) {
      for (const file of childrenOf(this.#real, folder)) if (!written.has(file)) this.#delete(file);
    }
    for (const file of written) this.#merge(file);
  }

  #merge(file: string): void {
    if (this.#isKept(file)) return void this.#keptEntries.push(file);
    const stats = fs.lstatSync(below(this.#upper, file));
    const old = statBelow(this.#real, file);
    // Pipes and sockets are of no use once their command has ended, and must not pass for a deletion.
    if (stats.isFIFO() || stats.isSocket()) return this.onPipe(file);
    if (isWhiteout(stats)) return this.#delete(file);
    if (stats.isDirectory() && old?.isDirectory()) {
      unlock(this.#real, file, old);
      this.#mergeFolder(file);
      if (stats.mode !== old.mode) fs.chmodSync(below(this.#real, file), stats.mode);
      return;
    }
    if (stats.isDirectory() || old?.isDirectory()) removeBelow(this.#real, file);
    this.#move(file, stats);
  }

  #delete(file: string): void {
    if (this.kept.covers(file)) return;
    const stats = statBelow(this.#real, file);
    if (!stats?.isDirectory() || !this.kept.hasAnyIn(file)) return removeBelow(this.#real, file);
    for (const child of childrenOf(this.#real, file)) this.#delete(child);
  }

  #move(file: string, stats: fs.Stats): void {
    const [from, to] = [below(this.#upper, file), below(this.#real, file)];
    if (stats.isDirectory()) unlock(this.#upper, file, stats);
    try {
      fs.renameSync(from, to);
    } catch (error) {
      if (codeOf(error) !== 'EXDEV') throw error;
      this.#copy(file, stats);
    }
  }

  #copy(file: string, stats: fs.Stats): void {
    const [from, to] = [below(this.#upper, file), below(this.#real, file)];
    removeBelow(this.#real, file);
    if (stats.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from, 'buffer'), to);
    else if (stats.isDirectory()) {
      unlock(this.#upper, file, stats);
      fs.mkdirSync(to, stats.mode | 0o700);
      for (const child of childrenOf(this.#upper, file)) this.#copy(child, fs.lstatSync(below(this.#upper, child)));
    } else if (stats.isFile()) {
      fs.chmodSync(from, stats.mode | 0o400);
      fs.copyFileSync(from, to);
    } else return;
    if (process.getuid?.() === 0) fs.lchownSync(to, stats.uid, stats.gid);
    fs.lutimesSync(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
  }

  /** The folders around the kept entries are made anew, since the old ones may hide what has just been moved down. */
  #rebuildUpper(): void {
    const old = `${this.#upper}-old`;
    fs.renameSync(this.#upper, old);
    for (const folder of new Set(['', ...this.#keptEntries.flatMap(foldersOf)])) {
      fs.mkdirSync(below(this.#upper, folder));
      fs.chmodSync(below(this.#upper, folder), fs.lstatSync(below(old, folder)).mode);
    }
    for (const file of this.#keptEntries) {
      const stats = fs.lstatSync(below(old, file));
      if (stats.isDirectory()) unlock(old, file, stats);
      fs.renameSync(below(old, file), below(this.#upper, file));
    }
    removeBelow(old, '');
  }
}
