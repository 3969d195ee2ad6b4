import fs from 'node:fs';
import path from 'node:path';
import { publicAddress } from './public-address.js';

/** The git folder of a submodule that an earlier step checked out. */
export interface SubmoduleFolder {
  name: string;
  gitDir: string;
  /** The git folder of the repository that has the submodule. */
  parent: string;
  head: string;
  /** Without any login. */
  origin?: string;
}

/** Parents come before the submodules nested in them. A name may have slashes, and no link is followed. */
export function submoduleFolders(parent: string, name = ''): SubmoduleFolder[] {
  const gitDir = path.join(parent, 'modules', name);
  if (!fs.lstatSync(gitDir, { throwIfNoEntry: false })?.isDirectory()) return [];
  const entries = fs.readdirSync(gitDir, { withFileTypes: true });
  const folders = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  const read = (file: string): string =>
    entries.some((entry) => entry.name === file && entry.isFile())
      ? fs.readFileSync(path.join(gitDir, file), 'utf8')
      : '';
  const head = read('HEAD').trim();
  if (!head || !folders.includes('objects'))
    return folders.flatMap((folder) => submoduleFolders(parent, path.posix.join(name, folder)));
  const origin = publicAddress(/^\[remote "origin"\][^[]*?^\s*url = (.*)$/m.exec(read('config'))?.[1]);
  return [{ name, gitDir, parent, head, origin }, ...submoduleFolders(gitDir)];
}
