import fs from 'node:fs';
import { EMPTY_SUMMARY, withEvent } from '../journal/summary.js';
import { readTranscript } from '../journal/transcript.js';
import { UserError } from '../text/errors.js';
import { recoverProposal } from '../engine/checkpoint.js';
import { deliver } from './deliver.js';
import type { Outcome } from './context.js';
import type { Run } from './run.js';

async function salvage(run: Run): Promise<Outcome> {
  const { route } = run.state;
  // The transcript is written as things happen, so it knows the cost and the to-dos better than the checkpoint does.
  const notes = readTranscript(run.folder.transcript).events.reduce(withEvent, EMPTY_SUMMARY);
  run.journal.summary = notes;
  const proposal = route && (await recoverProposal(run.folder, (await run.repo()).worktree));
  if (!route || !proposal) throw new UserError('It was cancelled or killed before any work was done. Ask again.');
  return deliver(run, notes.model ? { ...proposal, notes } : proposal, route);
}

/** Does whatever the main step left undone. Returns the outcome if the main step never reached one. */
export async function recover(run: Run): Promise<Outcome | undefined> {
  const { record, outcome: known } = run.state;
  if (fs.existsSync(run.folder.store)) await (await run.repo()).worktree?.recover();
  if (!record) return undefined;
  const outcome = known ?? (await salvage(run).catch((error: unknown) => run.failure(error)));
  await run.finish(outcome);
  return known ? undefined : outcome;
}
