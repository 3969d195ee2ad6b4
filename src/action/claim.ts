// Runs that start together all find an approval waiting. The order of their comments decides which may use it.
import { setTimeout as sleep } from 'node:timers/promises';
import { listComments } from '../github/comments.js';
import { reportsAmong } from '../github/markers.js';
import { progressReport, STARTING } from '../report/comment.js';
import { APPROVAL_TAKEN, CLAIM_UNCONFIRMED } from '../report/requests.js';
import { firstClaim } from '../task/follow-up.js';
import { UserError } from '../text/errors.js';
import type { Connections } from './connections.js';
import type { LiveComment } from './live-comment.js';
import { done, type Done } from './outcome.js';
import type { SavedState } from './saved-state.js';

/** Before each reading of the thread. A listing that lacks our own claim may lack an earlier one too. */
const PAUSES_MS = [0, 1000, 3000];

async function isFirst(connections: Connections, state: SavedState, comment: LiveComment): Promise<boolean> {
  const { action, github, journal } = connections;
  const { record } = state.current;
  await comment.ensure(record, progressReport(STARTING, journal.summary, action.runUrl));
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    const reports = await reportsAmong(github, await listComments(github, comment.issue));
    const first = firstClaim(reports, record.approved ?? '');
    if (first) return first.run === record.run;
  }
  throw new UserError(CLAIM_UNCONFIRMED);
}

/** Returns nothing if this run may make the approved call. */
export async function claimApproval(
  connections: Connections,
  state: SavedState,
  comment: LiveComment,
): Promise<Done | undefined> {
  let hasWon = false;
  try {
    hasWon = await isFirst(connections, state, comment);
    return hasWon ? undefined : done('refused', APPROVAL_TAKEN, APPROVAL_TAKEN);
  } finally {
    // A run that made no call must not use the approval up, nor be the work that `continue` takes up.
    if (!hasWon) state.updateRecord({ approved: undefined, instruction: '' });
  }
}
