// Which of a ruleset's rules refuse every push to a branch, whatever the commit holds.
import type { BranchRule } from '../github/rules.js';

/** GitHub's expressions are RE2's, and JavaScript would read these parts of one differently. */
const ONLY_IN_RE2 = /\[:|\\[AzpPQC]/;

/** Nothing where it cannot be told. */
function matches(branch: string, { operator, pattern }: NonNullable<BranchRule['parameters']>): boolean | undefined {
  if (pattern === undefined) return undefined;
  if (operator === 'starts_with') return branch.startsWith(pattern);
  if (operator === 'ends_with') return branch.endsWith(pattern);
  if (operator === 'contains') return branch.includes(pattern);
  if (operator !== 'regex' || ONLY_IN_RE2.test(pattern)) return undefined;
  try {
    return new RegExp(pattern).test(branch);
  } catch {
    return undefined;
  }
}

export function forbidsPush({ type, parameters }: BranchRule, branch: string, isNew: boolean): boolean {
  if (!isNew) return type === 'update' || type === 'pull_request';
  if (type === 'branch_name_pattern') return matches(branch, parameters ?? {}) === (parameters?.negate ?? false);
  return type === 'creation';
}
