import fs from 'node:fs';
import path from 'node:path';

export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(folder === '/' ? '/' : `${folder}/`);

export function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(file);
  } catch {
    return undefined;
  }
}

export function realPathOf(file: string): string | undefined {
  try {
    // Most candidates do not exist, and an exception for each would be slow.
    return path.isAbsolute(file) && fs.existsSync(file) ? fs.realpathSync.native(file) : undefined;
  } catch {
    return undefined;
  }
}
