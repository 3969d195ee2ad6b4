import fs from 'node:fs';
import { NO_NOTES, withEvent } from '../journal/notes.js';
import { readTranscript } from '../report/transcript.js';
import { Problem } from '../text/problem.js';
import { recoverProposal } from './checkpoint.js';
import { deliver } from './deliver.js';
import type { Outcome } from './host.js';
import type { Run } from './run.js';

async function salvage(run: Run): Promise<Outcome> {
  const { route } = run.state;
  // The transcript is written as things happen, so it knows the cost and the to-dos better than the checkpoint does.
  const notes = readTranscript(run.folder.transcript).events.reduce(withEvent, NO_NOTES);
  run.journal.notes = notes;
  const proposal = route && (await recoverProposal(run.folder, (await run.repo()).worktree));
  if (!route || !proposal) throw new Problem('It was cancelled or killed before any work was done. Ask again.');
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
