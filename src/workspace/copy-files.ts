// Copies files and folders by their raw paths. No link is followed, and pipes, sockets and devices are passed over.
import fs from 'node:fs';
import path from 'node:path';
import { below, statBelow } from '../sandbox/raw-paths.js';
import { codeOf } from '../text/errors.js';

interface CopyOptions {
  /** A hard link will do, since neither side is ever written in place. */
  mayLink?: boolean;
}

const AT_ONCE = 64;

async function copyOne(from: Buffer, to: Buffer, stats: fs.Stats, { mayLink }: CopyOptions): Promise<void> {
  await fs.promises.rm(to, { force: true });
  if (stats.isSymbolicLink()) return fs.promises.symlink(await fs.promises.readlink(from, 'buffer'), to);
  // Links cannot cross file systems, nor lead to another user's file.
  const isLinked =
    mayLink &&
    (await fs.promises.link(from, to).then(
      () => true,
      () => false,
    ));
  if (isLinked) return;
  await fs.promises.copyFile(from, to, fs.constants.COPYFILE_FICLONE);
  await fs.promises.utimes(to, stats.atimeMs / 1000, stats.mtimeMs / 1000);
}

/** What this user may not read is left out: commands could not read it either. */
export async function copyFiles(
  from: string,
  to: string,
  files: readonly string[],
  options: CopyOptions = {},
): Promise<void> {
  const folders = new Set<string>();
  const makeFolder = (folder: string): void => {
    if (folder === '.' || folders.has(folder)) return;
    makeFolder(path.posix.dirname(folder));
    const present = statBelow(to, folder);
    if (present && !present.isDirectory()) fs.rmSync(below(to, folder));
    if (!present?.isDirectory()) fs.mkdirSync(below(to, folder));
    folders.add(folder);
  };
  const pending = [...files];
  const copy = async (file: string): Promise<void> => {
    const stats = await fs.promises.lstat(below(from, file));
    makeFolder(stats.isDirectory() ? file : path.posix.dirname(file));
    if (stats.isFile() || stats.isSymbolicLink()) return copyOne(below(from, file), below(to, file), stats, options);
    if (!stats.isDirectory()) return;
    for (const name of await fs.promises.readdir(below(from, file), 'latin1')) pending.push(`${file}/${name}`);
  };
  while (pending.length > 0) {
    const results = await Promise.allSettled(pending.splice(-AT_ONCE).map(copy));
    const failure = results.find(
      (result) => result.status === 'rejected' && !/^(ENOENT|ENOTDIR|EACCES)$/.test(String(codeOf(result.reason))),
    );
    if (failure?.status === 'rejected') throw failure.reason;
  }
}
