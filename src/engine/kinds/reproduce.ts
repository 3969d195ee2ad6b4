// The model writes a test and no fix, and the harness runs it. The test is shown, and never pushed.
import { onlyTests, patchOfTests } from '../../proposal/scratch-tests.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { paragraphs } from '../../text/format.js';
import { ALL_EFFECTS } from '../../tools/tool.js';
import { reproductionOf, type WhyNotReproduced } from '../../verify/verdict/reproduction.js';
import { hasPassed } from '../../verify/verdict/runs.js';
import { examine, hasChecks } from '../checks/examine.js';
import { workUntilAccepted } from '../checks/feedback.js';
import { inspectorOf } from '../checks/finding-proofs.js';
import { WHAT_TO_TRUST } from '../prompt/prompt.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind, type Session } from './kind.js';

const SYSTEM = `You are Patchbay, a software engineer working alone in a checked-out repository. Nobody can reply until you finish. You reproduce a reported bug with a test, and fix nothing.

How to work
- Read the code involved. Then add one small test that asserts the right behaviour, and so fails for the reported reason.
- Put it beside the existing tests, in their style, where the checks will run it. Edits to anything but tests are undone.
- If the code behaves rightly, leave the test passing and say so. Never bend a test to make it fail.
- Put independent calls in one turn. If a call is refused, do not seek a way round it.

${WHAT_TO_TRUST}

How to finish
Answer in text, with no tool call and no title: briefly, what the test does, and the cause if you saw it. The harness then runs the checks from a clean state, and reports the test and its result itself.`;

/** A test that passes is an answer, and nothing for the model to put right. */
const FEEDBACK: Partial<Record<WhyNotReproduced, string>> = {
  not_run: 'The checks did not run your test. Put it where they find it.',
  not_loaded: 'Your test did not build, load or finish, so it shows nothing yet.',
};

async function keepOnlyTests({ runtime, checkpoint }: Session): Promise<string> {
  const { worktree, journal } = runtime;
  const { tree } = await checkpoint.save();
  const tests = await onlyTests(worktree.store, worktree.baseline, tree);
  const undone = (await worktree.store.differences(tests, tree)).map(({ path }) => path);
  if (undone.length === 0) return tree;
  journal.emit({ type: 'notice', text: `Undone before the checks, because only tests count: ${undone.join(', ')}.` });
  await worktree.switchTo(tests);
  return tests;
}

async function runTest(session: Session): Promise<string | undefined> {
  const { runtime, workspace, job, checkpoint } = session;
  const { worktree, journal } = runtime;
  const tree = await keepOnlyTests(session);
  if (tree === worktree.baseline || !hasChecks(workspace)) return undefined;
  try {
    await patchOfTests(inspectorOf(session), worktree.baseline, tree);
  } catch (error) {
    if (error instanceof UserError) return error.message;
    throw error;
  }
  journal.emit({ type: 'phase', text: 'Running the test.' });
  const evidence = await examine(worktree, workspace, job.task, tree, false);
  checkpoint.update({ evidence });
  const result = reproductionOf(evidence);
  const advice = !result.isReproduced && FEEDBACK[result.why];
  const failed = evidence.checks.find(({ head }) => !hasPassed(head))?.head;
  const output = failed && `$ ${failed.command}\n${cutOutput(failed.output, 3000)}`;
  return advice ? paragraphs(advice, output, 'Then give your whole answer again.') : undefined;
}

export function reproduce({ task }: Job): JobKind {
  return {
    effects: ALL_EFFECTS,
    system: SYSTEM,
    startingPoint: { tree: task.start },
    runsChecks: true,
    async work(session) {
      const result = await workUntilAccepted(session, () => runTest(session));
      if (result.reason !== 'finished') return result;
      session.checkpoint.update({ summary: result.answer });
      return FINISHED;
    },
  };
}
