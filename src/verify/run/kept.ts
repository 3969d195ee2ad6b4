// Sorts what a job wrote in the trial. Downloads and compilers' caches are kept, and the rest, which may have been built
// from the base's source, is left behind.
import fs from 'node:fs';
import path from 'node:path';
import type { Variables } from '../../sandbox/environment.js';
import type { Layers } from '../../sandbox/linux/layout.js';
import { isWithin, statOf } from '../../sandbox/paths.js';
import type { TrialState } from '../../workspace/clean-state.js';
import { readPlainFile } from '../plain-file.js';

/** A file or folder in a layer. */
export interface Written {
  /** Where its layer is mounted, and its own path from there. */
  at: string;
  file: string;
  /** Where commands see it, and where the harness does. */
  inside: string;
  outside: string;
  entry: fs.Dirent;
}

export interface Kept {
  /** Downloads, which every later job may use. */
  caches: Layers;
  /** Installed packages, and Cargo's work. They are the job's own. */
  installed: Layers;
  /** CMake's objects. It trusts what it has configured, and leaves the output of a source that is gone. */
  objects: Layers;
}

const CACHE =
  /\/(\.cache|\.npm|\.m2\/(repository|wrapper)|\.gradle\/(caches|wrapper|jdks|native)|pkg\/(mod|sumdb)|\.?cargo\/(registry|git)|pnpm\/store|\.yarn\/berry|\.yarn-cache-\d+|\.bun\/install\/cache|\.nuget\/packages|\.composer\/cache|\.ivy2\/cache|\.sbt\/boot|\.hex|\.ccache|share\/uv\/python)$/;
const CACHE_VARIABLE = /^(GO(MOD)?CACHE|npm_config_cache|NUGET_PACKAGES|DENO_DIR|\w+_CACHE_(DIR|FOLDER))$/i;
const PACKAGES = /\/(node_modules|site-packages|\.tox|\.nox|vendor\/bundle|\.pnpm-store|\.yarn\/(cache|unplugged))$/;
const LAUNCHERS = /^(.*)\/lib(?:64)?\/(?:node_modules|[^/]+\/site-packages)$/;
const CMAKE_STATE = /^(CMakeFiles|CMakeCache\.txt|\.ninja_(deps|log)|_deps|.*\.h(pp)?)$/;

export const noLayers = (): Layers => ({ folders: new Map(), standIns: new Set() });

