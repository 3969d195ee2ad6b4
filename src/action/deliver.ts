import fs from 'node:fs';
import { inspect, type Inspected } from '../proposal/inspect.js';
import { saveProposal, type Proposal } from '../proposal/proposal.js';
import { publish, type PublishTarget } from '../publish/publish.js';
import { WITHHELD_AFTER_CHECKS } from '../report/changed-files.js';
import { finalReport } from '../report/comment.js';
import type { PublishResult } from '../report/publish-result.js';
import { protectedPaths } from '../settings/protected-paths.js';
import { verdictOf } from '../verify/verdict.js';
import type { Connections, Repo } from './connections.js';
import { mayWrite } from './context.js';
import { LiveComment } from './live-comment.js';
import type { Outcome } from './outcome.js';
import type { RunState, SavedState } from './saved-state.js';

function outcomeOf(
  { action, folder, journal }: Connections,
  { issue, record, triggerPhrase }: RunState,
  published: PublishResult,
  change: Inspected,
  patch: string | undefined,
): Outcome {
  const { stop, notes: summary } = change.proposal;
  const { pull, branch, commit } = published;
  const result = stop.reason === 'error' && published.result === 'answered' ? 'failed' : published.result;
  const context = { triggerPhrase, hasIssue: issue !== undefined, runUrl: action.runUrl };
  const message = [stop.detail, ...published.explanations, `Result: ${result}. ${pull?.url ?? branch ?? ''}`];
  return journal.redactor.redactData({
    outputs: {
      result,
      stop_reason: stop.reason,
      verification: verdictOf(change.proposal).verification,
      pull_request_number: pull && String(pull.number),
      pull_request_url: pull?.url,
      branch,
      commit_sha: commit,
      cost_usd: summary.costUsd.toFixed(4),
      proposal_path: folder.proposal,
    },
    message: message.filter(Boolean).join('\n').trim(),
    report: finalReport(published, change, patch, context, LiveComment.roomBeside(record) - 200),
  });
}

/** Without write access the change stays a proposal, for another job to publish. */
function unpublished({ files, proposal }: Inspected): PublishResult {
  return { result: files.length > 0 || proposal.merge ? 'proposed' : 'answered', explanations: [] };
}

/** The checks ran without what their own job withheld, but a second job can know of more secrets or protected paths. */
function notingWhatWasChecked(change: Inspected, received: Proposal): Inspected {
  const { withheld, evidence, notes } = change.proposal;
  if (evidence.checks.length === 0 || withheld.length === received.withheld.length) return change;
  const notices = [WITHHELD_AFTER_CHECKS, ...notes.notices];
  return { ...change, proposal: { ...change.proposal, notes: { ...notes, notices } } };
}

/** Inspects, publishes and reports a proposal: the same way for one job, for two, and for the post step. */
export async function deliver(
  connections: Connections,
  state: SavedState,
  { store, remote }: Repo,
  proposal: Proposal,
  target: PublishTarget,
): Promise<Outcome> {
  const { action, github, journal, folder } = connections;
  const isProtected = protectedPaths(target.settings);
  const inspected = await inspect(proposal, { store, redactor: journal.redactor, isProtected });
  const change = action.inputs.mode?.trim() === 'publish' ? notingWhatWasChecked(inspected, proposal) : inspected;
  saveProposal(folder.proposal, change.proposal);
  state.updateRecord({ todos: proposal.notes.todos, approvals: proposal.notes.approvals });

  const published = mayWrite(action)
    ? await publish({ github, store, remote, runUrl: action.runUrl }, change, target)
    : unpublished(change);
  const patch = published.result === 'proposed' ? await store.patch(change.origin, change.tree, '--binary') : undefined;
  if (patch) fs.writeFileSync(folder.patch, patch);
  return outcomeOf(connections, state.current, published, change, patch?.toString());
}
