// Runs the base's version of the tests that a change rewrites, on the change's code. An added assertion leaves the old
// version passing, and an altered expectation does not.
import path from 'node:path';
import type { TestEdits } from '../change/test-edits.js';
import type { TestList } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { changedExpectations, isRewritten, testsOf } from '../verdict/compare.js';
import { hasPassed, isTesting } from '../verdict/runs.js';
import { withIdsOf } from '../verdict/same-ids.js';
import type { Check } from './job-checks.js';
import type { Reruns } from './reruns.js';

/** A snapshot that is named after a file of tests bears on that file alone. */
function withSnapshotsAsTests(edits: TestEdits, tests: TestResult[]): TestEdits {
  const files = [...new Set(tests.flatMap(({ file }) => file ?? []))];
  const owners = (support: string): string[] =>
    files.filter((file) => path.posix.basename(file) === path.posix.parse(support).name);
  return {
    ...edits,
    rewritten: [...edits.rewritten, ...edits.rewrittenSupport.flatMap(owners)],
    rewrittenSupport: edits.rewrittenSupport.filter((support) => owners(support).length === 0),
  };
}

/** Returns the tests whose expectations have changed. Each is run by the first check that has it. */
export async function runOldTests(
  reruns: Reruns,
  checks: readonly Check[],
  tree: string,
  edits: TestEdits,
): Promise<TestList['tests']> {
  const tried = new Set<string>();
  const changed: TestList['tests'] = [];
  for (const check of checks.filter(isTesting)) {
    const { base } = check;
    if (!base) continue;
    const passed = testsOf(base).filter(({ status }) => status === 'passed');
    const own = withSnapshotsAsTests(edits, passed);
    const asked = passed.filter((test) => isRewritten(test, own) && !tried.has(test.id));
    if (base.tests ? asked.length === 0 : !hasPassed(base)) continue;
    for (const { id } of asked) tried.add(id);

    const attempt = async (text?: string): Promise<TestList['tests']> => {
      const run = await reruns.once(check, tree, "The base's tests, on the change", text);
      check.oldTests = run && withIdsOf(base, run, []);
      return changedExpectations(check, asked);
    };
    const selection = asked.length < passed.length ? reruns.focus(check, asked) : undefined;
    // A failure may be chance, or come of being run apart from the rest.
    if ((await attempt(selection)).length > 0) changed.push(...(await attempt()));
  }
  return changed;
}
