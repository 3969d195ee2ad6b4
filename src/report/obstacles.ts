// Why work could never be delivered, and what to do about it.
import { code } from '../text/markdown.js';

export const REPOSITORY_IS_ARCHIVED = 'The repository is archived, so nothing can be written to it. Unarchive it.';
export const TOKEN_MAY_NOT_PUSH =
  'The token may not push. Give the job `permissions: contents: write`, or set `mode: propose` to get only a patch.';

export function notStarted(obstacle: string): string {
  return `No model was called, because its work could not be delivered. ${obstacle}`;
}

export function nameIsRefused(branch: string): string {
  return `GitHub takes no branch named ${code(branch)}. Set a \`branch_prefix\` that is short, and does not begin with \`refs/\`.`;
}

export function branchIsInTheWay(other: string, branch: string): string {
  return (
    `git cannot have a branch ${code(branch)} beside the branch ${code(other)}. ` +
    'Rename or delete that one, or set another `branch_prefix`, here and in the `if` of the workflow.'
  );
}

export function ruleForbids(rule: string, branch: string, isNew: boolean): string {
  const remedy = isNew ? ', or set a `branch_prefix` that it allows' : '';
  return `The rule ${code(rule)} of a ruleset forbids a push to ${code(branch)}. Exempt the branch or the token from it${remedy}.`;
}
