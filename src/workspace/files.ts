import fs from 'node:fs';
import path from 'node:path';
import { nulSeparated } from '../git/git.js';
import { REDACTED } from '../redact/redactor.js';
import { statIfPresent } from '../sandbox/paths.js';
import type { PathTest } from '../settings/protected-paths.js';
import { foldersUpFrom } from '../shell/folders.js';
import { UserError } from '../text/errors.js';
import { applyEdit, rewritten, type Edit, type Edited } from './edit.js';
import { confine, isBehindLink } from './paths.js';
import type { Worktree } from './worktree.js';

const MAX_FILE = 32 * 1024 * 1024;
const MAX_FOLDER_FILES = 5000;

/** A tool's only way to the repository's files. Every method confines the paths that it is given. */
export class Files {
  /** Files that the model has read or written, and so may overwrite. */
  readonly #seen = new Set<string>();
  /** Of files that it has read in part, which lines. */
  readonly #linesSeen = new Map<string, Uint8Array>();
  readonly #created = new Set<string>();
  /** Deleting a script and writing it anew is a way to rewrite it, and no tool could make it executable again. */
  readonly #deletedPrograms = new Set<string>();

  constructor(
    private readonly worktree: Worktree,
    private readonly isProtected: PathTest,
    /** Where a file is as the model's commands see it, which for a leftover may be a copy of theirs. */
    private readonly locate = (file: string): string | undefined => path.join(worktree.root, file),
    /** Whether the run began with this file, which spares asking git. */
    private readonly wasTracked: (file: string) => Promise<boolean> = () => Promise.resolve(false),
  ) {}

  /** For a new reader, which may overwrite nothing until it has read it. */
  forgetSeen(): void {
    this.#seen.clear();
    this.#linesSeen.clear();
  }

  /** The same files, for a reader that has seen none of them. */
  unseen(): Files {
    return new Files(this.worktree, this.isProtected, this.locate, this.wasTracked);
  }

  resolve(requested: string, followLast = true): string {
    return confine(this.worktree.root, requested, followLast);
  }

  existing(requested: string): string {
    const file = this.resolve(requested);
    if (!this.kindOf(file)) throw new UserError(`${file} does not exist. Paths start at the root of the repository.`);
    return file;
  }

  kindOf(file: string): 'file' | 'folder' | undefined {
    const found = this.locate(file);
    const stats = found === undefined ? undefined : statIfPresent(found);
    return stats && (stats.isDirectory() ? 'folder' : 'file');
  }

  /** `whole` says that the model will see enough of the file to be allowed to overwrite it. */
  read(requested: string, whole = true): Buffer {
    const file = this.existing(requested);
    const found = this.locate(file) ?? this.#absolute(file);
    const stats = fs.statSync(found);
    if (stats.isDirectory()) throw new UserError(`${file} is a folder. Use list_files.`);
    if (!stats.isFile()) throw new UserError(`${file} is not a regular file.`);
    if (stats.size > MAX_FILE) throw new UserError(`${file} is larger than 32 MB. Use search, or head and tail.`);
    if (whole) this.#seen.add(file);
    return fs.readFileSync(found);
  }

  /** The model was shown `count` of the file's `total` lines, from the index `start`. */
  markRead(requested: string, start: number, count: number, total: number): void {
    const file = this.resolve(requested);
    const earlier = this.#linesSeen.get(file);
    const lines = (earlier?.length === total ? earlier : new Uint8Array(total)).fill(1, start, start + count);
    this.#linesSeen.set(file, lines);
    if (!lines.includes(0)) this.#seen.add(file);
  }

