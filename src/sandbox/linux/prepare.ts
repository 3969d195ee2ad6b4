// Makes the folders and the mount table from which a sandbox is built. Nothing here is privileged.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { writeLayout, type Layers, type Mount } from './layout.js';
import { placeForLayers } from './overlay.js';
import type { Mode } from './privileged.js';
import { INSIDE, mountsFor, type SandboxPaths } from './visibility.js';
import { WorkspaceLayer } from './workspace-layer.js';

export interface SandboxOptions {
  /** What commands write to the real workspace goes to a layer: a new one, or that of a sandbox which stays open. */
  layer?: 'new' | WorkspaceLayer;
  /** Later sandboxes will start from this one's home folder and /tmp, for as long as it is open. */
  isBase?: boolean;
  beneath?: Layers;
  /** The best place for layers on disk. */
  scratch?: string;
  /** The mode that is known to work. */
  mode?: Mode;
}

/** What is on the host for one sandbox. */
export interface Parts {
  /** Holds the mount tables and sockets. */
  folder: string;
  /** Holds what commands write. */
  disk: string;
  layers: Layers;
  layer: WorkspaceLayer | undefined;
}

export const SCRATCH_INSIDE = `${INSIDE}/scratch`;

/** Adds to `made` each folder that must be removed, also if it fails. */
export function prepare(paths: SandboxPaths, options: SandboxOptions, mode: Mode, made: string[]): Parts {
  const makeIn = (parent: string): string => {
    const fresh = fs.realpathSync(fs.mkdtempSync(path.join(parent, 'patchbay-sandbox-')));
    made.push(fresh);
    return fresh;
  };
  // Not under RUNNER_TEMP: the path of a socket in here must be short.
  const folder = makeIn(os.tmpdir());
  const mounts = mountsFor({ ...paths, hidden: [...paths.hidden, folder] });
  const shown = mounts.filter(({ kind }) => kind === 'layer' || kind === 'read-only').map(({ at }) => at);
  const places = [options.scratch ?? [], os.tmpdir(), '/var/tmp', '/dev/shm'].flat();
  const disk = makeIn(placeForLayers(places, [...shown, paths.workspace]));
  const [shared, scratch] = [path.join(folder, 'shared'), path.join(disk, 'scratch')];
  for (const name of [path.join(shared, 'nothing'), scratch]) fs.mkdirSync(name, { recursive: true });
  fs.writeFileSync(path.join(shared, 'nothing.txt'), '');
  const layer = options.layer === 'new' ? WorkspaceLayer.create(paths.workspace, disk, mode) : options.layer;
  const own: Mount[] = [
    { kind: 'bind', source: shared, at: `${INSIDE}/shared`, writable: false },
    { kind: 'bind', source: scratch, at: SCRATCH_INSIDE, writable: true },
    ...(layer?.sources ?? []),
  ];
  const layout = { mode, disk: path.join(disk, 'mounts'), isBase: options.isBase, beneath: options.beneath };
  fs.mkdirSync(layout.disk);
  const layers = writeLayout(folder, [...mounts, ...own], layout);
  return { folder, disk, layers, layer };
}
