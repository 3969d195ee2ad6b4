import fs from 'node:fs';
import path from 'node:path';
import type { Layers } from '../../sandbox/linux/layout.js';
import { foldersUpFrom } from '../../shell/folders.js';
import { walk } from './kept.js';

/**
 * What an install did to the base's own files would lie over every later tree, where it could hide the change from its
 * tests. Nothing may be running on the layers.
 */
export function removeEditsOfTrackedFiles(layers: Layers, root: string, tracked: readonly string[]): void {
  const files = new Set(tracked);
  const folders = new Set(tracked.flatMap((file) => foldersUpFrom(path.posix.dirname(file))));
  walk(layers, ({ at, file, entry, outside }) => {
    if (at !== root) return false;
    if (folders.has(file) && entry.isDirectory()) return true;
    if (folders.has(file) || files.has(file)) fs.rmSync(outside, { recursive: true, force: true });
    return false;
  });
}
