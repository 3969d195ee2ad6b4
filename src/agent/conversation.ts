import type { Message, Tool } from '@anthropic-ai/sdk/resources/messages';
import type { Journal } from '../journal/journal.js';
import { Stopped } from '../model/budget.js';
import type { ModelClient } from '../model/client.js';
import { PromptRejected } from '../model/failures.js';
import { paragraphs } from '../text/format.js';
import { summaryForRestart } from './compaction.js';
import { History, isImage, textBlock, type Block } from './history.js';

export interface ConversationConfig {
  /** `main`, or the name of a subagent. */
  name: string;
  system: string;
  tools: Tool[];
  /** The task, in at most about this many characters. */
  firstMessage(characters: number): Block[];
  /** What the harness knows of the work so far. A restart keeps it, whatever the summary forgets. */
  progress?(): Promise<string>;
}

const USUAL_REPLY_TOKENS = 32_000;
const MOST_DISCARDS = 4;
/** Past this a turn costs more than starting again does, however large the window. */
const LONGEST_WORTHWHILE_TOKENS = 250_000;

/** Gets whole replies from the model, within its context window. */
export class Conversation {
  #history: History;
  #firstMessageTokens = 0;
  #windowLimit = Infinity;
  #allowsImages = true;
  /** The summary that the current history began with. */
  #summary = '';

  constructor(
    private readonly model: ModelClient,
    private readonly journal: Journal,
    private readonly config: ConversationConfig,
  ) {
    this.#history = new History(config.system, config.tools);
    journal.emit({ type: 'message', agent: config.name, role: 'system', text: config.system });
  }

  get tokenEstimate(): number {
    return this.#history.tokenEstimate;
  }

  /** The first message carries the task. */
  say(blocks: Block[]): void {
    const isFirst = this.#history.turns.length === 0;
    const task = isFirst
      ? this.config.firstMessage(this.#window).filter((block) => this.#allowsImages || !isImage(block))
      : [];
    const content = [...task, ...blocks].map((block) => {
      if (block.type !== 'text') return block;
      const text = this.journal.redactor.redact(block.text);
      this.journal.emit({ type: 'message', agent: this.config.name, role: 'user', text });
      return textBlock(text);
    });
    this.#history.addUser(content);
    if (!isFirst) return;
    this.#firstMessageTokens = this.tokenEstimate;
    this.#summary = paragraphs(...blocks.map((block) => block.type === 'text' && block.text));
  }

  /** The next reply that is whole. A cut-off call parses as valid input with fields missing, so it must never run. */
  async next(): Promise<{ message: Message; content: Block[] }> {
    let wantedTokens = USUAL_REPLY_TOKENS;
    let problem = '';
    for (let discarded = 0; discarded < MOST_DISCARDS; discarded++) {
      if (this.#isLong) await this.#restart();
      try {
        const history = this.#history;
        const room = Math.max(4096, this.#window - history.tokenEstimate);
        const request = {
          prompt: history.prompt(),
          promptBound: history.tokenBound,
          wantedTokens: Math.min(wantedTokens, room),
        };
        const { message, tokens, wasShrunk } = await this.model.send(request);
        if (isWhole(message)) return { message, content: history.addReply(message, tokens) };
        if (message.stop_reason === 'max_tokens' && wasShrunk) throw this.model.budget.outOfMoney();
        if (message.stop_reason === 'max_tokens') wantedTokens *= 2;
        problem = `The reply ended with ${message.stop_reason}.`;
      } catch (error) {
        if (!(error instanceof PromptRejected)) throw error;
        problem = error.message;
        await this.#adaptTo(error);
      }
      this.journal.emit({ type: 'detail', text: `Asking again. ${problem}` });
    }
    throw new Stopped(
      'error',
      `${MOST_DISCARDS} requests in a row gave no usable reply. Ask for less at once. ${problem}`,
    );
  }

  get #window(): number {
    return Math.min(this.model.profile.contextTokens, this.#windowLimit);
  }

  /** Restarting helps only once the conversation has grown well past its own first message. */
  get #isLong(): boolean {
    const limit = Math.min(this.#window * 0.7, LONGEST_WORTHWHILE_TOKENS);
    return this.tokenEstimate > Math.max(limit, this.#firstMessageTokens + limit / 4);
  }

  async #adaptTo({ why, message }: PromptRejected): Promise<void> {
    if (why === 'image') {
      const hasImages = this.#history.turns[0]?.content.some(isImage);
      if (!hasImages) throw new Stopped('error', `The model API failed: ${message}`);
      this.#allowsImages = false;
      this.journal.emit({ type: 'notice', text: 'The model API rejected an image, so the model was shown none.' });
    } else {
      const stated = Number(/> (\d+) maximum/.exec(message)?.[1]) || Infinity;
      this.#windowLimit = Math.floor(stated < this.#window ? stated : Math.min(this.#window, this.tokenEstimate) * 0.8);
      this.#windowLimit = Math.max(this.#windowLimit, 8000);
    }
    await this.#restart();
  }

  async #restart(): Promise<void> {
    const { turns } = this.#history;
    const { model, journal, config } = this;
    const summary =
      turns.length > 1
        ? paragraphs(await summaryForRestart(model, journal, turns, this.#window), await config.progress?.())
        : this.#summary;
    this.#history = new History(config.system, config.tools);
    this.say(summary ? [textBlock(summary)] : []);
  }
}

/** False if the reply is worth asking for again. Throws if it is not. */
function isWhole({ stop_reason, stop_details }: Message): boolean {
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
