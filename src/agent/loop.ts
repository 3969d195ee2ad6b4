import type { StopReason } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { Stopped, type ModelFault } from '../model/budget.js';
import type { ModelClient } from '../model/client.js';
import { textBlock, type Block, type Call, type ToolDefinition, type ToolResult } from '../model/messages.js';
import { Conversation, type ConversationConfig } from './conversation.js';

/** All that the loop knows of tools: what to tell the model, and how to settle one turn's calls. */
export interface Toolbox {
  definitions: ToolDefinition[];
  settle(calls: Call[]): Promise<ToolResult[]>;
}

export type AgentConfig = Omit<ConversationConfig, 'tools'> & { toolbox: Toolbox };

export type AgentResult =
  | { reason: 'finished'; answer: string }
  | { reason: Exclude<StopReason, 'finished'>; detail: string; modelFault?: ModelFault };

export class Agent {
  readonly #conversation: Conversation;
  #isWarned = false;

  constructor(
    model: ModelClient,
    private readonly journal: Journal,
    private readonly config: AgentConfig,
  ) {
    this.#conversation = new Conversation(model, journal, { ...config, tools: config.toolbox.definitions });
  }

  /** Works until the model answers in text or a limit is met. Call it again, with a message, to go on. */
  async run(message?: string): Promise<AgentResult> {
    const conversation = this.#conversation;
    conversation.say(message ? [textBlock(message)] : []);
    try {
      for (;;) {
        const { turn, ending } = await conversation.next();
        const { text, calls } = turn;
        if (text.trim()) this.journal.emit({ type: 'message', agent: this.config.name, role: 'assistant', text });

        if (calls.length > 0) conversation.say([...(await this.#settle(calls)), ...this.#warning()]);
        else if (ending === 'pause') conversation.say([textBlock('Continue.')]);
        else return { reason: 'finished', answer: text.trim().toWellFormed() };
      }
    } catch (error) {
      if (error instanceof Stopped)
        return { reason: error.reason, detail: error.message, modelFault: error.modelFault };
      throw error;
    }
  }

  async #settle(calls: Call[]): Promise<Block[]> {
    const results = await this.config.toolbox.settle(calls);
    return calls.map(({ id }, index) => {
      const { text, isError } = results[index] as ToolResult;
      return { type: 'result', callId: id, text, isError };
    });
  }

  #warning(): Block[] {
    const limit = this.#isWarned ? undefined : this.#conversation.nearLimit;
    if (!limit) return [];
    this.#isWarned = true;
    return [textBlock(`[harness] This run has ${limit}. Wrap up now, and answer with what is done and what is left.`)];
  }
}
