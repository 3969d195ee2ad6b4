import { analyseChange } from '../verify/change/change-facts.js';
import type { Evidence } from '../verify/evidence.js';
import { verdictOf } from '../verify/verdict/verdict.js';
import type { Worktree } from '../workspace/worktree.js';
import type { Task } from './task.js';
import type { Workspace } from './workspace.js';

/**
 * Runs the checks on `tree`, and whatever else the verdict needs. On the agent's own pull request it is compared with
 * the merge base, so that one round's regression is not the next round's old failure.
 */
export async function examine(
  worktree: Worktree,
  { checker, checks, directory, dependencies, leftOut }: Workspace,
  { start, mergeBase, isRepair, unless }: Task,
  tree: string,
  prove: boolean,
): Promise<Evidence> {
  const { store } = worktree;
  const base = await worktree.asLaidOut(mergeBase ?? start);
  const { facts, withoutFix } = await analyseChange(store, { base, tree, checks, directory });
  const repair = isRepair || unless ? { start: await worktree.asLaidOut(start), unless } : undefined;
  const evidence = await checker.examine({
    tree,
    base,
    withoutFix: prove ? withoutFix : undefined,
    change: { ...facts, dependencyFiles: await dependencies.notInstalled(tree) },
    repair,
  });
  // A test fails on the base to any purpose only if the base had its own dependencies.
  const compared = verdictOf({ evidence, withheld: [] }).oldFailures.length > 0 ? [tree, base] : [tree];
  const dependencyFiles = [
    ...new Set((await Promise.all(compared.map((one) => dependencies.notInstalled(one)))).flat()),
  ];
  return {
    ...evidence,
    change: { ...facts, dependencyFiles },
    mergeBase,
    leftOut: leftOut.flatMap(({ command, reason, role }) => (role ? { command, reason } : [])),
  };
}
