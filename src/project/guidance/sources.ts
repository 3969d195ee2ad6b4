// Reads guidance from one commit. No link or import leads out of it, or to a path that the model may not read.
import path from 'node:path/posix';
import type { PathTest } from '../../settings/protected-paths.js';
import { GUIDANCE_FILES } from '../../settings/schema.js';
import { rewrite, spansOf } from '../../text/markdown-tree.js';
import type { CommitFiles } from '../files.js';

const MAX_HOPS = 4;
const MAX_LINKS = 8;
const IMPORT = /(?<!\S)@((?:\\ |\S){1,500})/g;

/** A file's text, under the path that it has once links are followed. */
export interface GuidanceFile {
  path: string;
  text: string;
}

export function cleanText(text: string): string {
  return text
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trim();
}

/** Where `target` leads from the folder of `file`, unless that is outside the repository. */
function beside(file: string, target: string): string | undefined {
  const joined = path.join(path.dirname(file), target).replace(/\/$/, '');
  return /^[/~]/.test(target) || /^\.\.(\/|$)/.test(joined) ? undefined : joined;
}

export class Sources {
  readonly #paths: Set<string>;

  constructor(
    private readonly files: CommitFiles,
    private readonly mayRead: PathTest,
  ) {
    this.#paths = new Set(files.paths);
  }

  get paths(): readonly string[] {
    return this.files.paths;
  }

  /** The root's own guidance is written for the model, whatever the rules say of reading. */
  mayGive(file: string): boolean {
    return GUIDANCE_FILES.includes(file) || this.mayRead(file);
  }

  async read(file: string): Promise<GuidanceFile | undefined> {
    const real = await this.#resolve(file);
    if (!real || !this.#paths.has(real) || !this.mayGive(file) || !this.mayGive(real)) return undefined;
    const text = (await this.files.read(real)) ?? '[harness] This file is too large to show.';
    return text.includes('\0') ? undefined : { path: real, text: cleanText(text) };
  }

  async readAll(files: readonly string[]): Promise<GuidanceFile[]> {
    return (await Promise.all(files.map((file) => this.read(file)))).filter((source) => source !== undefined);
  }

  /** The files and links under a folder, which may itself be a link. Their names are from that folder. */
  async list(folder: string): Promise<string[]> {
    const real = await this.#resolve(folder);
    return real
      ? this.paths.filter((file) => file.startsWith(`${real}/`)).map((file) => path.relative(real, file))
      : [];
  }

  /** The sources, then what they import, nearest first. */
  async withImports(sources: readonly GuidanceFile[]): Promise<GuidanceFile[]> {
    const found = [...sources];
    const asked = new Set(sources.map((source) => source.path));
    let last = sources;
    for (let hop = 0; hop < MAX_HOPS && last.length > 0; hop++) {
      const imported = [...new Set(last.flatMap(importsOf))].filter((file) => !asked.has(file));
      for (const file of imported) asked.add(file);
      last = await this.readAll(imported);
      found.push(...last);
    }
    return found;
  }

  async #resolve(file: string, followed = 0): Promise<string | undefined> {
    const parts = file.split('/');
    const link = parts.map((_, depth) => parts.slice(0, depth + 1).join('/')).find(this.files.isLink);
    if (!link) return file;
    const target = followed < MAX_LINKS ? await this.files.readLink(link) : undefined;
    const next = target && beside(link, target + file.slice(link.length));
    return next && this.#resolve(next, followed + 1);
  }
}

/** The paths that `@path` may mean, outside code. Most words of that shape are people or packages, and name no file. */
function importsOf({ path: file, text }: GuidanceFile): string[] {
  if (text.search(IMPORT) < 0) return [];
  const prose = rewrite(text, spansOf(text, ['code', 'inlineCode']), () => '`');
  return [...prose.matchAll(IMPORT)]
    .map(([, word = '']) => word.replaceAll('\\ ', ' '))
    .flatMap((word) => [word, word.replace(/#.*|[.,;:!?)*_]+$/, '')])
    .flatMap((target) => beside(file, target) ?? []);
}
