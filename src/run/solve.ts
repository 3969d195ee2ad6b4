// task → context → loop ⇄ checks → proposal. It knows nothing of GitHub, so every front end shares it.
import { randomUUID } from 'node:crypto';
import type { Agent } from '../agent/loop.js';
import { commandEvent } from '../journal/events.js';
import { NO_NOTES } from '../journal/notes.js';
import { Budget, Stopped } from '../model/budget.js';
import { profileOf } from '../model/catalog.js';
import { ModelClient, type MessagesApi } from '../model/client.js';
import { PROPOSAL_VERSION, type Proposal } from '../publish/proposal.js';
import type { Settings } from '../settings/schema.js';
import type { Task } from '../task/task.js';
import { messageOf } from '../text/problem.js';
import { describeFailures } from '../verify/checker.js';
import { NO_EVIDENCE, verificationOf } from '../verify/evidence.js';
import { withAnswer } from './answer.js';
import { Checkpoint, type Draft } from './checkpoint.js';
import { createAgent, type Briefing } from './agents.js';
import { remainingConflicts } from './merging.js';
import { loadRegistry } from './toolset.js';
import { openWorkbench, type Site, type Workbench } from './workbench.js';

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
  const story = { title, summary: '', stop: INTERRUPTED, evidence: NO_EVIDENCE, notes: NO_NOTES };
  return { version: PROPOSAL_VERSION, id: randomUUID(), request, base: start, ...(merge && { merge }), ...story };
}

class Solver {
  #draft: Draft;
  readonly #checkpoint: Checkpoint;
  readonly #budget: Budget;

  constructor(
    private readonly site: Site,
    private readonly settings: Settings,
    private readonly briefing: Briefing,
  ) {
    this.#draft = { ...emptyDraft(briefing.task), notes: site.journal.notes };
    this.#checkpoint = new Checkpoint(site.folder, site.worktree, () => site.journal.redactor.redactData(this.#draft));
    this.#budget = new Budget(settings, site.cancelled);
    site.journal.subscribe(() => this.#update({ notes: site.journal.notes }));
  }

  async solve(connect: () => Promise<MessagesApi>): Promise<Proposal | undefined> {
    const { site, settings } = this;
    const { task } = this.briefing;
    let bench: Workbench | undefined;
    try {
      const profile = profileOf(settings.model, settings.model_price);
      // The SDK loads while the kernel builds the sandbox.
      const opening = openWorkbench(site, settings, task).then((opened) => (bench = opened));
      const connecting = connect().then(
        (api) => new ModelClient(api, profile, settings.effort, this.#budget, site.journal),
      );
      const limitsKnown = connecting.then((model) => model.learnLimits());
      await Promise.allSettled([opening, limitsKnown]);
      const model = await connecting;
      bench = await opening;
      site.journal.emit({
        type: 'started',
        request: task.request,
        model: settings.model,
        commit: task.start,
        sandboxed: bench.launcher.sandboxed,
      });
      await bench.prepare();
      if (await this.#isIdle(bench)) return undefined;
      if (task.todos?.length) site.journal.emit({ type: 'todos', todos: task.todos });
      const registry = await loadRegistry(site, bench, settings);
      const agent = await createAgent(site, { bench, registry, model, checkpoint: this.#checkpoint }, this.briefing);
      this.#update({ stop: await this.#work(agent, bench) });
    } catch (error) {
      this.#update({ stop: { reason: error instanceof Stopped ? error.reason : 'error', detail: messageOf(error) } });
    } finally {
      await bench?.close();
    }
    site.journal.emit({ type: 'ended', stopReason: this.#draft.stop.reason, detail: this.#draft.stop.detail });
    if (site.worktree.isBorrowed) return (await this.#checkpoint.save()).proposal;
    return { ...site.journal.redactor.redactData(this.#draft), files: [], withheld: [] };
  }

  async #isIdle({ shell, limits }: Workbench): Promise<boolean> {
    const { journal, worktree } = this.site;
    const command = this.briefing.task.unless;
    if (!command) return false;
    const finished = await worktree.withByproducts(() => shell.runScript(command, limits));
    journal.emit(commandEvent('Unless', { ...finished, command }));
    await worktree.switchTo(worktree.baseline);
    return finished.exitCode === 0;
  }

  /** The model works and the harness checks, until the checks pass or have been sent back three times. */
  async #work(agent: Agent, bench: Workbench): Promise<Proposal['stop']> {
    const { worktree } = this.site;
    const isCleanMerge = bench.merging?.conflicts.length === 0;
    let feedback = isCleanMerge ? await this.#check(bench) : undefined;
    if (isCleanMerge && !feedback) return FINISHED;
    for (let returns = 0; ; returns++) {
      this.site.journal.emit({ type: 'phase', text: feedback ? 'Mending the failed checks.' : 'Reading and editing.' });
      this.#update({ evidence: NO_EVIDENCE });
      const ending = await this.#budget.timed(() => agent.run(feedback));
      if (ending.reason === 'finished') this.#update(withAnswer(this.#draft, ending.answer));
      if (this.briefing.task.isPlan) await worktree.switchTo(worktree.baseline);
      else if (ending.reason !== 'cancelled') feedback = await this.#check(bench);
      // With no change there is no title to give, and the heading stays in the answer.
      if (ending.reason === 'finished' && !feedback && worktree.isAtBaseline && !bench.merging)
        this.#update({ summary: ending.answer });
      if (ending.reason !== 'finished') return ending;
      if (!feedback || returns === MOST_RETURNS) return FINISHED;
    }
  }

  /** Returns what the model must be told, if the change is not good enough. */
  async #check({ files, checker, checks, merging }: Workbench): Promise<string | undefined> {
    const { journal, worktree } = this.site;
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
  site: Site,
  settings: Settings,
  briefing: Briefing,
  connect: () => Promise<MessagesApi>,
): Promise<Proposal | undefined> {
  return new Solver(site, settings, briefing).solve(connect);
}
