// Finds and reads the reports that a check wrote in the workspace. The code under test can put anything there.
import fs from 'node:fs';
import path from 'node:path';
import { globBase, globMatcher } from '../../text/glob.js';
import { streamPlainFile } from '../plain-file.js';
import { parseJunit, type JunitCase } from './junit-xml.js';

/** Of all the reports of one runner together. They are read as streams, so this bounds time more than memory. */
const MAX_REPORT_MEGABYTES = 500;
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

export interface WrittenCases<Case> {
  /** Each with the file that it was read from. None if one file is unreadable, since it could hold the failure that matters. */
  cases: (Case & { report: string })[];
  /** Which file that is, and why, as a sentence. */
  unread?: string;
}

export async function readReportFiles<Case>(
  root: string,
  files: readonly string[],
  parse: (text: AsyncIterable<string>) => Promise<Case[] | undefined>,
): Promise<WrittenCases<Case>> {
  const cases: WrittenCases<Case>['cases'] = [];
  let room = MAX_REPORT_MEGABYTES * 1024 * 1024;
  for (const report of files) {
    const size = fs.lstatSync(path.join(root, report), { throwIfNoEntry: false })?.size ?? 0;
    room -= size;
    if (room < 0) {
      const limit = `${MAX_REPORT_MEGABYTES} MB`;
      return {
        cases: [],
        unread: `The test report ${report} is too large: Patchbay reads ${limit} of reports at most.`,
      };
    }
    const parsed = await parse(streamPlainFile(root, report, size));
    if (!parsed) return { cases: [], unread: `The test report ${report} could not be read.` };
    for (const test of parsed) cases.push({ ...test, report });
  }
  return { cases };
}

export const readJunitFiles = (root: string, files: readonly string[]): Promise<WrittenCases<JunitCase>> =>
  readReportFiles(root, files, parseJunit);
