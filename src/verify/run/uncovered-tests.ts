// A small job of tests, such as those of types, must not stand in for a suite that cannot run here.
import { hasTestName, isFixture } from '../change/file-kinds.js';
import type { CheckRun } from '../evidence.js';

const MIN_SHARE = 1 / 4;

/** Whether these runs came to few of the repository's files of tests. A run that names no files may have had them all. */
export function leavesMostTestsOut(runs: readonly CheckRun[], tracked: readonly string[]): boolean {
  if (runs.some(({ tests }) => !tests || tests.some(({ file }) => !file))) return false;
  const seen = new Set(runs.flatMap(({ tests = [] }) => tests.map(({ file }) => file)));
  return seen.size < MIN_SHARE * tracked.filter((file) => hasTestName(file) && !isFixture(file)).length;
}
