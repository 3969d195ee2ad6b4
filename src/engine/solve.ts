// task → workspace → agent loop ⇄ checks → proposal. It knows nothing of GitHub, so every front end shares it.
import { Budget, Stopped } from '../model/budget.js';
import { profileOf } from '../model/catalog.js';
import { ModelClient, withProviderLimits, type Connect } from '../model/client.js';
import type { Proposal } from '../proposal/proposal.js';
import { messageOf } from '../text/errors.js';
import { allOf } from '../text/promises.js';
import { createAgent, type AgentInput } from './agents.js';
import { Checkpoint, emptyDraft } from './checkpoint.js';
import { withCleanup, type Defer } from './cleanup.js';
import { KINDS } from './kinds/index.js';
import type { Runtime } from './runtime.js';
import type { Job } from './task.js';
import { loadRegistry } from './toolset.js';
import { failureOfUnless } from './unless.js';
import { openWorkspace } from './workspace.js';

/**
 * Whatever goes wrong, the result is a proposal with the work done so far. There is none only if the task's `unless`
 * found nothing to do. The caller gives the worktree back.
 */
export async function solve(
  runtime: Runtime,
  job: Job,
  input: AgentInput,
  connect: Connect,
): Promise<Proposal | undefined> {
  const checkpoint = new Checkpoint(runtime, emptyDraft(job.task));
  const stop = await withCleanup((defer) => work(runtime, job, input, connect, checkpoint, defer)).catch(stopFor);
  if (stop === 'nothing to do') return undefined;
  runtime.journal.emit({ type: 'ended', stopReason: stop.reason, detail: stop.detail });
  checkpoint.update({ stop: { reason: stop.reason, detail: stop.detail } });
  return checkpoint.finish();
}

async function work(
  runtime: Runtime,
  job: Job,
  input: AgentInput,
  connect: Connect,
  checkpoint: Checkpoint,
  defer: Defer,
): Promise<Proposal['stop'] | 'nothing to do'> {
  const { journal, worktree } = runtime;
  const { task, settings } = job;

  const budget = new Budget(settings, runtime.cancelled);
  const known = profileOf(settings.model, settings.model_price);
  const api = await connect(journal.redactor);
  const sandboxed = settings.sandbox !== 'none';
  journal.emit({ type: 'started', request: task.request, model: settings.model, commit: task.start, sandboxed });

  const kind = await KINDS[task.kind](job, worktree.store);
  const [workspace, profile] = await allOf([
    openWorkspace(runtime, job, kind.startingPoint, defer, budget),
    withProviderLimits(api, known, budget.signal),
  ]);
  const failure = task.unless ? await failureOfUnless(task.unless, runtime, workspace) : undefined;
  if (task.unless && !failure) return 'nothing to do';
  const sections = [...input.promptContext.sections, ...(kind.sections ?? []), ...(failure ? [failure] : [])];
  const told = { ...input, promptContext: { ...input.promptContext, sections } };
  if (task.todos?.length) journal.emit({ type: 'todos', todos: task.todos });

  const model = new ModelClient(api, profile, settings.effort, budget, journal);
  const registry = await loadRegistry(runtime, job, workspace, defer);
  const agent = await createAgent(runtime, job, told, { kind, workspace, registry, model, checkpoint });
  return kind.work({
    runtime,
    job,
    workspace,
    checkpoint,
    runAgent: (message) => budget.timed(() => agent.run(message)),
  });
}

function stopFor(error: unknown): Proposal['stop'] {
  return { reason: error instanceof Stopped ? error.reason : 'error', detail: messageOf(error) };
}
