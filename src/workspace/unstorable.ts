// Files that git would not store. The change goes on without them, and names them. Paths are in `raw` form.
import fs from 'node:fs';
import type { Entry } from '../git/store.js';
import { statOf } from '../sandbox/paths.js';
import { below, foldersOf } from '../sandbox/raw-paths.js';
import { oneLine } from '../text/clip.js';

export interface Unstorable {
  reason: string;
  /** Its bytes as they are, if they can be read. They show whether it is one half of a move. */
  entry?: Entry;
  /** While this is the same, git need not be asked again. */
  stamp?: string;
  /** The file that git holds is back in its place, so only this record still shows the change. */
  isUndone?: boolean;
}

export const NOT_A_FILE = 'it is a pipe, a socket or a device, which git cannot store';
export const UNREADABLE = 'it cannot be read';
export const REFUSED_NAME = 'git does not allow its name';

const isSpecial = (file: fs.Stats | fs.Dirent): boolean =>
  !file.isFile() && !file.isDirectory() && !file.isSymbolicLink();

export function stampOf(root: string, file: string): string | undefined {
  const stats = statOf(below(root, file));
  return stats && `${stats.ctimeMs} ${stats.size} ${stats.mode}`;
}

export function whyUnstorable(root: string, file: string, gitOutput: string): string {
  const stats = statOf(below(root, file));
  if (stats && isSpecial(stats)) return NOT_A_FILE;
  if (/: Permission denied$/m.test(gitOutput)) return UNREADABLE;
  if (/^error: Invalid path/m.test(gitOutput)) return REFUSED_NAME;
  if (/^fatal: (BOM is|failed to encode|encoding )/m.test(gitOutput))
    return 'it is not in the working-tree-encoding that .gitattributes gives it';
  return `git cannot store it (${oneLine(/^(?:error|fatal): (.*)/m.exec(gitOutput)?.[1] ?? 'git was killed', 120)})`;
}

/** git never lists a new pipe or socket. These are the ones beside `files` that were made after `sinceMs`. */
export function specialFilesBeside(root: string, files: readonly string[], sinceMs: number): string[] {
  return [...new Set(['', ...files.flatMap(foldersOf)])].flatMap((folder) => {
    try {
      return fs
        .readdirSync(below(root, folder), { encoding: 'latin1', withFileTypes: true })
        .filter(isSpecial)
        .map(({ name }) => (folder ? `${folder}/${name}` : name))
        .filter((file) => fs.lstatSync(below(root, file)).ctimeMs > sinceMs);
    } catch {
      return [];
    }
  });
}
