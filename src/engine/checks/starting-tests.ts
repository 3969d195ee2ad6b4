// A fix may begin with tests that an earlier run saw fail: a reproduction, or the proofs of open findings.
import { withStoredTest } from '../../proposal/scratch-tests.js';
import { paragraphs } from '../../text/format.js';
import type { Feedback } from './feedback.js';
import type { Session } from '../kinds/kind.js';
import { inspectorOf, storedProofPasses } from './finding-proofs.js';
import type { StartingTest } from '../task.js';

export class StartingTests {
  #isTold = false;
  readonly #failingByTree = new Map<string, StartingTest[]>();

  private constructor(
    private readonly session: Session,
    private readonly tests: readonly StartingTest[],
    /** The baseline with the tests. */
    private readonly tree: string,
  ) {}

  /** Puts them among the files. */
  static async layOut(session: Session): Promise<StartingTests> {
    const { worktree, journal } = session.runtime;
    const applied: StartingTest[] = [];
    let tree = worktree.baseline;
    for (const test of session.job.task.startingTests ?? []) {
      const next = await withStoredTest(inspectorOf(session), tree, test.patch);
      if (next) applied.push(test);
      else journal.emit({ type: 'notice', text: `An earlier run's test no longer applies: ${test.command}` });
      tree = next ?? tree;
    }
    if (tree !== worktree.baseline) await session.workspace.copied().then(() => worktree.switchTo(tree));
    return new StartingTests(session, applied, tree);
  }

  /** For the first message. */
  async describe(): Promise<string | undefined> {
    if (this.tests.length === 0) return undefined;
    const { store, baseline } = this.session.runtime.worktree;
    const paths = (await store.differences(baseline, this.tree)).map(({ path }) => path);
    return paragraphs(
      `An earlier run saw these fail. Make them pass by fixing the code:\n${this.tests.map(({ command }) => `$ ${command}`).join('\n')}`,
      paths.length > 0 &&
        `Its tests have been added to the files, and are part of your change: ${paths.join(', ')}. If one is wrong, or beside the request, take it out and say why.`,
    );
  }

  /** Failing tests alone are not a change that anyone asked for. Returns whether they were all that there was. */
  async dropIfAlone(): Promise<boolean> {
    const { worktree } = this.session.runtime;
    if (this.tree === worktree.baseline || (await worktree.snapshot()) !== this.tree) return false;
    await worktree.switchTo(worktree.baseline);
    return true;
  }

  /** The checks may not run a finding's proof, so the harness does. The model is told once of those that still fail. */
  withProofs(review: Feedback): Feedback {
    return async (answer) => {
      const wasAlone = await this.dropIfAlone();
      const feedback = await review(answer);
      if (feedback && wasAlone) await this.session.runtime.worktree.switchTo(this.tree);
      if (feedback || this.#isTold) return feedback;
      const failing = await this.#failingProofs();
      this.#isTold = failing.length > 0;
      const commands = failing.map(({ command }) => `$ ${command}`).join('\n');
      return commands
        ? `These proofs still fail. Fix that, or say why not, and give your whole answer again.\n${commands}`
        : undefined;
    };
  }

  /** Whatever the model says, a thread whose proof does not pass stays open. */
  async holdOpenFindings(): Promise<void> {
    const { journal, cancelled } = this.session.runtime;
    for (const { command, finding } of cancelled.aborted ? [] : await this.#failingProofs()) {
      journal.emit({ type: 'notice', text: `The proof of a finding still does not pass: ${command}` });
      const reply = journal.summary.replies.find(({ commentId }) => commentId === finding?.thread);
      if (reply) journal.emit({ type: 'thread_reply', reply: { ...reply, resolved: false } });
    }
  }

  async #failingProofs(): Promise<StartingTest[]> {
    const { session } = this;
    const { worktree } = session.runtime;
    const proofs = this.tests.filter(({ finding }) => finding);
    const tree = proofs.length > 0 ? await worktree.snapshot() : worktree.baseline;
    const known = tree === worktree.baseline ? [] : this.#failingByTree.get(tree);
    if (known) return known;
    const failing: StartingTest[] = [];
    for (const test of proofs) {
      // If the model has edited the test, its version is in the pull request for all to see.
      const withTest = (await withStoredTest(inspectorOf(session), tree, test.patch)) ?? tree;
      if (!(await storedProofPasses(session, withTest, test))) failing.push(test);
    }
    this.#failingByTree.set(tree, failing);
    return failing;
  }
}
