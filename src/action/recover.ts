// The post step: does whatever the main step left undone.
import fs from 'node:fs';
import { recoverProposal } from '../engine/run/checkpoint.js';
import type { RunFolder } from '../engine/run/run-folder.js';
import { EMPTY_SUMMARY, withEvent } from '../journal/summary.js';
import { readTranscript } from '../journal/transcript.js';
import { UserError } from '../text/errors.js';
import { openConnections, openRepo, type Connections, type Repo } from './connections.js';
import type { ActionContext } from './context.js';
import { deliver } from './deliver.js';
import { failure, finish } from './finish.js';
import { LiveComment } from './live-comment.js';
import type { Outcome } from './outcome.js';
import { SavedState } from './saved-state.js';

async function deliverCheckpoint(
  connections: Connections,
  state: SavedState,
  repo: Repo | undefined,
): Promise<Outcome> {
  const { folder, journal } = connections;
  const { target } = state.current;
  // The transcript is written as things happen, so it knows the cost and the to-dos better than the checkpoint does.
  const summary = readTranscript(folder.transcript).events.reduce(withEvent, EMPTY_SUMMARY);
  journal.summary = summary;
  const proposal = target && repo && (await recoverProposal(folder, repo.worktree, journal.redactor));
  if (!proposal) throw new UserError('It was cancelled or killed before any work was done. Ask again.');
  return deliver(connections, state, repo, summary.model ? { ...proposal, notes: summary } : proposal, target);
}

/** Returns the outcome if the main step never reached one. */
export async function recover(action: ActionContext, folder: RunFolder): Promise<Outcome | undefined> {
  const connections = await openConnections(action, folder);
  const state = SavedState.load(connections);
  if (!state) return undefined;
  const repo = fs.existsSync(folder.store) ? await openRepo(connections) : undefined;
  await repo?.worktree?.recover();

  const { issue, outcome: known } = state.current;
  const comment = issue ? new LiveComment(connections.github, issue, true) : undefined;
  const outcome =
    known ?? (await deliverCheckpoint(connections, state, repo).catch((error: unknown) => failure(connections, error)));
  await finish(connections, state, comment, repo, outcome);
  return known ? undefined : outcome;
}
