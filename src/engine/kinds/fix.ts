// The model changes the files, and the harness checks them. A question is a fix that needs no change.
import type { Store } from '../../git/store.js';
import { updatePullRequest } from '../../tools/builtin/update-pull-request.js';
import { ALL_EFFECTS, type Tool } from '../../tools/tool.js';
import { asksForTitle, titledAnswer } from '../conversation/answer.js';
import { hasChecks } from '../checks/examine.js';
import { reviewByChecks, workUntilChecksPass, type Feedback } from '../checks/feedback.js';
import { FlakyTests } from '../checks/flaky-tests.js';
import { packageTools } from '../packages/packages.js';
import { StartingTests } from '../checks/starting-tests.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind, type OpenRun, type Session } from './kind.js';

const NEW_TITLE =
  "If the request asks for a new title for the pull request, begin with it as `# Title`, even if no file changes. Otherwise give no title: it would replace the pull request's.";
const NOTHING_CHANGED =
  'Your answer has a title, as for a change, but no file has changed. If you meant to change something, do it now with the tools. If nothing needs changing, give your whole answer again, without a title.';

/** A small model may describe a fix that it never made. */
function questioningEmptyChange({ runtime, checkpoint }: Session, review: Feedback): Feedback {
  let wasAsked = false;
  return async (answer = '') => {
    const feedback = await review(answer);
    if (
      feedback ||
      wasAsked ||
      checkpoint.draft.pullUpdate ||
      !titledAnswer(answer, checkpoint.template) ||
      !runtime.worktree.isAtBaseline
    )
      return feedback;
    wasAsked = true;
    return NOTHING_CHANGED;
  };
}

const pullTool = ({ checkpoint }: OpenRun): Tool =>
  updatePullRequest((update) => checkpoint.update({ pullUpdate: { ...checkpoint.draft.pullUpdate, ...update } }));

export async function fix({ task, settings }: Job, store: Store): Promise<JobKind> {
  const mayRetitle = task.mergeBase !== undefined && asksForTitle(task.instruction);
  const flakyTests = new FlakyTests();
  return {
    effects: ALL_EFFECTS,
    prompt: mayRetitle ? NEW_TITLE : undefined,
    startingPoint: { tree: task.merge ? (await store.merge(task.start, task.merge)).tree : task.start },
    runsChecks: true,
    tools: (run) => [
      ...packageTools(run),
      ...(hasChecks(run.workspace) ? [flakyTests.tool(run)] : []),
      ...(task.ownsPull ? [pullTool(run)] : []),
    ],
    async work(session) {
      const { checkpoint, runtime } = session;
      const untitled = checkpoint.draft.title;
      // Continuing may add nothing and still finish the earlier work, which the checks must then judge.
      const review = reviewByChecks(session, {
        prove: settings.prove,
        evenIfUnchanged: task.hasEarlierWork,
        flakyTests,
      });
      const needsNoChange = mayRetitle || task.hasEarlierWork;
      const tests = await StartingTests.layOut(session);
      const fullReview = tests.withProofs(needsNoChange ? review : questioningEmptyChange(session, review));
      const result = await workUntilChecksPass(session, fullReview, { firstMessage: await tests.describe() });
      await tests.dropIfAlone();
      await tests.holdOpenFindings();
      if (result.reason !== 'finished') return result;
      const isTitled = checkpoint.draft.title !== untitled;
      if (isTitled) checkpoint.update({ isTitled });
      if (mayRetitle && isTitled) checkpoint.update({ replacesTitle: true });
      // With no change there is no title to give, and the heading stays in the answer.
      else if (runtime.worktree.isAtBaseline) checkpoint.update({ summary: result.answer });
      return FINISHED;
    },
  };
}
