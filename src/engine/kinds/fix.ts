// The model changes the files, and the harness checks them. A question is a fix that needs no change.
import { ALL_EFFECTS } from '../../tools/tool.js';
import { reviewByChecks, workUntilAccepted } from '../feedback.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind } from './kind.js';

export function fix({ task, settings }: Job): JobKind {
  return {
    effects: ALL_EFFECTS,
    startingPoint: { tree: task.start },
    async work(session) {
      const { checkpoint, runtime } = session;
      // Continuing may add nothing and still finish the earlier work, which the checks must then judge.
      const review = reviewByChecks(session, { prove: settings.prove, evenIfUnchanged: task.hasEarlierWork });
      const result = await workUntilAccepted(session, review);
      if (result.reason !== 'finished') return result;
      // With no change there is no title to give, and the heading stays in the answer.
      if (runtime.worktree.isAtBaseline) checkpoint.update({ summary: result.answer });
      return FINISHED;
    },
  };
}
