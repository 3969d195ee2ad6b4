import { posix } from 'node:path';
import { quote } from '../../shell/grammar.js';
import type { ManifestCheck, DetectOptions, Install, RepositoryFiles, Role } from '../project.js';

/** Folders that hold no part of the project itself. */
const ASIDE =
  /(^|\/)([._][^/]*|(examples?|samples?|demos?|docs?|documentation|website|site|bench\w*|fuzz|templates?|playgrounds?|vendor|third[_-]?party|external|node_modules|testdata|[\w-]*fixtures?))\//i;

export const isOutsideProduct = (file: string): boolean => ASIDE.test(file);

/** One folder of the repository, and steps that run in it. Names are relative to it. */
export class Folder {
  #paths?: string[];

  constructor(
    readonly files: RepositoryFiles,
    readonly options: DetectOptions,
    /** From the root. */
    readonly directory: string,
  ) {}

  /** Every file in it, at any depth. */
  get paths(): string[] {
    const prefix = this.directory === '.' ? '' : `${this.directory}/`;
    this.#paths ??= this.files.paths.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
    return this.#paths;
  }

  get workingFolder(): Folder {
    return new Folder(this.files, this.options, this.options.directory);
  }

  /** Itself, then each parent up to the root. */
  get lineage(): Folder[] {
    return this.directory === '.' || this.directory === '/' ? [this] : [this, ...this.child('..').lineage];
  }

  child(name: string): Folder {
    return new Folder(this.files, this.options, this.fromRoot(name));
  }

  fromRoot(name: string): string {
    return posix.join('/', this.directory, name).slice(1).replace(/\/$/, '') || '.';
  }

  /** The way from here to another folder, which is empty if they are the same. */
  wayTo(other: Folder): string {
    return posix.relative(`/${this.directory}`, `/${other.directory}`);
  }

  /** The first of these files that exists. */
  find(...names: string[]): string | undefined {
    return names.find((name) => this.files.paths.includes(this.fromRoot(name)));
  }

  has(...names: string[]): boolean {
    return this.find(...names) !== undefined;
  }

  matching(pattern: RegExp): string[] {
    return this.paths.filter((file) => pattern.test(file));
  }

  /** Empty if there is no such file. */
  async read(name: string): Promise<string> {
    const text = (await this.files.read(this.fromRoot(name))) ?? '';
    return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
  }

  readAll(names: string[]): Promise<string[]> {
    return Promise.all(names.map((name) => this.read(name)));
  }

  /** Nothing if the file is broken, which may be the very thing to fix. */
  async parse(name: string, parser: (text: string) => unknown): Promise<unknown> {
    const text = await this.read(name);
    try {
      return parser(text);
    } catch {
      return undefined;
    }
  }

  /** A wrapper script that was committed on Windows has no permission to run by itself. */
  wrapped(wrapper: string, program: string): string {
    if (!this.has(wrapper)) return program;
    return this.files.isExecutable(this.fromRoot(wrapper)) ? `./${wrapper}` : `sh ./${wrapper}`;
  }

  check(role: Role, command: string, file: string): ManifestCheck {
    return { command: this.#entered(command), source: this.fromRoot(file), role };
  }

  install(command: string, file: string, outputPaths: string[] = [], withoutScripts?: string): Install {
    return {
      command: this.#entered(command),
      source: this.fromRoot(file),
      outputPaths: outputPaths.map((name) => this.fromRoot(name)),
      ...(withoutScripts && { withoutScripts: this.#entered(withoutScripts) }),
    };
  }

  #entered(command: string): string {
    const way = this.workingFolder.wayTo(this).replace(/^-/, './-');
    return way ? `cd ${quote(way)} && ${command}` : command;
  }
}
