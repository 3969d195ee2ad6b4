// What Bun and Deno share: their results are read from what they print, with files from a folder that they do not name.
import fs from 'node:fs';
import path from 'node:path';
import { isFailure, type TestResult } from '../test-results.js';
import type { TestReport, WatchOptions } from './runner.js';
import { fromRoot } from './shim.js';
import { findFiles } from './written-reports.js';

/** A test as a runner printed it. Without titles, it stands for its whole file. */
export interface PrintedTest {
  file: string;
  titles: string[];
  status: TestResult['status'];
  message?: string;
}

/** The folder, from the root, that has all of these files: one that the check names, or else the only such. */
function folderOf(files: string[], { state, invocations }: WatchOptions): string | undefined {
  const { commands, treeFiles } = state;
  const hasAll = (folder: string): boolean => files.every((file) => fs.existsSync(path.join(treeFiles, folder, file)));
  const named = [...invocations.map(({ directory }) => directory), fromRoot(commands.root, commands.cwd) ?? ''];
  const known = named.find(hasAll);
  if (known !== undefined) return known;
  const ending = `/${path.posix.normalize(files[0] ?? '')}`;
  const folders = findFiles(treeFiles, [`**/*${path.posix.extname(ending)}`])
    .flatMap((file) => (`/${file}`.endsWith(ending) ? `/${file}`.slice(1, -ending.length) : []))
    .filter(hasAll);
  return folders.length === 1 ? folders[0] : undefined;
}

/** Of one start of a runner. */
export function printedResults(runner: string, tests: PrintedTest[], options: WatchOptions): TestResult[] {
  if (tests.length === 0) return [];
  const { root } = options.state.commands;
  const folder = folderOf([...new Set(tests.map(({ file }) => file))], options);
  return tests.map(({ file: printed, titles, status, message }) => {
    const file = folder === undefined ? undefined : fromRoot(root, path.join(root, folder, printed));
    return {
      id: [runner, file ?? printed, ...titles].join('::'),
      name: titles.join(' > ') || (file ?? printed),
      ...(file && { file }),
      status,
      ...(message?.trim() && { message: message.trim().replaceAll(`${root}/`, '') }),
    };
  });
}

/** In a check that passes, a failing run that the check does not show was started by a test, and meant to fail. */
export function unlessNested(
  report: TestReport,
  exitCode: number | null,
  { invocations }: WatchOptions,
): TestReport | undefined {
  return exitCode === 0 && invocations.length === 0 && report.tests.some(isFailure) ? undefined : report;
}
