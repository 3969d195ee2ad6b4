// The model reads, and answers with a plan. Nothing is changed or run.
import { withAnswer } from '../conversation/answer.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind } from './kind.js';

export function plan({ task }: Job): JobKind {
  return {
    effects: ['reads', 'notes'],
    prompt:
      'This run only plans: nothing can be changed or run. Answer with the cause as you understand it, the steps and the files they touch, how to test it, and any open question.',
    startingPoint: { tree: task.start, isReadOnly: true },
    async work(session) {
      const { checkpoint, runtime } = session;
      runtime.journal.emit({ type: 'phase', text: 'Reading.' });
      const result = await session.agent.run();
      // A tool may say that it only reads, and write all the same.
      await runtime.worktree.switchTo(runtime.worktree.baseline);
      if (result.reason !== 'finished') return result;
      checkpoint.update({ ...withAnswer(checkpoint.draft, result.answer), summary: result.answer });
      return FINISHED;
    },
  };
}
