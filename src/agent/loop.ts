import type { Tool, ToolResultBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { StopReason } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { Stopped } from '../model/budget.js';
import type { ModelClient } from '../model/client.js';
import { Conversation, type ConversationConfig } from './conversation.js';
import { textBlock, type Block } from './history.js';

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

/** All that the loop knows of tools: what to tell the model, and how to settle one turn's calls. */
export interface Toolbox {
  definitions: Tool[];
  settle(calls: Call[]): Promise<ToolResult[]>;
}

export type AgentConfig = Omit<ConversationConfig, 'tools'> & { toolbox: Toolbox };

export type AgentResult =
  { reason: 'finished'; answer: string } | { reason: Exclude<StopReason, 'finished'>; detail: string };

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
        const { message, content } = await conversation.next();
        const text = message.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
        if (text.trim()) this.journal.emit({ type: 'message', agent: this.config.name, role: 'assistant', text });

        const calls = content.filter((block) => block.type === 'tool_use');
        if (calls.length > 0) conversation.say([...(await this.#settle(calls)), ...this.#warning()]);
        else if (message.stop_reason === 'pause_turn') conversation.say([textBlock('Continue.')]);
        else return { reason: 'finished', answer: text.trim().toWellFormed() };
      }
    } catch (error) {
      if (error instanceof Stopped) return { reason: error.reason, detail: error.message };
      throw error;
    }
  }

  async #settle(calls: Call[]): Promise<ToolResultBlockParam[]> {
    const results = await this.config.toolbox.settle(calls);
    return calls.map(({ id }, index) => {
      const { text, isError } = results[index] as ToolResult;
      return { type: 'tool_result', tool_use_id: id, content: text, ...(isError && { is_error: true }) };
    });
  }

  #warning(): Block[] {
    const limit = this.#isWarned ? undefined : this.#conversation.nearLimit;
    if (!limit) return [];
    this.#isWarned = true;
    return [textBlock(`[harness] This run has ${limit}. Wrap up now, and answer with what is done and what is left.`)];
  }
}
