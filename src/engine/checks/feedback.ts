// The model works, the harness checks, and what is wrong goes back to the model.
import type { AgentResult } from '../../agent/loop.js';
import { inspect } from '../../proposal/inspect.js';
import { paragraphs } from '../../text/format.js';
import { NO_EVIDENCE } from '../../verify/evidence.js';
import { verdictOf } from '../../verify/verdict/verdict.js';
import { withAnswer } from '../conversation/answer.js';
import { examine, hasChecks } from './examine.js';
import type { FlakyTests } from './flaky-tests.js';
import type { Session } from '../kinds/kind.js';
import { Packages } from '../packages/packages.js';
import { inspectorOf } from './finding-proofs.js';
import { failuresForModel, remarksForModel } from '../prompt/verdict-prompt.js';

/** Looks at the files as the model left them, and returns what it must be told. Nothing accepts the work. */
export type Feedback = (answer?: string) => Promise<string | undefined>;

const MAX_RETRIES = 3;

/** Feedback ends when the work is accepted, when the model changes nothing more, or after three tries. */
export async function workUntilAccepted(
  session: Session,
  review: Feedback,
  { firstMessage, firstFeedback }: { firstMessage?: string; firstFeedback?: string } = {},
): Promise<AgentResult> {
  const { checkpoint, runtime } = session;
  let reviewed = firstFeedback ? (await checkpoint.save()).tree : undefined;
  for (let retries = 0, feedback = firstFeedback; ; retries++) {
    // While the model edits, a checkpoint must not carry the evidence of other files.
    const { evidence } = checkpoint.draft;
    checkpoint.update({ evidence: NO_EVIDENCE });
    runtime.journal.emit({
      type: 'phase',
      text: feedback ? 'Working on what the checks found.' : 'Reading and editing.',
    });
    const message = feedback ?? firstMessage;
    const result = await session.agent.run(message && `[harness] ${message}`);
    if (result.reason === 'finished')
      checkpoint.update(withAnswer(checkpoint.draft, result.answer, checkpoint.template));
    const { tree } = await checkpoint.save();
    if (feedback && tree === reviewed) {
      checkpoint.update({ evidence });
      return result;
    }
    if (result.reason === 'cancelled') return result;
    [reviewed, feedback] = [tree, await review(result.reason === 'finished' ? result.answer : undefined)];
    if (result.reason !== 'finished' || !feedback || retries === MAX_RETRIES) return result;
  }
}

/** What the fallback model is told, if the verdict is a reason to pay for one. Old failures and obstacles are not. */
function failuresWorthHandingOver({ checkpoint, runtime, job }: Session): string | undefined {
  const isRepair = job.task.kind === 'fix' && (job.task.isRepair || job.task.unless);
  if (isRepair && runtime.worktree.isAtBaseline) return 'It changed nothing, so what failed at the start still fails.';
  const { evidence } = checkpoint.draft;
  const verdict = verdictOf({ evidence, withheld: [] });
  if (verdict.verification !== 'failed' && !verdict.fixesNothing) return undefined;
  return paragraphs(failuresForModel(verdict, evidence), ...remarksForModel(verdict, evidence, []).values());
}

/** The same, and if the model leaves the checks failing, once more with the fallback model. */
export async function workUntilChecksPass(
  ...[session, review, start]: Parameters<typeof workUntilAccepted>
): Promise<AgentResult> {
  const result = await workUntilAccepted(session, review, start);
  const failures = ['finished', 'error'].includes(result.reason) && failuresWorthHandingOver(session);
  if (!failures || !(await session.agent.handOver('failing'))) return result;
  return workUntilAccepted(session, review, { firstFeedback: failures });
}

/** Judges the tree that will be published. New failures go back each time, and anything else is said once. */
export function reviewByChecks(
  session: Session,
  { prove, evenIfUnchanged, flakyTests }: { prove: boolean; evenIfUnchanged?: boolean; flakyTests?: FlakyTests },
): Feedback {
  const { runtime, job, workspace, checkpoint } = session;
  const { journal, worktree } = runtime;
  const { store } = worktree;
  const told = new Set<string>();
  return async () => {
    const ignored = await workspace.files.discardIgnored();
    const notice = ignored.length > 0 && `Removed before the checks, because git ignores them: ${ignored.join(', ')}.`;
    if (notice) journal.emit({ type: 'notice', text: notice });
    await workspace.untimed(async () => Packages.of(session)?.lockEdits());
    const saved = await checkpoint.save();
    if (!hasChecks(workspace) || (saved.tree === worktree.baseline && !evenIfUnchanged)) {
      await flakyTests?.measureUnchanged(session);
      return undefined;
    }

    const { files, proposal } = await inspect(saved.proposal, inspectorOf({ runtime, job }));
    const { withheld } = proposal;
    const tree = withheld.length > 0 ? await store.treeWith(worktree.baseline, files) : saved.tree;
    journal.emit({ type: 'phase', text: 'Running the checks.' });
    const checked = await examine(worktree, workspace, job.task, tree, prove);
    const isWorthRepeating = verdictOf({ evidence: checked, withheld }).verification !== 'failed';
    const evidence = { ...checked, flaky: isWorthRepeating ? await flakyTests?.measure(session, tree) : undefined };
    checkpoint.update({ evidence });

    const verdict = verdictOf({ evidence, withheld });
    const remarks = [...remarksForModel(verdict, evidence, withheld), ...(flakyTests?.remarks(evidence) ?? [])].filter(
      ([topic]) => !told.has(topic),
    );
    for (const [topic] of remarks) told.add(topic);
    const failures = workspace.checks.dependencies.failureFor(tree) ?? failuresForModel(verdict, evidence);
    const text = paragraphs(failures, ...remarks.map(([, remark]) => remark));
    return text
      ? paragraphs(text, notice, 'Then give your whole answer again. If there is nothing for you to fix, say why.')
      : undefined;
  };
}
