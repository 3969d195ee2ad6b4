// task → context → loop ⇄ checks → proposal. It knows nothing of GitHub, so every front end shares it.
import { randomUUID } from 'node:crypto';
import type { Agent } from '../agent/loop.js';
import { commandEvent } from '../journal/events.js';
import { EMPTY_SUMMARY } from '../journal/summary.js';
import { Budget, Stopped } from '../model/budget.js';
import { profileOf } from '../model/catalog.js';
import { ModelClient, type Connect } from '../model/client.js';
import { PROPOSAL_VERSION, type Proposal } from '../proposal/proposal.js';
import type { Settings } from '../settings/schema.js';
import type { Task } from './task.js';
import { messageOf } from '../text/errors.js';
import { describeFailures } from '../verify/checker.js';
import { NO_EVIDENCE, verificationOf } from '../verify/evidence.js';
import { withAnswer } from './answer.js';
import { Checkpoint, type Draft } from './checkpoint.js';
import { createAgent, type Briefing } from './agents.js';
import { remainingConflicts } from './kinds/merge.js';
import { loadRegistry } from './toolset.js';
import { openWorkspace, type Runtime, type Workspace } from './workspace.js';

const MOST_RETURNS = 3;

/** What a checkpoint says until the run has ended by itself. */
const INTERRUPTED = { reason: 'cancelled', detail: 'It was cancelled or killed before it could finish.' } as const;

const FINISHED = { reason: 'finished', detail: '' } as const;

export function emptyDraft({
  request,
  start,
  merge,
  title,
}: Pick<Task, 'request' | 'start' | 'merge' | 'title'>): Draft {
  const story = { title, summary: '', stop: INTERRUPTED, evidence: NO_EVIDENCE, notes: EMPTY_SUMMARY };
  return { version: PROPOSAL_VERSION, id: randomUUID(), request, base: start, ...(merge && { merge }), ...story };
}

class Solver {
  #draft: Draft;
  readonly #checkpoint: Checkpoint;
  readonly #budget: Budget;

