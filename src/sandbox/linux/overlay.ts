// What overlay mounts need from the machine.
import fs from 'node:fs';
import os from 'node:os';
import { isWithin, realPathOf } from '../paths.js';
import type { Mode } from './privileged.js';

const TMPFS = 0x01021994;
/** ext4, XFS, Btrfs, F2FS and tmpfs, as `statfs` names them. */
const CAN_BE_UPPER = [0xef53, 0x58465342, 0x9123683e, 0xf2f52010, TMPFS];

export function mountLine(source: string, target: string, type: string, options: string): string {
  const escape = (field: string): string =>
    field.replace(/[ \t\n\\#]/g, (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `${escape(source)} ${escape(target)} ${type} ${options} 0 0\n`;
}

/** The host's mount points, and whether an overlay can lie on each. */
export function hostMounts(): Map<string, boolean> {
  const lines = fs.readFileSync('/proc/self/mounts', 'utf8').trim().split('\n');
  const unescape = (field = ''): string =>
    field.replace(/\\(\d{3})/g, (_, octal: string) => String.fromCharCode(parseInt(octal, 8)));
  const fields = lines.map((line) => line.split(' '));
  return new Map(
    fields.map(([, at, type = '']) => [unescape(at), !/^(fuse|autofs|nsfs|proc|sysfs|cgroup|vfat)/.test(type)]),
  );
}

/**
 * Spelt out because kernels differ in their defaults. Only with `renames` can a folder of a lower layer be renamed,
 * and then the upper layer cannot be read as plain files. A user namespace does not allow it.
 */
export function overlayOptions(mode: Mode, renames: boolean): string {
  const features = mode === 'user namespace' ? 'userxattr' : `redirect_dir=${renames ? 'on' : 'nofollow'}`;
  return `nosuid,nodev,index=off,metacopy=off,${features}`;
}

/** Without `volatile`, from Linux 5.10, each unmount waits for the whole disk. With it, `work` serves only once. */
export function upperOptions(upper: string, work: string): string {
  const [major = 0, minor = 0] = os
    .release()
    .split('.', 2)
    .map((part) => parseInt(part));
  const isVolatile = major > 5 || (major === 5 && minor >= 10);
  return `upperdir=${upper},workdir=${work}${isVolatile ? ',volatile' : ''}`;
}

/** How an upper layer records that something was deleted. */
export const isWhiteout = (stats: fs.Stats): boolean => stats.isCharacterDevice() && stats.rdev === 0;

/** The first of `folders` that can hold upper layers, on disk if any is. One layer may not lie inside another, nor may commands see it. */
export function placeForLayers(folders: readonly string[], shown: readonly string[]): string {
  const usable = folders
    .flatMap((folder) => realPathOf(folder) ?? [])
    .filter((folder) => !shown.some((other) => isWithin(folder, other)) && canHoldLayers(folder));
  const place = usable.find((folder) => fs.statfsSync(folder).type !== TMPFS) ?? usable[0];
  if (place) return place;
  throw new Error(`None of ${folders.join(', ')} can hold an overlay's layers. Point TMPDIR at ext4, XFS or tmpfs.`);
}

function canHoldLayers(folder: string): boolean {
  try {
    fs.accessSync(folder, fs.constants.W_OK);
    return CAN_BE_UPPER.includes(fs.statfsSync(folder).type);
  } catch {
    return false;
  }
}
