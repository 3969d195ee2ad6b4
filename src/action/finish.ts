import { failureReport } from '../report/comment.js';
import { messageOf } from '../text/errors.js';
import type { Connections, Repo } from './connections.js';
import type { LiveComment } from './live-comment.js';
import type { Outcome } from './outcome.js';
import type { RunState, SavedState } from './saved-state.js';

export function failure({ action, journal }: Connections, error: unknown): Outcome {
  const message = journal.redactor.redact(messageOf(error));
  return {
    outputs: { result: 'failed', stop_reason: 'error', cost_usd: journal.summary.costUsd.toFixed(4) },
    message,
    report: failureReport(message, journal.summary, action.runUrl),
  };
}

/** Whether the request got what it asked for. For a fork, that is a patch. */
function isDelivered({ outputs }: Outcome, { target }: RunState): boolean {
  const { result, stop_reason = 'finished' } = outputs;
  const wanted = target?.destination.kind === 'fork' ? ['proposed'] : ['opened', 'updated'];
  return stop_reason === 'finished' && ['answered', 'skipped', 'reviewed', ...wanted].includes(result);
}

/** Puts the comment in its final state and the checkout back as it was. What fails here, the post step tries again. */
export async function finish(
  { journal }: Connections,
  state: SavedState,
  comment: LiveComment | undefined,
  repo: Repo | undefined,
  outcome: Outcome,
): Promise<void> {
  state.updateRecord({
    state: isDelivered(outcome, state.current) ? 'delivered' : 'stopped',
    isCancelled: outcome.outputs.stop_reason === 'cancelled' || undefined,
    commit: outcome.outputs.commit_sha,
    pull: Number(outcome.outputs.pull_request_number) || undefined,
  });
  state.update({ outcome });

  const writeComment = async (): Promise<void> => {
    const { record, isReported } = state.current;
    const text = outcome.comment ?? outcome.report;
    if (text && !isReported) await comment?.finish(record, text);
    state.update({ isReported: true });
  };
  const logFailureTo = (what: string) => (error: unknown) =>
    journal.emit({ type: 'detail', text: `Could not ${what}: ${messageOf(error)}` });
  await Promise.all([
    writeComment().catch(logFailureTo('write the comment')),
    repo?.worktree?.giveBack().catch(logFailureTo('restore the checkout')),
  ]);
}