  constructor(
    private readonly runtime: Runtime,
    private readonly settings: Settings,
    private readonly briefing: Briefing,
  ) {
    this.#draft = { ...emptyDraft(briefing.task), notes: runtime.journal.summary };
    this.#checkpoint = new Checkpoint(runtime.folder, runtime.worktree, () =>
      runtime.journal.redactor.redactData(this.#draft),
    );
    this.#budget = new Budget(settings, runtime.cancelled);
    runtime.journal.subscribe(() => this.#update({ notes: runtime.journal.summary }));
  }

  async solve(connect: Connect): Promise<Proposal | undefined> {
    const { runtime, settings } = this;
    const { task } = this.briefing;
    let workspace: Workspace | undefined;
    try {
      const profile = profileOf(settings.model, settings.model_price);
      // The SDK loads while the kernel builds the sandbox.
      const opening = openWorkspace(runtime, settings, task).then((opened) => (workspace = opened));
      const connecting = connect(runtime.journal.redactor).then(
        (api) => new ModelClient(api, profile, settings.effort, this.#budget, runtime.journal),
      );
      const limitsKnown = connecting.then((model) => model.learnLimits());
      await Promise.allSettled([opening, limitsKnown]);
      const model = await connecting;
      workspace = await opening;
      runtime.journal.emit({
        type: 'started',
        request: task.request,
        model: settings.model,
        commit: task.start,
        sandboxed: workspace.launcher.sandboxed,
      });
      await workspace.prepare();
      if (await this.#isIdle(workspace)) return undefined;
      if (task.todos?.length) runtime.journal.emit({ type: 'todos', todos: task.todos });
      const registry = await loadRegistry(runtime, workspace, settings);
      const agent = await createAgent(
        runtime,
        { workspace, registry, model, checkpoint: this.#checkpoint },
        this.briefing,
      );
      this.#update({ stop: await this.#work(agent, workspace) });
    } catch (error) {
      this.#update({ stop: { reason: error instanceof Stopped ? error.reason : 'error', detail: messageOf(error) } });
    } finally {
      await workspace?.close();
    }
    runtime.journal.emit({ type: 'ended', stopReason: this.#draft.stop.reason, detail: this.#draft.stop.detail });
    if (runtime.worktree.isBorrowed) return (await this.#checkpoint.save()).proposal;
    return { ...runtime.journal.redactor.redactData(this.#draft), files: [], withheld: [] };
  }

  async #isIdle({ shell, limits }: Workspace): Promise<boolean> {
    const { journal, worktree } = this.runtime;
    const command = this.briefing.task.unless;
    if (!command) return false;
    const finished = await worktree.withByproducts(() => shell.runScript(command, limits));
    journal.emit(commandEvent('Unless', { ...finished, command }));
    await worktree.switchTo(worktree.baseline);
    return finished.exitCode === 0;
  }

  /** The model works and the harness checks, until the checks pass or have been sent back three times. */
  async #work(agent: Agent, workspace: Workspace): Promise<Proposal['stop']> {
    const { worktree } = this.runtime;
    const isCleanMerge = workspace.merging?.conflicts.length === 0;
    let feedback = isCleanMerge ? await this.#check(workspace) : undefined;
    if (isCleanMerge && !feedback) return FINISHED;
    for (let returns = 0; ; returns++) {
      this.runtime.journal.emit({
        type: 'phase',
        text: feedback ? 'Fixing the failed checks.' : 'Reading and editing.',
      });
      this.#update({ evidence: NO_EVIDENCE });
      const ending = await this.#budget.timed(() => agent.run(feedback));
      if (ending.reason === 'finished') this.#update(withAnswer(this.#draft, ending.answer));
      if (this.briefing.task.kind === 'plan') await worktree.switchTo(worktree.baseline);
      else if (ending.reason !== 'cancelled') feedback = await this.#check(workspace);
      // With no change there is no title to give, and the heading stays in the answer.
      if (ending.reason === 'finished' && !feedback && worktree.isAtBaseline && !workspace.merging)
        this.#update({ summary: ending.answer });
      if (ending.reason !== 'finished') return ending;
      if (!feedback || returns === MOST_RETURNS) return FINISHED;
    }
  }

  /** Returns what the model must be told, if the change is not good enough. */
  async #check({ files, checker, checks, merging }: Workspace): Promise<string | undefined> {
    const { journal, worktree } = this.runtime;
    const { tree } = await this.#checkpoint.save();
    const ignored = await files.discardIgnored();
    const notice =
      ignored.length > 0 ? `Removed before the checks, because git ignores them: ${ignored.join(', ')}.` : '';
    if (notice) {
      journal.emit({ type: 'notice', text: notice });
      checker.forget();
    }
    const marked = merging ? remainingConflicts(merging, files) : [];
    if (marked.length > 0) return `[harness] Conflict markers remain in ${marked.join(', ')}. Resolve them.`;
    // Continuing may add nothing and still finish the earlier work, which the checks must then judge.
    if (tree === worktree.baseline && !merging && !this.briefing.task.hasEarlierWork) return undefined;
    if (checks.length > 0) journal.emit({ type: 'phase', text: 'Running the checks.' });
    const evidence = await checker.examine(tree, this.settings.prove && !merging);
    this.#update({ evidence });
    return verificationOf(evidence) === 'failed'
      ? `[harness] ${describeFailures(evidence)} ${notice}`.trim()
      : undefined;
  }

  #update(changes: Partial<Draft>): void {
    this.#draft = { ...this.#draft, ...changes };
  }
}

/**
 * Whatever goes wrong, the result is a proposal with the work done so far. There is none only if the task's `unless`
 * found nothing to do. The caller gives the worktree back.
 */
export function solve(
  runtime: Runtime,
  settings: Settings,
  briefing: Briefing,
  connect: Connect,
): Promise<Proposal | undefined> {
  return new Solver(runtime, settings, briefing).solve(connect);
}