  /** Returns whether the file is new. */
  async write(requested: string, content: string): Promise<boolean> {
    const file = this.#writable(requested);
    this.#refuseShadowed(file);
    this.#giveWayToFile(file);
    const existing = this.kindOf(file) && this.read(file, false);
    if (existing && !this.#seen.has(file)) {
      throw new UserError(`${file} already exists. Read it before you overwrite it, every line, or use edit_file.`);
    }
    if (existing) refuseLostSecret(existing, content);
    if (existing) this.#refuseLeftover(file);
    fs.mkdirSync(path.dirname(this.#absolute(file)), { recursive: true });
    const mode = this.#deletedPrograms.delete(file) ? 0o777 : undefined;
    fs.writeFileSync(this.#absolute(file), existing ? rewritten(existing, content) : content, { mode });
    this.#seen.add(file);
    if (!existing) this.#created.add(file);
    await this.worktree.adopt([file]);
    return !existing;
  }

  async edit(requested: string, edit: Edit): Promise<Edited> {
    const file = this.#writable(requested);
    const existing = this.read(file, false);
    this.#refuseLeftover(file);
    const edited = applyEdit(existing, edit);
    fs.writeFileSync(this.#absolute(file), edited.bytes);
    await this.worktree.adopt([file]);
    return edited;
  }

  /** With what a package manager made of them. None is written unless all may be. */
  async replace(texts: ReadonlyMap<string, string>): Promise<void> {
    const linked = [...texts.keys()].find((file) => this.#writable(file) !== file);
    if (linked) throw new UserError(`${linked} is a symbolic link, and is not written through.`);
    for (const [file, text] of texts) {
      fs.writeFileSync(this.#absolute(file), text);
      this.#seen.delete(file);
      await this.worktree.adopt([file]);
    }
  }

  /** The file itself, or those in the folder, but for what was installed there. No link is followed. */
  within(requested: string): string[] {
    const top = this.resolve(requested, false);
    const found: string[] = [];
    const visit = (file: string): void => {
      if (!statIfPresent(this.#absolute(file))?.isDirectory()) return void found.push(file);
      // Throws for a submodule.
      if (statIfPresent(this.#absolute(`${file}/.git`))) this.#writable(`${file}/file`, false);
      for (const child of fs.readdirSync(this.#absolute(file)).map((name) => `${file}/${name}`))
        if (!this.worktree.isLeftover(child) && !this.worktree.isLeftover(`${child}/`)) visit(child);
      if (found.length > MAX_FOLDER_FILES)
        throw new UserError(`${top} holds more than ${MAX_FOLDER_FILES} files. Name a part of it.`);
    };
    if (top === '.') throw new UserError('That is the whole repository. Name a file or a folder in it.');
    visit(top);
    return found;
  }

  /** Returns how many files it deleted. None is deleted unless all may be. */
  async delete(requested: string): Promise<number> {
    const files = await this.#removable(requested);
    for (const file of files) {
      const stats = fs.lstatSync(this.#absolute(file));
      if (stats.isFile() && stats.mode & 0o100) this.#deletedPrograms.add(file);
      fs.unlinkSync(this.#absolute(file));
      this.#created.delete(file);
    }
    this.#removeEmptyFolders(this.resolve(requested, false));
    return files.length;
  }

  /** Returns how many files it moved. None is moved unless all may be. */
  async move(from: string, to: string): Promise<number> {
    const [source, target] = [this.resolve(from, false), this.resolve(to, false)];
    const files = await this.#removable(from);
    if (target.startsWith(`${source}/`)) throw new UserError(`${source} cannot be moved into itself.`);
    const moves = files.map((file) => [file, this.#free(target + file.slice(source.length))] as const);
    // A tracked file stays tracked, even under a name that is ignored.
    const tracked = moves.flatMap(([file, moved]) => (this.#created.has(file) ? [] : moved));
    for (const [file, moved] of moves) {
      fs.mkdirSync(path.dirname(this.#absolute(moved)), { recursive: true });
      fs.renameSync(this.#absolute(file), this.#absolute(moved));
      if (this.#seen.has(file)) this.#seen.add(moved);
      if (this.#created.delete(file)) this.#created.add(moved);
    }
    this.#removeEmptyFolders(source);
    await this.worktree.adopt(moves.flatMap(([, moved]) => (this.#created.has(moved) ? moved : [])));
    await this.worktree.adopt(tracked, true);
    return moves.length;
  }

  /** Whether git ignores this file, which is then no part of the change. A tracked file is never ignored. */
  async isIgnored(requested: string, followLast = true): Promise<boolean> {
    const file = this.resolve(requested, followLast);
    if (!this.#created.has(file) && (await this.wasTracked(file))) return false;
    return (await this.#ignoredAmong([file])).length > 0;
  }

  /** Removes and names the files that the model made and git ignores: they must not help the checks pass. */
  async discardIgnored(): Promise<string[]> {
    const present = [...this.#created].filter(
      (file) => this.kindOf(file) === 'file' && !isBehindLink(this.worktree.root, file),
    );
    const ignored = await this.#ignoredAmong(present);
    for (const file of ignored) fs.unlinkSync(this.#absolute(file));
    return ignored;
  }

  #absolute(file: string): string {
    return path.join(this.worktree.root, file);
  }

  async #ignoredAmong(files: string[]): Promise<string[]> {
    if (files.length === 0) return [];
    const options = { input: nulSeparated(files.map((file) => `./${file}`)), env: { GIT_LITERAL_PATHSPECS: '0' } };
    const ignored = await this.worktree.git.fields(['check-ignore', '-z', '--stdin'], { ...options, accept: [1] });
    return ignored.map((file) => file.replace(/^\.\//, ''));
  }

  #writable(requested: string, followLast = true): string {
    const file = this.resolve(requested, followLast);
    if (this.isProtected(file)) {
      throw new UserError(`${file} is protected. Leave it as it is, and say in your answer what should change in it.`);
    }
    const folders = file.split('/').map((_, depth, parts) => parts.slice(0, depth).join('/'));
    const nested = folders.find((folder) => folder && statIfPresent(this.#absolute(`${folder}/.git`)));
    if (nested)
      throw new UserError(`${nested} is a submodule, so a change there cannot be part of this repository's commit.`);
    return file;
  }

  /** Of a folder, what a command built there and git ignores is left. */
  async #removable(requested: string): Promise<string[]> {
    const top = this.#writable(requested, false);
    const kind = this.kindOf(top);
    if (!kind) throw new UserError(`${top} does not exist. list_files shows what is there.`);
    this.#refuseLeftover(top);
    if (kind === 'file') return [top];
    const all = this.within(top);
    const ignored = new Set(await this.#ignoredAmong(all.filter((file) => !this.#created.has(file))));
    const files = all.filter((file) => !ignored.has(file)).map((file) => this.#writable(file, false));
    if (files.length === 0) throw new UserError(`${top} holds no file of the repository's.`);
    return files;
  }

  /** A place that a file may be moved to. */
  #free(requested: string): string {
    const file = this.#writable(requested, false);
    // The rules were asked about the path as it was given.
    if (file !== requested) throw new UserError(`${requested} is behind a symbolic link. Choose another place.`);
    this.#refuseShadowed(file);
    this.#giveWayToFile(file);
    const taken = [file, ...foldersUpFrom(path.posix.dirname(file)).filter((folder) => this.kindOf(folder) === 'file')];
    const inTheWay = taken.find((place) => this.kindOf(place));
    if (inTheWay) throw new UserError(`${inTheWay} already exists. Delete it first, or choose another name.`);
    return file;
  }

  /** git keeps no empty folder. Returns whether this one is gone. */
  #removeEmptyFolders(folder: string): boolean {
    if (!statIfPresent(this.#absolute(folder))?.isDirectory()) return false;
    const children = fs.readdirSync(this.#absolute(folder));
    if (!children.map((name) => this.#removeEmptyFolders(`${folder}/${name}`)).every(Boolean)) return false;
    fs.rmdirSync(this.#absolute(folder));
    return true;
  }

  #giveWayToFile(file: string): void {
    if (!statIfPresent(this.#absolute(file))?.isDirectory()) return;
    const holdsFiles =
      file === '.' ||
      fs
        .readdirSync(this.#absolute(file), { recursive: true, withFileTypes: true })
        .some((entry) => !entry.isDirectory());
    if (holdsFiles) throw new UserError(`${file} is a folder that holds files. Delete or move them first.`);
    this.#removeEmptyFolders(file);
  }

  /** The real file is not the one that the model sees, and the checks rely on it. */
  #refuseShadowed(file: string): void {
    if (this.locate(file) === undefined) this.#refuseLeftover(file);
  }

  #refuseLeftover(file: string): void {
    if (this.worktree.isLeftover(file) && !this.#created.has(file)) {
      throw new UserError(
        `${file} is not in the repository: it was installed or generated, and a change to it would not be published. Change what produces it.`,
      );
    }
  }
}

function refuseLostSecret(existing: Buffer, content: string): void {
  if (content.includes(REDACTED) && !existing.includes(REDACTED)) {
    throw new UserError(
      `This would replace a value that you were shown as ${REDACTED}. Use edit_file on the other lines.`,
    );
  }
}
