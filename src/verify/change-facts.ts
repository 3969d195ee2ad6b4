import type { Store } from '../git/store.js';
import type { ChangeFacts } from './evidence.js';
import { isCheckConfiguration, isTestFile } from './file-kinds.js';

export interface Comparison {
  base: string;
  tree: string;
  /** The commit or tree whose dependencies were installed. */
  installed: string;
  checks: readonly string[];
  /** Where the checks run, from the root. */
  directory: string;
}

/** `withoutFix` is the base with only the change's tests applied. */
export async function analyseChange(
  store: Store,
  { base, tree, checks }: Comparison,
): Promise<{ facts: ChangeFacts; withoutFix: string }> {
  const differences = await store.differences(base, tree);
  const tests = differences.filter(({ path }) => isTestFile(path));
  const facts = {
    testFiles: tests.map(({ path }) => path),
    changesSource: tests.length < differences.length,
    writesTests: tests.length > 0,
    editedTests: [],
    commandFiles: differences.map(({ path }) => path).filter((path) => isCheckConfiguration(path, checks)),
    dependencyFiles: [],
  };
  return { facts, withoutFix: await store.treeWith(base, tests) };
}
