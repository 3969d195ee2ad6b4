// `mode: publish`. The job that made the proposal ran the model's code, so nothing in it is taken on trust.
import fs from 'node:fs';
import path from 'node:path';
import type { Store } from '../git/store.js';
import { applyChange } from '../proposal/change.js';
import { loadProposal, saveProposal, type Proposal } from '../proposal/proposal.js';
import { BASE_WAS_REWRITTEN, FILE_WAS_MOVED } from '../report/routing.js';
import { UserError } from '../text/errors.js';
import type { Connections, Repo } from './connections.js';
import { countProposal } from './daily-cap.js';
import { ensureDeliverable } from './deliverable.js';
import type { Proposed } from './outcome.js';
import type { Prepared } from './prepare.js';
import { baseTipToMerge } from './base-merge.js';

/**
 * The merge of a pull request follows renames. From an old enough base, an edit to a harmless path would pass the
 * inspection and then be merged into the protected file that it has since become.
 */
async function rebaseTouchesOtherFiles(store: Store, { base, merge, files }: Proposal, tip: string): Promise<boolean> {
  if (base === tip || files.length === 0) return false;
  const tree = await applyChange(store, merge ? (await store.merge(base, merge)).tree : base, files);
  const rebased = await store.replay(base, tree, tip);
  if (!rebased) return false;
  const named = new Set((await store.differences(base, tree)).map(({ path }) => path));
  return (await store.differences(tip, rebased)).some(({ path }) => !named.has(path));
}

export async function receiveProposal(connections: Connections, repo: Repo, prepared: Prepared): Promise<Proposed> {
  const { inputs, work, context } = prepared;
  const { action, folder, journal } = connections;
  const file = inputs.proposal_path;
  const { store, remote } = repo;
  const { task } = work;
  if (!file) throw new UserError("proposal_path is empty. With `mode: publish`, set it to the propose job's file.");
  const location = path.resolve(action.workspace, file);
  // The first job may have stopped at an obstacle, and only this one can tell the thread.
  if (!fs.existsSync(location)) await ensureDeliverable(connections, repo, prepared);
  const { files, ...rest } = loadProposal(location);
  const proposal = { ...journal.redactor.redactData(rest), files };
  const refusal = (why: string): UserError =>
    new UserError(`The proposal was refused: ${why}. Run the propose job again.`);
  if (proposal.request !== task.request) throw refusal('it was made for a different event');
  await countProposal(connections, repo, context.settings, proposal);
  const baseTip = task.merge ?? (proposal.merge && (await baseTipToMerge(repo, work)));
  if (proposal.merge && !baseTip) throw refusal('it holds a merge, and none was asked for');
  if (task.kind === 'plan' && proposal.files.length > 0)
    throw refusal('it changes files, and only a plan was asked for');
  if (task.kind !== 'setup' && proposal.setup) throw refusal('it changes the settings, and that was not asked for');
  if (task.kind === 'setup' && (proposal.files.length > 0 || !proposal.setup))
    throw refusal('it is a change to files, and only the commands to install and test were asked for');

  // A commit from elsewhere, such as a fork, would bring its whole history past the inspection.
  const isIn = (tip: string, commit: string): Promise<boolean> => remote.contains(tip, commit).catch(() => false);
  await remote.ensureCommit(task.start);
  if (baseTip) await remote.mergeBase(task.start, baseTip);
  if (proposal.merge && !(await isIn(baseTip ?? '', proposal.merge)))
    throw refusal('the commit that it merges is not on the base branch');
  // A force-push to a pull request looks like a forged base. Neither is pushed, but a patch holds only inspected files.
  if (!(await isIn(task.start, proposal.base))) {
    if (!work.destination.pull || !(await store.hasCommit(proposal.base)))
      throw refusal('its base commit is not on the branch that it is for');
    if (proposal.merge) await remote.mergeBase(proposal.base, proposal.merge);
    return { kind: 'proposal', proposal, whyNotPushed: BASE_WAS_REWRITTEN };
  }
  if (await rebaseTouchesOtherFiles(store, proposal, task.start))
    return { kind: 'proposal', proposal, whyNotPushed: FILE_WAS_MOVED };
  // For the post step, if this one is killed while it publishes.
  saveProposal(folder.checkpoint, proposal);
  return { kind: 'proposal', proposal };
}
