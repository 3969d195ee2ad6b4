// Turns a list of what the sandbox shows into a skeleton of folders and a mount table. Nothing here is privileged.
import fs from 'node:fs';
import path from 'node:path';
import { isWithin, statOf } from '../paths.js';
import { hostMounts, mountLine, overlayOptions, upperOptions } from './overlay.js';
import type { Mode } from './privileged.js';

export type Mount = { at: string } & (
  | { kind: 'read-only' }
  /** The host's folder under a throwaway layer that takes all writes. `source` is the folder, if it is not `at`. */
  | { kind: 'layer'; source?: string; isNeverKept?: boolean }
  | { kind: 'bind'; source: string; writable: boolean }
  /** A fresh, writable folder. A fallback is made only where no other mount lies around it. */
  | { kind: 'empty'; isFallback?: boolean }
  | { kind: 'file'; content: string }
  /** Masks what would otherwise be seen here. `content` replaces a file's text. */
  | { kind: 'hidden'; content?: string }
  /** A file that is put into a writable folder, where commands may replace it. */
  | { kind: 'stand-in'; content: string }
  | { kind: 'link'; target: string }
  | { kind: 'kernel'; type: string; options: string }
);

interface PlacedMount {
  kind: Mount['kind'];
  /** The skeleton's folder that is seen there, or that lies over it. */
  backing?: string;
  /** The lower layer that blots out parts of the host's folder. */
  masks?: string;
}

/** The folders that took one sandbox's writes, on which a later sandbox can build. */
export interface Layers {
  /** By the place where they are seen, the uppermost first. */
  folders: Map<string, string[]>;
  /** The places of the hidden files whose stand-ins are in those folders. */
  standIns: Set<string>;
}

/** The first lies uppermost. */
export function stacked(all: readonly (Layers | undefined)[]): Layers {
  const present = all.filter((layers) => layers !== undefined);
  const folders = new Map<string, string[]>();
  for (const [at, own] of present.flatMap((layers) => [...layers.folders]))
    folders.set(at, [...new Set([...(folders.get(at) ?? []), ...own])]);
  return { folders, standIns: new Set(present.flatMap(({ standIns }) => [...standIns])) };
}

interface LayoutOptions {
  mode: Mode;
  /** A folder of the host's for this sandbox's layers. */
  disk: string;
  /** Later sandboxes will build on them. */
  isBase?: boolean;
  beneath?: Layers;
}

/** An overlay shows nothing that is mounted beneath its folder, so such a folder is shown child by child. */
function aroundSubmounts(mount: Mount, mounts: Map<string, boolean>, covered: Set<string>): Mount[] {
  if (mount.kind !== 'read-only' && (mount.kind !== 'layer' || mount.source)) return [mount];
  const stats = statOf(mount.at);
  if (stats?.isSymbolicLink()) return [{ kind: 'link', at: mount.at, target: fs.readlinkSync(mount.at) }];
  if (!(stats?.isDirectory() || stats?.isFile()) || mounts.get(mount.at) === false) return [];
  if (![...mounts.keys()].some((at) => at !== mount.at && isWithin(at, mount.at))) return [mount];
  let names: string[];
  try {
    names = fs.readdirSync(mount.at);
  } catch {
    return [];
  }
  const children = names.map((name) => path.join(mount.at, name)).filter((at) => !covered.has(at));
  const inner = children.flatMap((at) => aroundSubmounts({ ...mount, at }, mounts, covered));
  return mount.kind === 'layer' ? [{ kind: 'empty', at: mount.at }, ...inner] : inner;
}

