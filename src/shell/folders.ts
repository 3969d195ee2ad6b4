// Folders of the repository, as paths from its root.
import path from 'node:path';

/** A folder and those above it, up to the root. */
export function foldersUpFrom(directory: string): string[] {
  const parent = path.posix.dirname(directory);
  return parent === directory ? ['.'] : [directory, ...foldersUpFrom(parent)];
}

/** Nothing if it leads out of the repository. */
export function folderAt(directory: string, to: string): string | undefined {
  const fromRoot = /^\$\{?GITHUB_WORKSPACE\}?(.*)/.exec(to)?.[1];
  const folder = fromRoot === undefined ? path.posix.join(directory, to, '.') : path.posix.join('.', fromRoot, '.');
  return /^[/~-]/.test(to) || /^\.\.(\/|$)/.test(folder) ? undefined : folder;
}
