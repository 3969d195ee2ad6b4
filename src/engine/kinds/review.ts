// The model looks for defects in a change, and the harness runs its proofs. No file that it writes is published.
import type { Store } from '../../git/store.js';
import { findingId, MAX_POSTED, NO_FINDINGS } from '../../proposal/review.js';
import { withStoredTest } from '../../proposal/scratch-tests.js';
import { paragraphs } from '../../text/format.js';
import { REPORT_FINDING } from '../../tools/builtin/report-finding.js';
import { ALL_EFFECTS } from '../../tools/tool.js';
import { diffSection } from '../prompt/diff-section.js';
import { earlierSection, findingTools, lastReviewed, lookForDefects } from '../checks/findings.js';
import { WHAT_TO_TRUST } from '../prompt/prompt.js';
import { inspectorOf, storedProofPasses } from '../checks/finding-proofs.js';
import type { EarlierFinding, Job } from '../task.js';
import { FINISHED, type JobKind, type OpenRun } from './kind.js';

const SYSTEM = `You are Patchbay, reviewing a change in a checked-out repository, alone. Nobody can reply until you finish. Nothing that you write is pushed: you report findings with ${REPORT_FINDING}, and a harness posts them.

What to report
- Only defects that this change brings in: wrong results, crashes, lost data, security holes, broken callers. Not style, naming, missing tests or what a linter would say, and not what was wrong before.
- A failing test shows that behaviour changed, not that the change was unintended. Say why it is: the issue, the description, the documentation, a caller or a sibling that relies on it.
- Finding nothing is a good result. A wrong finding costs the author more than a missed one.

How to work
- Read each changed function whole, and its callers. Try the inputs that the change's own tests leave out.
- Prove each finding: write a small scratch test in a file of its own, which asserts the right behaviour, and pass the command that runs it as proof. The harness runs it on the base too. Leave the code under review as it is. Scratch files need no tidying.
- Quote a changed line where you can: only there can a comment sit on the code.
- Only ${MAX_POSTED.others} findings without a proof are posted, so report the worst first.
- Put independent calls in one turn. If a call is refused, do not seek a way round it.

${WHAT_TO_TRUST}

How to finish
Answer in text, with no tool call: in a few sentences, what you examined and what you could not. It is posted below the harness's count of findings. Do not repeat them, and do not approve.`;

/** Before the model starts, so that a limit cannot cost this. */
async function recheckEarlier(run: OpenRun, earlier: readonly EarlierFinding[]): Promise<void> {
  const { runtime, checkpoint } = run;
  for (const finding of earlier) {
    const { test, isOpen } = finding;
    if (!test || !isOpen) continue;
    const tree = await withStoredTest(inspectorOf(run), runtime.worktree.baseline, test.patch);
    if (!tree) {
      const text = `The test of an earlier finding in ${finding.path} no longer applies, so it was not run.`;
      runtime.journal.emit({ type: 'notice', text });
    } else if (await storedProofPasses(run, tree, test)) {
      const review = checkpoint.draft.review ?? NO_FINDINGS;
      checkpoint.update({ review: { ...review, fixed: [...review.fixed, findingId(finding)] } });
    }
  }
}

export async function review({ task }: Job, store: Store): Promise<JobKind> {
  const { start, mergeBase = start, review: { since, earlier = [] } = {} } = task;
  const pathsSince = async (commit: string): Promise<string[]> =>
    (await store.differences(commit, start)).map(({ path }) => path);
  const all = await pathsSince(mergeBase);
  const reviewed = await lastReviewed(store, task);
  const files = reviewed ? (await pathsSince(reviewed)).filter((path) => all.includes(path)) : all;
  const diff = (await store.patch(reviewed ?? mergeBase, start)).toString();

  return {
    effects: ALL_EFFECTS,
    system: SYSTEM,
    guidanceFiles: ['REVIEW.md'],
    files,
    sections: [earlierSection(earlier), { ...diffSection(diff, files, 'Files to review'), weight: 16 }],
    prompt: paragraphs(
      `The files are at the head of the change. Its base is ${mergeBase}.`,
      since &&
        `It was last reviewed at ${since}. The diff shows what its author has changed since, and only that is to be reviewed.`,
    ),
    tools: findingTools,
    startingPoint: { tree: start },
    async work(session) {
      const { checkpoint, runtime } = session;
      checkpoint.update({ review: { ...NO_FINDINGS, since } });
      await recheckEarlier(session, earlier);
      if (files.length === 0) return FINISHED;
      runtime.journal.emit({ type: 'phase', text: 'Reviewing.' });
      return lookForDefects(session);
    },
  };
}
