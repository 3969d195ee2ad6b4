// The model works, the harness checks, and what is wrong goes back to the model.
import type { AgentResult } from '../agent/loop.js';
import { describeFailures } from '../verify/checker.js';
import { NO_EVIDENCE, verificationOf } from '../verify/evidence.js';
import { withAnswer } from './answer.js';
import type { Session } from './kinds/kind.js';

/** Looks at the files as the model left them, and returns what it must be told. Nothing accepts the work. */
export type Review = () => Promise<string | undefined>;

const MOST_RETRIES = 3;

export async function workUntilAccepted(
  session: Session,
  review: Review,
  firstFeedback?: string,
): Promise<AgentResult & { isAccepted: boolean }> {
  const { checkpoint } = session;
  for (let retries = 0, feedback = firstFeedback; ; retries++) {
    checkpoint.update({ evidence: NO_EVIDENCE });
    const result = await session.runAgent(feedback && `[harness] ${feedback}`);
    if (result.reason === 'cancelled') return { ...result, isAccepted: false };
    if (result.reason === 'finished') checkpoint.update(withAnswer(checkpoint.draft, result.answer));
    feedback = await review();
    if (result.reason !== 'finished' || !feedback || retries === MOST_RETRIES)
      return { ...result, isAccepted: !feedback };
  }
}

export async function checkChange(
  { runtime, workspace, checkpoint }: Session,
  { prove, evenIfUnchanged }: { prove: boolean; evenIfUnchanged?: boolean },
): ReturnType<Review> {
  const { journal, worktree } = runtime;
  const { files, checker, checks } = workspace;
  const { tree } = await checkpoint.save();
  const ignored = await files.discardIgnored();
  const notice =
    ignored.length > 0 ? `Removed before the checks, because git ignores them: ${ignored.join(', ')}.` : '';
  if (notice) {
    journal.emit({ type: 'notice', text: notice });
    checker.forget();
  }
  if (tree === worktree.baseline && !evenIfUnchanged) return undefined;
  if (checks.length > 0) journal.emit({ type: 'phase', text: 'Running the checks.' });
  const evidence = await checker.examine(tree, prove);
  checkpoint.update({ evidence });
  return verificationOf(evidence) === 'failed' ? `${describeFailures(evidence)} ${notice}`.trim() : undefined;
}
