// Puts the programs that a project has installed on PATH, as activating its environment would.
import path from 'node:path';
import type { Variables } from '../sandbox/environment.js';
import { foldersUpFrom } from '../shell/folders.js';

const PROGRAM_FOLDERS = ['.venv/bin', 'venv/bin', 'node_modules/.bin'];

/** Where a project's installed programs may be, nearest first. Both `directory` and the results are from the root. */
export function programFolders(directory: string): string[] {
  return foldersUpFrom(directory).flatMap((folder) => PROGRAM_FOLDERS.map((name) => path.posix.join(folder, name)));
}

/** Where installers put programs for one user: `~/.local/bin`, then Go's and Cargo's folders. */
export function userProgramFolders({ HOME, GOPATH, CARGO_HOME }: Variables): string[] {
  if (!HOME) return [];
  const roots = [`${HOME}/.local`, GOPATH?.split(':')[0] || `${HOME}/go`, CARGO_HOME || `${HOME}/.cargo`];
  return roots.map((root) => path.posix.join(root, 'bin'));
}

/** A user's folder that is on PATH already keeps its place, which a setup action may have chosen. */
export function extendedPath(env: Variables, projectFolders: readonly string[]): string {
  const machine = env.PATH?.split(':') ?? [];
  const [local = '', ...others] = userProgramFolders(env).map((folder) => (machine.includes(folder) ? '' : folder));
  return [...projectFolders, local, ...machine, ...others].filter(Boolean).join(':');
}
