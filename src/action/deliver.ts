import type { Store } from '../git/store.js';
import { inspect, inspectSetup, type Inspected } from '../proposal/inspect.js';
import { patchToShow, writePatch } from '../proposal/patch.js';
import { saveProposal, type Proposal } from '../proposal/proposal.js';
import { withoutMerge } from '../proposal/without-merge.js';
import { closeAsNeedless } from '../publish/needless.js';
import { publish, type PublishTarget } from '../publish/publish.js';
import { WITHHELD_AFTER_CHECKS } from '../report/changed-files.js';
import { finalReport, roundReport } from '../report/comment.js';
import { markerlessNotice } from '../report/markerless.js';
import { patchBlock, type ReportedPatch } from '../report/patch.js';
import type { PublishResult } from '../report/publish-result.js';
import { NOTHING_TO_CLOSE, nothingToDo } from '../report/requests.js';
import { checkedOnMerge, REPAIR_NEEDS_MERGE } from '../report/routing.js';
import { protectedPaths } from '../settings/protected-paths.js';
import { NO_EVIDENCE } from '../verify/evidence.js';
import { verdictOf } from '../verify/verdict/verdict.js';
import type { Connections, Repo } from './connections.js';
import { mayWrite } from './context.js';
import { LiveComment } from './live-comment.js';
import { done, type Outcome, type Proposed } from './outcome.js';
import type { RunState, SavedState } from './saved-state.js';

function outcomeOf(
  { action, folder, journal }: Connections,
  { issue, record, triggerPhrase }: RunState,
  published: PublishResult,
  change: Inspected,
  patch: ReportedPatch | undefined,
): Outcome {
  const { stop, notes: summary } = change.proposal;
  const { pull, branch, commit } = published;
  const result = stop.reason === 'error' && published.result === 'answered' ? 'failed' : published.result;
  // A task has no thread, and nobody reads the summary of a green job.
  const isLost = published.wasRefused && issue === undefined;
  const context = { triggerPhrase, hasIssue: issue !== undefined, runUrl: action.runUrl };
  const message = [stop.detail, ...published.explanations, `Result: ${result}. ${pull?.url ?? branch ?? ''}`];
  const reportWith = (shown: ReportedPatch | undefined): string =>
    journal.redactor.redact(finalReport(published, change, shown, context, LiveComment.roomBeside(record) - 200));
  const report = reportWith(patch);
  // What is redacted elsewhere in the report is redacted in the patch too, which would then not apply.
  const isIntact = typeof patch !== 'object' || report.includes(patchBlock(patch));
  const facts = journal.redactor.redactData<Pick<Outcome, 'outputs' | 'message'>>({
    outputs: {
      result,
      stop_reason: isLost ? 'error' : stop.reason,
      verification: verdictOf(change.proposal).verification,
      pull_request_number: pull && String(pull.number),
      pull_request_url: pull?.url,
      branch,
      commit_sha: commit,
      cost_usd: summary.costUsd.toFixed(4),
      proposal_path: folder.proposal,
    },
    message: message.filter(Boolean).join('\n').trim(),
  });
  const brief = published.isAnsweredInThreads ? '' : roundReport(published, change, context);
  return {
    ...facts,
    report: isIntact ? report : reportWith('file only'),
    comment: brief && journal.redactor.redact(brief),
  };
}

/** Without write access the change stays a proposal, for another job to publish. */
function unpublished({ files, proposal }: Inspected, why: string | undefined): PublishResult {
  return { result: files.length > 0 || proposal.merge ? 'proposed' : 'answered', explanations: why ? [why] : [] };
}

function withNotice(change: Inspected, notice: string): Inspected {
  const { notes } = change.proposal;
  return { ...change, proposal: { ...change.proposal, notes: { ...notes, notices: [notice, ...notes.notices] } } };
}

