import { analyseChange } from '../verify/change-facts.js';
import type { Evidence } from '../verify/evidence.js';
import type { Worktree } from '../workspace/worktree.js';
import type { Task } from './task.js';
import type { Workspace } from './workspace.js';

/**
 * Runs the checks on `tree`, and whatever else the verdict needs. On the agent's own pull request it is compared with
 * the merge base, so that one round's regression is not the next round's old failure.
 */
export async function examine(
  worktree: Worktree,
  { checker, checks, directory, installed }: Workspace,
  { start, mergeBase, isRepair, unless }: Task,
  tree: string,
  prove: boolean,
): Promise<Evidence> {
  const { store } = worktree;
  const base = await worktree.asLaidOut(mergeBase ?? start);
  const { facts, withoutFix } = await analyseChange(store, { base, tree, installed, checks, directory });
  const repair = isRepair || unless ? { start: await worktree.asLaidOut(start), unless } : undefined;
  const evidence = await checker.examine({
    tree,
    base,
    withoutFix: prove ? withoutFix : undefined,
    change: facts,
    repair,
  });
  return { ...evidence, mergeBase };
}
