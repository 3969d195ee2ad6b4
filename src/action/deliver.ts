import fs from 'node:fs';
import { inspect, type Inspected } from '../proposal/inspect.js';
import { saveProposal, type Proposal } from '../proposal/proposal.js';
import { Publisher, type Delivery } from '../publish/publish.js';
import { attempting } from '../publish/pull-request.js';
import { answerThreads } from '../publish/replies.js';
import { LONGEST_BODY } from '../report/wording.js';
import { LiveComment } from './live-comment.js';
import { finalReport } from '../report/report.js';
import { protectedPaths } from '../settings/protected-paths.js';
import { verificationOf } from '../verify/evidence.js';
import type { Outcome } from './context.js';
import type { Route, Run } from './run.js';

function outcomeOf(run: Run, delivery: Delivery, change: Inspected, patch: string | undefined): Outcome {
  const { stop, evidence, notes } = change.proposal;
  const { pull, branch, commit } = delivery;
  const result = stop.reason === 'error' && delivery.result === 'answered' ? 'failed' : delivery.result;
  const room = run.state.record ? LiveComment.roomBeside(run.state.record) : LONGEST_BODY;
  const message = [stop.detail, ...delivery.remarks, `Result: ${result}. ${pull?.url ?? branch ?? ''}`];
  return run.journal.redactor.redactData({
    outputs: {
      result,
      stop_reason: stop.reason,
      verification: verificationOf(evidence),
      pull_request_number: pull && String(pull.number),
      pull_request_url: pull?.url,
      branch,
      commit_sha: commit,
      cost_usd: notes.costUsd.toFixed(4),
      proposal_path: run.folder.proposal,
    },
    message: message.filter(Boolean).join('\n').trim(),
    report: finalReport(delivery, change, patch, run.frame, room - 200),
  });
}

/** The one way from a proposal to its result: for one job, for two, and for the post step. */
export async function deliver(
  run: Run,
  proposal: Proposal,
  { settings, destination, defaultBranch, threads }: Route,
): Promise<Outcome> {
  const { github, journal, folder } = run;
  const { store, remote } = await run.repo();
  const change = await inspect(proposal, { store, redactor: journal.redactor, isProtected: protectedPaths(settings) });
  saveProposal(folder.proposal, change.proposal);
  run.addToRecord({ todos: proposal.notes.todos, approvals: proposal.notes.approvals });

  const context = { github, store, remote, settings, defaultBranch, runUrl: run.host.runUrl };
  const isChange = change.files.length > 0 || Boolean(proposal.merge);
  const proposed: Delivery = { result: isChange ? 'proposed' : 'answered', remarks: [] };
  const delivery = run.mayWrite ? await new Publisher(context, change).publish(destination) : proposed;
  const { pull } = destination;
  if (run.mayWrite && pull) {
    await attempting('answer the review threads', delivery.remarks, () =>
      answerThreads(github, pull, threads, change, delivery),
    );
  }
  if (delivery.result !== 'proposed') return outcomeOf(run, delivery, change, undefined);

  const patch = await store.patch(change.origin, change.tree, '--binary');
  fs.writeFileSync(folder.patch, patch);
  return outcomeOf(run, delivery, change, patch.toString());
}