/** The checks ran without what their own job withheld, but a second job can know of more secrets or protected paths. */
function notingWhatWasChecked(change: Inspected, received: Proposal): Inspected {
  const { withheld, evidence } = change.proposal;
  if (evidence.checks.length === 0 || withheld.length === received.withheld.length) return change;
  return withNotice(change, WITHHELD_AFTER_CHECKS);
}

/** A merge that a repair or a task began with is pushed only with a change, and only to the agent's own branch. */
async function asPublished(
  store: Store,
  proposal: Proposal,
  { kind, isRepair, destination }: PublishTarget,
): Promise<Omit<Proposed, 'kind'>> {
  const { merge, files, notes } = proposal;
  if (!merge || (destination.kind === 'agent' && files.length > 0)) return { proposal };
  // To resolve a task's conflicts is work, even with no edit.
  const isUnasked = isRepair || (kind === 'fix' && (await store.merge(proposal.base, merge)).conflicts.length === 0);
  if (!isUnasked) return { proposal };
  const plain = await withoutMerge(store, proposal);
  if (!plain) return { proposal, whyNotPushed: REPAIR_NEEDS_MERGE };
  // Checks of a merge that is not pushed say nothing of the branch as it is.
  if (files.length === 0) return { proposal: { ...plain, evidence: NO_EVIDENCE } };
  return { proposal: { ...plain, notes: { ...notes, notices: [checkedOnMerge(merge), ...notes.notices] } } };
}

async function deliverNeedless(
  { action, github, folder }: Connections,
  { remote }: Repo,
  proposal: Proposal,
  { unless, destination }: PublishTarget,
): Promise<Outcome> {
  if (!unless || destination.kind !== 'agent' || !destination.pull)
    return done('skipped', NOTHING_TO_CLOSE, NOTHING_TO_CLOSE).outcome;
  saveProposal(folder.proposal, { ...proposal, files: [], withheld: [] });
  const report = mayWrite(action)
    ? await closeAsNeedless(github, remote, destination.pull, unless)
    : nothingToDo(unless);
  return { outputs: { result: 'skipped', proposal_path: folder.proposal }, message: report, report };
}

/** Inspects, publishes and reports a proposal: the same way for one job, for two, and for the post step. */
export async function deliver(
  connections: Connections,
  state: SavedState,
  repo: Repo,
  received: Proposal,
  target: PublishTarget,
  refusal?: string,
): Promise<Outcome> {
  if (received.isNeedless) return deliverNeedless(connections, repo, received, target);
  if (target.kind === 'review' || target.kind === 'reproduce' || target.kind === 'hunt') {
    const { deliverFindings } = await import('./deliver-findings.js');
    return deliverFindings(connections, state, repo, received, target);
  }
  const { store, remote } = repo;
  const { action, github, journal, folder } = connections;
  const { proposal, whyNotPushed = refusal } = await asPublished(store, received, target);
  const isProtected = protectedPaths(target.settings);
  const inspector = { store, redactor: journal.redactor, isProtected };
  const isSetup = target.kind === 'setup';
  const inspected = await (isSetup
    ? inspectSetup(proposal, inspector)
    : inspect({ ...proposal, setup: undefined }, inspector));
  let change = action.inputs.mode?.trim() === 'publish' ? notingWhatWasChecked(inspected, proposal) : inspected;
  saveProposal(folder.proposal, isSetup ? proposal : change.proposal);
  if (change.markerless?.length && state.current.issue === undefined)
    change = withNotice(change, journal.redactor.redact(markerlessNotice(change.markerless)));
  state.updateRecord({ todos: proposal.notes.todos, approvals: proposal.notes.approvals });

  const published =
    mayWrite(action) && !whyNotPushed
      ? await publish({ github, store, remote, runUrl: action.runUrl }, change, target)
      : unpublished(change, whyNotPushed);
  const hasPatch = published.result === 'proposed' && change.files.length > 0;
  if (hasPatch) await writePatch(store, change, folder.patch);
  const patch = hasPatch ? ((await patchToShow(store, change, journal.redactor)) ?? 'file only') : undefined;
  return outcomeOf(connections, state.current, published, change, patch);
}
