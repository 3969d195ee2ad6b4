// Keeps the model's commands from changing what the checks rely on. What they write to leftovers and submodules stays
// in a layer that only they see. All else is in the real workspace by the time that the command has returned.
import fs from 'node:fs';
import path from 'node:path';
import { quote } from '../shell/grammar.js';
import type { Launch, Launcher, ProcessResult } from '../sandbox/launcher.js';
import type { Sandbox } from '../sandbox/linux/sandbox.js';
import type { LayerPart, WorkspaceLayer } from '../sandbox/linux/workspace-layer.js';
import { writeBack } from '../sandbox/linux/write-back.js';
import { isWithin } from '../sandbox/paths.js';
import { childrenOf, readable, PathSet, statBelow, raw, unlock } from '../sandbox/raw-paths.js';
import { Queue } from '../text/promises.js';

const DEPENDENCIES = /(^|\/)(node_modules|bower_components|vendor|site-packages|\.?venv)(\/|$)/;
const CACHES = /(^|\/)(\.git|\.cache|\.tmp|\.vite[\w-]*|__pycache__)$/;
const PROBE_LIMIT_MS = 60_000;

/** Raw paths from the root. */
interface KeptPaths {
  leftovers(): readonly string[];
  submodules: readonly string[];
  /** Is told of a pipe or socket, which is kept nowhere. */
  onPipe(file: string): void;
}

export class CopyOnWrite {
  readonly #queue = new Queue();
  #probeCount = 0;
  /** For each kept entry in the layer, what the model has been told of. */
  readonly #told = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly sandbox: Sandbox,
    private readonly layer: WorkspaceLayer,
    private readonly launcher: Launcher,
    private readonly kept: KeptPaths,
  ) {}

  /** Commands that may write take turns, since they share the layer. */
  around(launch: Launch, run: (launch: Launch) => Promise<ProcessResult>): Promise<ProcessResult> {
    const start = async (): Promise<ProcessResult> => run({ ...launch, hidden: await this.#present(launch.hidden) });
    if (launch.readOnlyWorkspace) return start();
    return this.#queue.run(async () => {
      let changed: string[] = [];
      const ended = await start().finally(async () => (changed = await this.#writeBack()));
      if (changed.length === 0) return ended;
      const names = changed.slice(0, 5).join(', ');
      const note = `This changed ${names}. That change is not published, and the checks do not see it.`;
      return { ...ended, output: `${ended.output.trimEnd()}\n[${note}]\n` };
    });
  }

  /** Where the harness finds a file, given from the root, as the model's commands see it. */
  locate(file: string): string | undefined {
    return this.layer.locate(path.join(this.root, file));
  }

  /** The files that are in the layer, from the root. */
  files(): string[] {
    return this.layer.parts.flatMap((part) =>
      filesIn(part.upper, '', () => true).map(([file]) => readable(this.#prefixOf(part) + file)),
    );
  }

  /** Returns the dependencies and submodules that have changed since the last time. */
  async #writeBack(): Promise<string[]> {
    const changed: string[] = [];
    for (const part of this.layer.parts) {
      if (fs.readdirSync(part.upper).length === 0) continue;
      const prefix = this.#prefixOf(part);
      const all = [...this.kept.leftovers(), ...this.kept.submodules];
      const inPart = all.filter((file) => file.startsWith(prefix)).map((file) => file.slice(prefix.length));
      const entries =
        prefix && new PathSet(all).covers(prefix.slice(0, -1))
          ? childrenOf(part.upper, '')
          : await writeBack(
              part,
              new PathSet(inPart),
              (files) => this.#missing(part.real, files),
              (file) => this.kept.onPipe(prefix + file),
            );
      changed.push(...entries.filter((entry) => this.#isNews(part, entry)).map((entry) => readable(prefix + entry)));
    }
    return changed;
  }

  #isNews(part: LayerPart, entry: string): boolean {
    const name = this.#prefixOf(part) + entry;
    if (!DEPENDENCIES.test(name) && !new PathSet(this.kept.submodules).covers(name)) return false;
    const files = filesIn(part.upper, entry, (folder) => !CACHES.test(folder));
    const state = files.map(([file, { mtimeMs, size }]) => `${file} ${mtimeMs} ${size}`).join('\0');
    const isNews = state !== (this.#told.get(name) ?? '');
    this.#told.set(name, state);
    return isNews;
  }

  #prefixOf({ real }: LayerPart): string {
    return real === this.root ? '' : `${raw(path.relative(this.root, real))}/`;
  }

  /** Nothing can be mounted on a leftover that an earlier command deleted with its folder. */
  async #present(hidden: readonly string[] = []): Promise<string[]> {
    const topOf = (file: string): string => path.join(this.root, path.relative(this.root, file).split('/')[0] ?? '');
    const doubtful = hidden.filter(
      (file) => isWithin(file, this.root) && this.layer.locate(topOf(file)) !== topOf(file),
    );
    const missing = new Set(await this.#missing('/', doubtful.map(raw)));
    return hidden.filter((file) => !missing.has(raw(file)));
  }

  /** Looks through the overlay. The names go by way of a file, as they need not be text. */
  async #missing(cwd: string, files: string[]): Promise<string[]> {
    if (files.length === 0) return [];
    const script = this.sandbox.sharedFile(`probe-${++this.#probeCount}`);
    const lines = files.map((file) => `f=${quote(`./${file}`)}; [ -e "$f" ] || [ -h "$f" ]; printf $?\n`);
    fs.writeFileSync(script.outside, lines.join(''), 'latin1');
    const launch = { argv: ['/bin/sh', script.inside], cwd, readOnlyWorkspace: true };
    const { output, exitCode } = await this.launcher.run(launch, { timeoutMs: PROBE_LIMIT_MS });
    fs.rmSync(script.outside);
    const answers = output.slice(-files.length);
    if (exitCode !== 0 || !/^[01]+$/.test(answers) || answers.length !== files.length)
      throw new Error(`The files that the command wrote could not be read: ${output}`);
    return files.filter((_, index) => answers[index] === '1');
  }
}

function filesIn(root: string, file: string, enters: (folder: string) => boolean): [string, fs.Stats][] {
  const stats = statBelow(root, file);
  if (!stats?.isDirectory()) return stats ? [[file, stats]] : [];
  if (!enters(file)) return [];
  unlock(root, file, stats);
  return childrenOf(root, file).flatMap((child) => filesIn(root, child, enters));
}
