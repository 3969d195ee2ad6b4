// The layer that takes what commands write in the workspace. It is mounted anew for each command, because the
// files beneath a mounted overlay may not change, and the harness changes them between commands. It can be read as
// files and deletions, at the price that no folder beneath it can be renamed.
import fs from 'node:fs';
import path from 'node:path';
import { isWithin, statOf } from '../paths.js';
import type { Mount } from './layout.js';
import { hostMounts, isWhiteout, mountLine, overlayOptions, upperOptions } from './overlay.js';
import type { Mode } from './privileged.js';
import { PRIVATE } from './visibility.js';

/** An overlay shows nothing that is mounted beneath it, so each of the host's mounts in the workspace has its own. */
export interface LayerPart {
  /** The host's folder. */
  real: string;
  /** Where the harness finds what was written there. */
  upper: string;
}

export class WorkspaceLayer {
  readonly parts: LayerPart[] = [];
  /** Mounted files, and file systems on which no overlay can lie. They are shown read-only. */
  readonly #others: string[] = [];
  #mountCount = 0;

  private constructor(
    workspace: string,
    private readonly folder: string,
    private readonly options: string,
    submounts: [at: string, takesOverlay: boolean][],
  ) {
    for (const [real, takesOverlay] of [[workspace, true] as const, ...submounts]) {
      if (takesOverlay && statOf(real)?.isDirectory()) this.#addPart(real);
      else this.#others.push(real);
    }
  }

  /** There is none if the workspace has mounts in it that a user namespace may not look beneath. */
  static create(workspace: string, folder: string, mode: Mode): WorkspaceLayer | undefined {
    const beneath = [...hostMounts()].filter(([at]) => at !== workspace && isWithin(at, workspace) && statOf(at));
    if (mode === 'user namespace' && beneath.length > 0) return undefined;
    const submounts = beneath.filter(([at]) => !isWithin(at, path.join(workspace, '.git')));
    submounts.sort(([a], [b]) => a.length - b.length);
    return new WorkspaceLayer(workspace, folder, overlayOptions(mode, false), submounts);
  }

  /** What `mountLines` needs the sandbox to have. */
  get sources(): Mount[] {
    const bind = (source: string, name: string, writable = false): Mount => ({
      kind: 'bind',
      source,
      at: `${PRIVATE}/${name}`,
      writable,
    });
    return [
      // Without the mounts in it, which `mount` would take for done and not repeat on top of the overlay.
      ...this.parts.slice(0, 1).map(({ real }): Mount => ({ kind: 'bind', source: real, at: real, writable: false })),
      bind(this.folder, 'layers', true),
      ...this.parts.map(({ real }, index) => bind(real, `lower-${index}`)),
      ...this.#others.map((real, index) => bind(real, `other-${index}`)),
    ];
  }

  /** For one command. The `real` files are read-only, and without the layer. */
  mountLines(view: 'writable' | 'read-only' | 'real'): string {
    const overlays = this.parts.map(({ real }, index) => {
      const [lower, upper] = [`${PRIVATE}/lower-${index}`, `${PRIVATE}/layers/upper-${index}`];
      if (view === 'real') return index === 0 ? '' : mountLine(lower, real, 'none', 'bind,ro');
      if (view === 'read-only')
        return mountLine('patchbay-workspace', real, 'overlay', `ro,${this.options},lowerdir=${upper}:${lower}`);
      const work = `work-${++this.#mountCount}`;
      fs.mkdirSync(path.join(this.folder, work));
      const layers = `lowerdir=${lower},${upperOptions(upper, `${PRIVATE}/layers/${work}`)}`;
      return mountLine('patchbay-workspace', real, 'overlay', `${this.options},${layers}`);
    });
    const others = this.#others.map((real, index) => mountLine(`${PRIVATE}/other-${index}`, real, 'none', 'bind,ro'));
    return [...overlays, ...others].join('');
  }

  /**
   * Where the harness finds what commands see at an absolute path, or nothing if they deleted it or put a link on
   * the way. It cannot tell that a folder was deleted and made again, and then names the file that was in it.
   */
  locate(file: string): string | undefined {
    const part = this.parts.findLast(({ real }) => isWithin(file, real));
    if (!part) return file;
    let current = part.upper;
    for (const name of path.relative(part.real, file).split('/')) {
      if (!statOf(current)?.isDirectory()) return undefined;
      current = path.join(current, name);
      const stats = statOf(current);
      if (!stats) return file;
      if (isWhiteout(stats) || stats.isSymbolicLink()) return undefined;
    }
    return current;
  }

  #addPart(real: string): void {
    const upper = path.join(this.folder, `upper-${this.parts.length}`);
    fs.mkdirSync(upper);
    fs.chmodSync(upper, fs.statSync(real).mode);
    this.parts.push({ real, upper });
  }
}
