// Runs that start together all find an approval, or a failure of CI, waiting. The order of their comments decides.
import { setTimeout as sleep } from 'node:timers/promises';
import { listComments } from '../github/comments.js';
import { reportsAmong, type Report, type RunRecord } from '../github/markers.js';
import { progressReport, STARTING } from '../report/comment.js';
import { APPROVAL_TAKEN, CLAIM_UNCONFIRMED, REPAIR_TAKEN } from '../report/requests.js';
import { firstClaim } from '../task/follow-up.js';
import { UserError } from '../text/errors.js';
import type { Connections } from './connections.js';
import type { LiveComment } from './live-comment.js';
import { done, type Done } from './outcome.js';
import type { SavedState } from './saved-state.js';

/** Before each reading of the thread. A listing that lacks our own claim may lack an earlier one too. */
const PAUSES_MS = [0, 1000, 3000];

/** Nothing if that cannot be told. */
async function isFirst(
  connections: Connections,
  state: SavedState,
  comment: LiveComment,
  firstAmong: (reports: Report[]) => RunRecord | undefined,
): Promise<boolean | undefined> {
  const { action, github, journal } = connections;
  const { record } = state.current;
  await comment.ensure(record, progressReport(STARTING, journal.summary, action.runUrl));
  for (const pause of PAUSES_MS) {
    await sleep(pause);
    const reports = await reportsAmong(github, await listComments(github, comment.issue));
    const first = firstAmong(reports);
    if (first) return first.run === record.run;
  }
  return undefined;
}

/** Returns nothing if this run may make the approved call. */
export async function claimApproval(
  connections: Connections,
  state: SavedState,
  comment: LiveComment,
): Promise<Done | undefined> {
  let hasWon = false;
  try {
    const claim = await isFirst(connections, state, comment, (reports) =>
      firstClaim(reports, state.current.record.approved ?? ''),
    );
    if (claim === undefined) throw new UserError(CLAIM_UNCONFIRMED);
    hasWon = claim;
    return hasWon ? undefined : done('refused', APPROVAL_TAKEN, APPROVAL_TAKEN);
  } finally {
    // A run that made no call must not use the approval up, nor be the work that `continue` takes up.
    if (!hasWon) state.updateRecord({ approved: undefined, instruction: '' });
  }
}

/** Returns nothing if this run may repair. One that may not leaves no comment. */
export async function claimRepair(
  connections: Connections,
  state: SavedState,
  comment: LiveComment,
): Promise<Done | undefined> {
  const { start, failures = [], request, run } = state.current.record;
  const isRival = (other: RunRecord): boolean =>
    other.repair === 'attempt' &&
    other.start === start &&
    (other.state === 'running' || failures.every((key) => other.failures?.includes(key)));
  const firstAmong = (reports: Report[]): RunRecord | undefined =>
    reports
      .map(({ record }) => record)
      .find(
        (other) => other.run === run || (isRival(other) && (other.request !== request || other.state === 'running')),
      );
  if ((await isFirst(connections, state, comment, firstAmong)) !== false) return undefined;
  await comment.withdraw();
  return done('skipped', REPAIR_TAKEN);
}
