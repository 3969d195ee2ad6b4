// `setup` works on the default branch, wherever it is asked.
import type { Task } from '../engine/task.js';
import { DEFAULT_TITLES } from '../report/requests.js';
import type { RequestContext, Work } from './assignment.js';

/** Built afresh, so that nothing of the thread comes along: no title, no review thread, no commit of a fork's. */
export function asSetup(
  { request, settings, pinned }: RequestContext,
  { instruction, todos, approval }: Pick<Task, 'instruction' | 'todos' | 'approval'>,
): Work {
  const title = DEFAULT_TITLES.setup;
  return {
    kind: 'work',
    destination: { kind: 'agent', branch: `${settings.branch_prefix}setup`, base: pinned.branch },
    task: { kind: 'setup', request: request.key, title, instruction, start: pinned.commit, todos, approval },
  };
}