function writeWithFolders(file: string, content: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

class Skeleton {
  fstab = '';
  readonly layers: Layers = { folders: new Map(), standIns: new Set() };
  readonly #placed = new Map<string, PlacedMount>();
  readonly #skeleton: string;
  readonly #live: string;
  #count = 0;

  constructor(
    folder: string,
    private readonly options: LayoutOptions,
  ) {
    this.#skeleton = path.join(folder, 'skeleton');
    this.#live = path.join(folder, 'live');
    fs.mkdirSync(this.#live);
    for (const name of ['root/.patchbay', 'nothing']) fs.mkdirSync(this.#inSkeleton(name), { recursive: true });
    this.fstab += mountLine(path.join(this.#live, 'root'), path.join(this.#live, 'root'), 'none', 'bind');
    this.#placed.set('/', { kind: 'empty', backing: 'root' });
  }

  add(mount: Mount): void {
    const { at } = mount;
    const [outerAt, outer] = this.#enclosing(at);
    const inBacking = outer.backing && this.#inSkeleton(outer.backing, path.relative(outerAt, at));
    const isInEmptyFolder = outer.kind === 'empty';
    if (mount.kind === 'stand-in') return inBacking && outerAt !== '/' ? this.#standIn(mount, inBacking) : undefined;
    if (mount.kind === 'empty' && mount.isFallback && outerAt !== '/') return;
    const isFolder =
      mount.kind === 'bind' ? statOf(mount.source)?.isDirectory() : mount.kind !== 'file' && !statOf(at)?.isFile();
    const isShownAlready =
      (mount.kind === 'layer' && !mount.source && outer.kind === 'layer') ||
      (mount.kind === 'read-only' && !isInEmptyFolder);
    if (isShownAlready || (mount.kind === 'hidden' && isInEmptyFolder) || (mount.kind === 'link' && !isInEmptyFolder))
      return;

    // The layer beneath has the stand-in, or what was written in its place.
    if (mount.kind === 'hidden' && this.options.beneath?.standIns.has(at)) return;
    if (inBacking && (isInEmptyFolder || (mount.kind === 'hidden' && !isFolder))) {
      fs.mkdirSync(path.dirname(inBacking), { recursive: true });
      if (mount.kind === 'link') return statOf(inBacking) ? undefined : fs.symlinkSync(mount.target, inBacking);
      if (isFolder) fs.mkdirSync(inBacking, { recursive: true });
      else fs.writeFileSync(inBacking, 'content' in mount ? (mount.content ?? '') : '');
      // In the throwaway layer a placeholder needs no mount, and can be replaced like any other file.
      if (mount.kind === 'hidden') this.layers.standIns.add(at);
      if (mount.kind === 'file' || mount.kind === 'hidden') return;
    }
    if (inBacking && isFolder && outer.kind === 'layer') {
      // An earlier sandbox may have renamed the way to this mount point.
      fs.mkdirSync(inBacking, { recursive: true });
      if (outer.masks) writeWithFolders(path.join(outer.masks, path.relative(outerAt, at)), '');
    }
    this.#mount(mount, Boolean(isFolder));
  }

  #standIn({ at, content }: { at: string; content: string }, file: string): void {
    if (this.options.beneath?.standIns.has(at)) return;
    writeWithFolders(file, content);
    this.layers.standIns.add(at);
  }

  #mount(mount: Mount, isFolder: boolean): void {
    const name = String(++this.#count);
    const line = (source: string, type: string, options: string, placed: PlacedMount): void => {
      this.fstab += mountLine(source, path.join(this.#live, 'root', mount.at), type, options);
      this.#placed.set(mount.at, placed);
    };
    const { kind } = mount;
    if (kind === 'kernel') return line('patchbay', mount.type, mount.options, { kind });
    if (kind === 'bind') return line(mount.source, 'none', mount.writable ? 'rbind' : 'bind,ro', { kind });
    const isHostFolder = kind === 'read-only' || kind === 'layer';
    if (isHostFolder && !isFolder) return line(mount.at, 'none', 'bind,ro', { kind });
    if (!isFolder) {
      fs.writeFileSync(this.#inSkeleton(name), 'content' in mount ? (mount.content ?? '') : '');
      return line(path.join(this.#live, name), 'none', 'bind,ro', { kind: 'empty', backing: name });
    }

    const { mode, disk, isBase, beneath } = this.options;
    const source = kind === 'layer' ? mount.source : undefined;
    const earlier = kind === 'read-only' ? undefined : beneath?.folders.get(mount.at);
    // An earlier sandbox may have renamed the parent of a hidden folder, which this one would find beneath it. An
    // overlay looks no deeper than a file, so a file of the same name in a layer between hides it under every name.
    const masks = beneath && kind === 'layer' && !source ? path.join(disk, `masks-${name}`) : undefined;
    if (masks) fs.mkdirSync(masks);
    const lowers = [earlier ?? [], masks ?? [], isHostFolder ? (source ?? mount.at) : []]
      .flat()
      .map((folder, index) => {
        // The link avoids escaping the folder's name in the options.
        fs.symlinkSync(folder, this.#inSkeleton(`lower-${name}-${index}`));
        return `lower-${name}-${index}`;
      });
    const options = `${overlayOptions(mode, true)},lowerdir=${lowers.join(':')}`;
    // Each overlay has its own name, since `mount` skips a line whose source and target it finds mounted.
    // An overlay also cuts off the sockets beneath it, which a read-only bind would not.
    if (kind === 'read-only') return line(`patchbay-${name}`, 'overlay', `ro,${options}:nothing`, { kind });

    const isOnDisk = Boolean(isBase) || mount.at !== '/dev/shm';
    const backing = this.#writableFolder(name, isOnDisk);
    const placed: PlacedMount = { kind: kind === 'layer' ? kind : 'empty', backing, masks };
    if (isOnDisk && !(kind === 'layer' && mount.isNeverKept))
      this.layers.folders.set(mount.at, [path.join(disk, name)]);
    if (lowers.length === 0) return line(path.join(this.#live, name), 'none', 'bind', placed);
    line(
      `patchbay-${name}`,
      'overlay',
      `${options},${upperOptions(name, this.#writableFolder(`work-${name}`, isOnDisk))}`,
      placed,
    );
  }

  #writableFolder(name: string, isOnDisk: boolean): string {
    const onDisk = path.join(this.options.disk, name);
    fs.mkdirSync(isOnDisk ? onDisk : this.#inSkeleton(name));
    if (isOnDisk) fs.symlinkSync(onDisk, this.#inSkeleton(name));
    return name;
  }

  #enclosing(at: string): [string, PlacedMount] {
    const parent = path.dirname(at);
    const placed = this.#placed.get(parent);
    return placed ? [parent, placed] : this.#enclosing(parent);
  }

  #inSkeleton(...parts: string[]): string {
    return path.join(this.#skeleton, ...parts);
  }
}

/** Where two mounts have the same place, the later one wins. A deeper one always shows through a shallower. */
export function writeLayout(folder: string, mounts: readonly Mount[], options: LayoutOptions): Layers {
  const hosts = hostMounts();
  const claimed = new Map(mounts.map((mount) => [mount.at, mount]));
  const covered = new Set([...claimed].filter(([, { kind }]) => kind !== 'read-only').map(([at]) => at));
  const all = new Map(
    [...claimed.values()].flatMap((mount) => aroundSubmounts(mount, hosts, covered)).map((mount) => [mount.at, mount]),
  );
  const skeleton = new Skeleton(folder, options);
  for (const mount of [...all.values()].sort((a, b) => a.at.length - b.at.length)) skeleton.add(mount);
  fs.writeFileSync(path.join(folder, 'fstab'), skeleton.fstab);
  return skeleton.layers;
}
