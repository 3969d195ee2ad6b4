import type { Journal } from '../journal/journal.js';
import { Stopped } from '../model/budget.js';
import type { ModelClient } from '../model/client.js';
import { PromptRejected } from '../model/failures.js';
import { textBlock, type Block, type Reply, type ToolDefinition } from '../model/messages.js';
import { paragraphs } from '../text/format.js';
import { CacheClock } from './cache-clock.js';
import { summaryForRestart } from './compaction.js';
import { History } from './history.js';

export interface ConversationConfig {
  /** `main`, or the name of a subagent. */
  name: string;
  system: string;
  tools: ToolDefinition[];
  /** The task, in at most about this many characters. */
  firstMessage(characters: number): Block[];
  /** What the harness knows of the work so far. A restart keeps it, whatever the summary forgets. */
  progress?(): Promise<string>;
}

const USUAL_REPLY_TOKENS = 32_000;
const LEAST_ROOM_TOKENS = 4096;
const SMALLEST_WINDOW_TOKENS = 8000;
const MAX_DISCARDS = 4;
/** Past this a turn costs more than starting again does, however large the window. */
const MAX_WORTHWHILE_TOKENS = 250_000;

const WRITE_LESS =
  '[harness] Your last reply was cut off at the output limit, so it was discarded and none of its tool calls ran. ' +
  'Write less at once: think more briefly, make fewer calls in a turn, and build a long file in several smaller edits.';

/** Gets whole replies from the model, within its context window. */
export class Conversation {
  readonly #cache = new CacheClock();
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

  /** Which of the run's limits is close, given what the next request could cost. */
  get nearLimit(): string | undefined {
    return this.model.nearLimit(this.tokenEstimate, this.#cache.lifetime);
  }

  /** The first message carries the task. */
  say(blocks: Block[]): void {
    const isFirst = this.#history.turns.length === 0;
    const task = isFirst
      ? this.config.firstMessage(this.#window).filter((block) => this.#allowsImages || block.type !== 'image')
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
  async next(): Promise<Reply> {
    let wantedTokens = USUAL_REPLY_TOKENS;
    let problem: string | undefined;
    for (let discarded = 0; discarded < MAX_DISCARDS; discarded++) {
      if (this.#isLong) await this.#restart();
      try {
        const history = this.#history;
        const room = Math.floor(
          Math.max(Math.min(LEAST_ROOM_TOKENS, this.#window / 8), this.#window - history.tokenEstimate),
        );
        const longest = Math.min(room, this.model.profile.outputTokens);
        const cacheLifetime = this.#cache.lifetime;
        const reply = await this.model.send({
          prompt: history.prompt(cacheLifetime),
          promptBound: history.tokenBound,
          wantedTokens: Math.min(wantedTokens, longest),
        });
        this.#cache.used(reply.sentAt, cacheLifetime);
        if (reply.statedWindow) this.#limitWindow(Math.min(reply.statedWindow, this.#window));
        problem = flawOf(reply);
        if (!problem) {
          history.addReply(reply);
          return reply;
        }
        if (reply.ending === 'output_limit') {
          if (reply.wasShrunk) throw this.model.budget.outOfMoney();
          if (wantedTokens < longest) wantedTokens *= 2;
          else this.#askForLess();
        }
      } catch (error) {
        if (!(error instanceof PromptRejected)) throw error;
        problem = error.message;
        await this.#adaptTo(error);
      }
      this.journal.emit({ type: 'detail', text: `Asking again. ${problem}` });
    }
    throw new Stopped(
      'error',
      `${MAX_DISCARDS} requests in a row gave no usable reply. Ask for less at once. ${problem}`,
    );
  }

  /** With no more room to give, the same prompt would be cut off again. */
  #askForLess(): void {
    this.#history.addPlaceholder('(This reply was cut off.)');
    this.say([textBlock(WRITE_LESS)]);
  }

  get #window(): number {
    return Math.min(this.model.profile.contextTokens, this.#windowLimit);
  }

  #limitWindow(tokens: number): void {
    this.#windowLimit = Math.max(Math.floor(tokens), SMALLEST_WINDOW_TOKENS);
  }

  /** Restarting helps only once the conversation has grown well past its own first message. */
  get #isLong(): boolean {
    const limit = Math.min(this.#window * 0.7, MAX_WORTHWHILE_TOKENS);
    return this.tokenEstimate > Math.max(limit, this.#firstMessageTokens + limit / 4);
  }

  async #adaptTo({ why, message, statedTokens = Infinity }: PromptRejected): Promise<void> {
    if (why === 'cache_lifetime') {
      if (this.#cache.lifetime === '5m') throw new Stopped('error', `The model API failed: ${message}`);
      return this.#cache.forbidHour();
    }
    if (why === 'image') {
      if (!this.#history.hasImages) throw new Stopped('error', `The model API failed: ${message}`);
      this.#allowsImages = false;
      this.journal.emit({ type: 'notice', text: 'The model API rejected an image, so the model was shown none.' });
    } else {
      this.#limitWindow(statedTokens < this.#window ? statedTokens : Math.min(this.#window, this.tokenEstimate) * 0.8);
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

/** Why the reply must be asked for again, if it must. Throws if asking again would not help. */
function flawOf({ ending, reason, turn, hasBrokenCall }: Reply): string | undefined {
  switch (ending) {
    // Gateways send whole calls as an answer, so the content says whether there are any to run.
    case 'calls':
    case 'answer':
    case 'pause':
      if (hasBrokenCall) return 'The reply ended in the middle of a tool call.';
      return ending === 'calls' && turn.calls.length === 0
        ? `The reply ended with ${reason}, but held no call.`
        : undefined;
    case 'output_limit':
    case 'malformed':
      return `The reply ended with ${reason}.`;
    case 'window':
      throw new PromptRejected('too_long', 'The reply ran past the context window.');
    case 'refusal': {
      const category = reason ? ` (category: ${reason})` : '';
      const detail = `The model refused to go on${category}. Reword the request, or try another model.`;
      throw new Stopped('error', detail, 'refused');
    }
    case 'unknown':
      throw new Stopped('error', `The model stopped for a reason that Patchbay does not know: ${reason}.`);
  }
}
