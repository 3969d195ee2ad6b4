// Runs the first model, and gives its work to the fallback model if it cannot finish.
import type { Agent, AgentResult } from '../../agent/loop.js';
import type { ModelFault } from '../../model/budget.js';
import type { ModelClient } from '../../model/client.js';
import { keepStart } from '../../text/clip.js';
import { count, dollars, paragraphs } from '../../text/format.js';
import type { AgentMaker } from './agents.js';
import type { Checkpoint } from '../run/checkpoint.js';
import { diffSection } from '../prompt/diff-section.js';
import type { Runtime } from '../run/runtime.js';

type WhyHandedOver = ModelFault | 'failing';

const REASONS: Record<WhyHandedOver, string> = {
  refused: 'refused to go on',
  overloaded: 'stayed overloaded',
  failing: 'left the checks failing',
};

export class FallbackAgent {
  #agent: Agent;
  readonly #untitled: string;
  /** What the first model was told with the task. Unset until it has begun. */
  #firstMessage: string | undefined;
  /** What the fallback model has yet to be told. */
  #handover: string | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly checkpoint: Checkpoint,
    private readonly agents: AgentMaker,
    private readonly first: ModelClient,
    private fallback?: () => Promise<ModelClient>,
  ) {
    this.#agent = agents.agentFor(first);
    this.#untitled = checkpoint.draft.title;
  }

  async run(message?: string): Promise<AgentResult> {
    this.#firstMessage ??= message ?? '';
    const handover = this.#handover;
    const told = handover
      ? paragraphs(handover, this.#firstMessage !== message && this.#firstMessage, message)
      : message;
    this.#handover = undefined;
    const result = await this.first.budget.timed(() => this.#agent.run(told));
    // Until now the first model's account was the best that there was.
    if (handover && result.reason === 'finished') this.checkpoint.update({ title: this.#untitled, summary: '' });
    const fault = result.reason === 'finished' ? undefined : result.modelFault;
    return fault && (await this.handOver(fault)) ? this.run(message) : result;
  }

  /** False if there is no model left to take over. The conversation is new, since reasoning is bound to its model. */
  async handOver(why: WhyHandedOver): Promise<boolean> {
    const { fallback, first, runtime } = this;
    if (!fallback) return false;
    this.fallback = undefined;
    const { store, baseline } = runtime.worktree;
    const [model, { tree }] = await Promise.all([fallback(), this.checkpoint.save()]);
    const changed = (await store.differences(baseline, tree)).map(({ path }) => path);
    const diff = (await store.patch(baseline, tree)).toString();
    const sections = changed.length > 0 ? [diffSection(diff, changed, 'Changed by the earlier model')] : [];
    this.#agent = this.agents.agentFor(model, sections);
    // The reason is left out of what the model hears: word of a refusal invites another.
    this.#handover = paragraphs(
      '[harness] Another model began this task, and you take over. Its edits are in the files: keep, change or undo them. Your answer replaces its answer, so describe the whole change.',
      await this.agents.progress(),
    );

    const { turns, spentUsd } = first.budget;
    const text =
      `${first.profile.id} ${REASONS[why]} after ${count(turns, 'turn')} and ${dollars(spentUsd)}, having changed ` +
      `${keepStart(changed.join(', '), 300) || 'nothing'}. The rest was left to ${model.profile.id}.`;
    runtime.journal.emit({ type: 'handed_over', model: model.profile.id, text });
    return true;
  }
}
