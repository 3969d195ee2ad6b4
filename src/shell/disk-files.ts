import fs from 'node:fs';
import path from 'node:path';
import type { ScriptFiles } from './expand.js';

const MAX_BYTES = 1024 * 1024;

/** The model may have written these files, so none is read that is a link to elsewhere, a pipe or huge. */
export function filesOnDisk(root: string): ScriptFiles {
  const inside = (file: string): string | undefined => {
    try {
      const real = fs.realpathSync(path.join(root, file));
      return real.startsWith(path.join(fs.realpathSync(root), path.sep)) ? real : undefined;
    } catch {
      return undefined;
    }
  };
  const read = (file: string): string | undefined => {
    const real = inside(file);
    if (!real) return undefined;
    let descriptor: number | undefined;
    try {
      // Opening a pipe would otherwise wait for a writer.
      descriptor = fs.openSync(real, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOFOLLOW);
      const stats = fs.fstatSync(descriptor);
      return stats.isFile() && stats.size <= MAX_BYTES ? fs.readFileSync(descriptor, 'utf8') : undefined;
    } catch {
      return undefined;
    } finally {
      if (descriptor !== undefined) fs.closeSync(descriptor);
    }
  };
  // node_modules is often a link to elsewhere, and knowing that a program is there reads nothing.
  return { has: (file) => !/(^|\/)\.\.(\/|$)/.test(file) && fs.existsSync(path.join(root, file)), read };
}
