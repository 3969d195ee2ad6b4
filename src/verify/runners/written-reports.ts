// Finds and reads the reports that a check wrote in the workspace. The code under test can put anything there.
import fs from 'node:fs';
import path from 'node:path';
import { globBase, globMatcher } from '../../text/glob.js';
import { MOST_BYTES, readPlainFile } from '../plain-file.js';
import { parseJunit, type JunitCase } from './junit-xml.js';

const NEVER_SEARCHED = new Set(['node_modules', '.git', '.venv', '.gradle']);

function entriesOf(folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Regular files, from `root` and in order. No link is followed. */
export function findFiles(root: string, globs: readonly string[]): string[] {
  const isMatch = globMatcher(globs, { dot: true, nonegate: true });
  const bases = globs.map((glob) => path.posix.join('/', globBase(glob), '/'));
  const mayHoldMatch = (folder: string): boolean =>
    bases.some(
      (base) =>
        base.startsWith(`/${folder}/`) ||
        (`/${folder}/`.startsWith(base) && !NEVER_SEARCHED.has(path.posix.basename(folder))),
    );
  const walk = (folder: string): string[] =>
    entriesOf(path.join(root, folder)).flatMap((entry) => {
      const file = path.posix.join(folder, entry.name);
      if (entry.isDirectory()) return mayHoldMatch(file) ? walk(file) : [];
      return entry.isFile() && isMatch(file) ? [file] : [];
    });
  return walk('').sort();
}

export const modifiedAt = (root: string, file: string): number =>
  fs.lstatSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Without a sandbox, or after an earlier check, `root` also holds reports that this run did not write. */
export function filesWrittenSince(root: string, globs: readonly string[], since: number): string[] {
  return findFiles(root, globs).filter((file) => modifiedAt(root, file) >= since);
}

interface ReportedCase extends JunitCase {
  /** The file that it was read from. */
  report: string;
}

/** Nothing if any of them is unreadable, since that one could hold the failure that matters. */
export async function readJunitFiles(root: string, files: readonly string[]): Promise<ReportedCase[] | undefined> {
  const cases: ReportedCase[] = [];
  let room = MOST_BYTES;
  for (const report of files) {
    const xml = readPlainFile(root, report, room) ?? '';
    const parsed = await parseJunit(xml);
    if (!parsed) return undefined;
    room -= xml.length;
    for (const test of parsed) cases.push({ ...test, report });
  }
  return cases;
}
