import type { Message, Tool, ToolResultBlockParam } from '@anthropic-ai/sdk/resources/messages';
import type { StopReason } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { Stopped } from '../model/budget.js';
import type { ModelClient, Reply } from '../model/client.js';
import { PromptRejected } from '../model/failures.js';
import { History, textBlock, type Block } from './history.js';

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

export interface Settled {
  text: string;
  isError: boolean;
}

/** All that the loop knows of tools: what to tell the model, and how to settle one turn's calls. */
export interface Toolbox {
  definitions: Tool[];
  settle(calls: Call[]): Promise<Settled[]>;
}

export interface Brief {
  agent: string;
  system: string;
  toolbox: Toolbox;
  /** The task, in at most about this many characters. */
  opening(characters: number): Block[];
}

export type Ending =
  { reason: 'finished'; answer: string } | { reason: Exclude<StopReason, 'finished'>; detail: string };

const USUAL_REPLY_TOKENS = 32_000;
const MOST_DISCARDS = 3;

/** One conversation with the model. */
export class Agent {
  #history: History;
  #isWarned = false;

  constructor(
    private readonly model: ModelClient,
    private readonly journal: Journal,
    private readonly brief: Brief,
  ) {
    this.#history = new History(brief.system, brief.toolbox.definitions);
    journal.emit({ type: 'message', agent: brief.agent, role: 'system', text: brief.system });
  }

  /** Works until the model answers in text or a limit is met. Call it again, with a message, to go on. */
  async run(message?: string): Promise<Ending> {
    const opening = this.#history.turns.length === 0 ? this.brief.opening(this.model.profile.contextTokens) : [];
    this.#say(message ? [...opening, textBlock(message)] : opening);
    try {
      for (;;) {
        const { message, tokens } = await this.#nextReply();
        const content = this.#history.addReply(message, tokens);
        const text = message.content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
        if (text.trim()) this.journal.emit({ type: 'message', agent: this.brief.agent, role: 'assistant', text });

        const calls = content.filter((block) => block.type === 'tool_use');
        if (calls.length > 0) this.#say([...(await this.#settle(calls)), ...this.#warning()]);
        else if (message.stop_reason === 'pause_turn') this.#say([textBlock('Continue.')]);
        else return { reason: 'finished', answer: text.trim().toWellFormed() };
      }
    } catch (error) {
      if (error instanceof Stopped) return { reason: error.reason, detail: error.message };
      if (error instanceof PromptRejected) return { reason: 'error', detail: `The model API failed: ${error.message}` };
      throw error;
    }
  }

  /** A reply that is whole. A cut-off call parses as valid input with fields missing, so it must never run. */
  async #nextReply(): Promise<Reply> {
    let wantedTokens = USUAL_REPLY_TOKENS;
    for (let discarded = 0; discarded <= MOST_DISCARDS; discarded++) {
      const history = this.#history;
      const reply = await this.model.send({ prompt: history.prompt(), promptBound: history.tokenBound, wantedTokens });
      if (isUsable(reply.message)) return reply;
      if (reply.message.stop_reason === 'max_tokens') {
        const wasShrunk = reply.maxTokens < Math.min(wantedTokens, this.model.profile.outputTokens);
        if (wasShrunk) throw this.model.budget.outOfMoney();
        wantedTokens *= 2;
      }
      this.journal.emit({ type: 'detail', text: `Discarded a reply that ended with ${reply.message.stop_reason}.` });
    }
    throw new Stopped(
      'error',
      `${MOST_DISCARDS + 1} replies in a row were cut off or malformed. Ask for less at once.`,
    );
  }

  async #settle(calls: Call[]): Promise<ToolResultBlockParam[]> {
    const results = await this.brief.toolbox.settle(calls);
    return calls.map(({ id }, index) => {
      const { text, isError } = results[index] as Settled;
      return { type: 'tool_result', tool_use_id: id, content: text, ...(isError && { is_error: true }) };
    });
  }

  #warning(): Block[] {
    const limit = this.#isWarned ? undefined : this.model.nearLimit(this.#history.tokenEstimate);
    if (!limit) return [];
    this.#isWarned = true;
    return [textBlock(`[harness] This run has ${limit}. Wrap up now, and answer with what is done and what is left.`)];
  }

  #say(blocks: Block[]): void {
    const safe = blocks.map((block) =>
      block.type === 'text' ? textBlock(this.journal.redactor.redact(block.text)) : block,
    );
    this.#history.addUser(safe);
    for (const block of safe) {
      if (block.type === 'text')
        this.journal.emit({ type: 'message', agent: this.brief.agent, role: 'user', text: block.text });
    }
  }
}

/** False if the reply is worth asking for again. Throws if it is not. */
function isUsable({ stop_reason, stop_details }: Message): boolean {
  switch (stop_reason) {
    case 'tool_use':
    case 'end_turn':
    case 'stop_sequence':
    case 'pause_turn':
      return true;
    case 'max_tokens':
    case 'schema_enforcement_failed':
      return false;
    case 'model_context_window_exceeded':
      throw new PromptRejected('too_long', 'The reply ran past the context window.');
    case 'refusal': {
      const category = stop_details?.category ? ` (category: ${stop_details.category})` : '';
      throw new Stopped('error', `The model refused to go on${category}. Reword the request, or try another model.`);
    }
    default:
      throw new Stopped('error', `The model stopped for a reason that Patchbay does not know: ${String(stop_reason)}.`);
  }
}