function entriesIn(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Follows no link. A folder is entered unless `visit` returns false. */
export function walk({ folders }: Layers, visit: (written: Written) => boolean | void): void {
  const enter = (at: string, layer: string, folder: string): void => {
    for (const entry of entriesIn(path.join(layer, folder))) {
      const file = path.join(folder, entry.name);
      const written = { at, file, entry, inside: path.join(at, file), outside: path.join(layer, file) };
      if (visit(written) !== false && entry.isDirectory()) enter(at, layer, file);
    }
  };
  for (const [at, layers] of folders) for (const layer of layers) enter(at, layer, '');
}

/** A new layer, which is filled a path at a time. */
export class LayerWriter {
  readonly layers = noLayers();

  constructor(private readonly state: Pick<TrialState, 'newFolder'>) {}

  /** What cannot be written is not kept, and a later step then fetches or builds it again. */
  add({ at, file }: Written, write: (target: string) => void): void {
    const [folder = this.state.newFolder()] = this.layers.folders.get(at) ?? [];
    this.layers.folders.set(at, [folder]);
    try {
      fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
      write(path.join(folder, file));
    } catch {
      // As above.
    }
  }

  move(written: Written): false {
    this.add(written, (target) => {
      // Go makes its modules read-only, and a folder that moves is written to.
      if (written.entry.isDirectory()) fs.chmodSync(written.outside, fs.lstatSync(written.outside).mode | 0o700);
      fs.renameSync(written.outside, target);
    });
    return false;
  }
}

const holds = ({ entry, outside }: Written, name: string): boolean =>
  entry.isDirectory() && Boolean(statOf(path.join(outside, name)));

/** Cargo puts each program at the top of its profile again in a moment, and only if its source is still there. */
function removeCargoPrograms({ outside }: Written): void {
  walk({ ...noLayers(), folders: new Map([['/', [outside]]]) }, ({ file, entry, outside: found }) => {
    const isWork = /^(deps|build|incremental|\.fingerprint)$/.test(entry.name);
    if (!entry.isDirectory() && file.includes('/')) fs.rmSync(found, { force: true });
    return !isWork;
  });
}

/** A copy of the project that Maven, Gradle or NuGet installed, or a wheel that uv built. It would pass for the change's. */
function isBuiltLocally(written: Written): boolean {
  if (/\/uv\/(sdists|built-wheels)-v\d+\/(path|editable)$/.test(written.inside)) return true;
  if (holds(written, '.nupkg.metadata'))
    return /"source":\s*"(?!https?:)/.test(readPlainFile(written.outside, '.nupkg.metadata') ?? '');
  const isListedAsLocal =
    written.entry.isDirectory() &&
    /^\d/.test(written.entry.name) &&
    statOf(path.join(written.outside, '../maven-metadata-local.xml'));
  if (isListedAsLocal && !holds(written, '_remote.repositories')) return true;
  const origins = holds(written, '_remote.repositories') && readPlainFile(written.outside, '_remote.repositories');
  return Boolean(origins && /\.(jar|pom)>=$/m.test(origins));
}

export class WrittenFiles {
  readonly #namedCaches: string[];
  /** Where commands see the folders of packages that installs have filled. */
  readonly #installed = new Set<string>();

  constructor(
    private readonly state: TrialState,
    private readonly root: string,
    env: Variables,
  ) {
    this.#namedCaches = Object.entries(env).flatMap(([name, value]) => (CACHE_VARIABLE.test(name) ? value : []));
  }

  /** The names at the top of the workspace that commands have written. */
  get namesInWorkspace(): string[] {
    const [upper = ''] = this.state.written.folders.get(this.root) ?? [];
    return entriesIn(upper).flatMap(({ name }) => (name === '.git' ? [] : name));
  }

  /** To be called after a step that may install. The packages that a test's fixture gets are not kept. */
  noteInstalled(): void {
    walk(this.state.written, (written) => {
      if (this.#isCache(written)) return false;
      if (!(written.entry.isDirectory() && PACKAGES.test(written.inside)) && !holds(written, 'pyvenv.cfg')) return true;
      this.#installed.add(written.inside);
      const prefix = LAUNCHERS.exec(written.inside)?.[1];
      if (prefix) this.#installed.add(`${prefix}/bin`);
      return false;
    });
  }

  /** Copies of all else that was written since then, for a step that will not be run again. */
  resultSince(since: number, isTracked: (file: string) => boolean): { layers: Layers; files: string[] } {
    const result = new LayerWriter(this.state);
    const files: string[] = [];
    walk(this.state.written, (written) => {
      const { inside, outside, entry } = written;
      if (this.#isCache(written) || this.#installed.has(inside)) return false;
      if ((statOf(outside)?.ctimeMs ?? 0) < since || isTracked(path.relative(this.root, inside))) return true;
      if (entry.isFile() || entry.isSymbolicLink()) {
        // On Node.js 24, `cpSync` refuses a link that leads to a folder, or to a place that only commands see.
        result.add(written, (target) =>
          entry.isFile()
            ? fs.cpSync(outside, target, { preserveTimestamps: true })
            : fs.symlinkSync(fs.readlinkSync(outside), target),
        );
        files.push(inside);
      }
      return true;
    });
    return { layers: result.layers, files };
  }

  /** A file that a step has added to is in the layer whole. */
  discard(files: readonly string[]): void {
    walk(this.state.written, ({ inside, outside }) => {
      const file = path.relative(this.root, inside);
      if (files.includes(file)) fs.rmSync(outside, { recursive: true, force: true });
      return files.some((each) => each.startsWith(`${file}/`));
    });
  }

  /** Moves what is kept out of the state's own layers. Nothing may be running. With `keepsBuilds`, nothing is removed. */
  takeKept(keepsBuilds = false): Kept {
    const [caches, installed, objects] = [1, 2, 3].map(() => new LayerWriter(this.state)) as [
      LayerWriter,
      LayerWriter,
      LayerWriter,
    ];
    const configured: string[] = [];
    walk(this.state.written, (written) => {
      if (this.#isCache(written)) return caches.move(written);
      if (this.#installed.has(written.inside)) return installed.move(written);
      if (holds(written, '.rustc_info.json')) {
        if (!keepsBuilds) removeCargoPrograms(written);
        return installed.move(written);
      }
      if (holds(written, 'CMakeCache.txt')) configured.push(written.inside);
      const isObjects = CMAKE_STATE.test(written.entry.name) && configured.some((at) => isWithin(written.inside, at));
      return isObjects ? objects.move(written) : true;
    });
    walk(caches.layers, (written) => {
      if (keepsBuilds) return false;
      if (!isBuiltLocally(written)) return !/\/(\.npm|mod|registry|go-build|pip|archive-v\d+)$/.test(written.inside);
      fs.rmSync(written.outside, { recursive: true, force: true });
      return false;
    });
    return { caches: caches.layers, installed: installed.layers, objects: objects.layers };
  }

  #isCache({ inside }: Written): boolean {
    if (this.#namedCaches.some((folder) => isWithin(inside, folder))) return true;
    return CACHE.test(inside) && (!isWithin(inside, this.root) || inside.endsWith('/pkg/mod'));
  }
}
