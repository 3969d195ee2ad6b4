import { promptSize, type CacheLifetime } from '../model/catalog.js';
import type { Block, Prompt, Reply, ToolDefinition, Turn } from '../model/messages.js';

/** Above what an API charges for its framing of tools, and for the largest image. */
const FRAMING_TOKENS = 1000;
const IMAGE_TOKENS = 6000;
/** The same for the framing of one call or result. */
const BLOCK_TOKENS = 30;

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** A conversation that only ever grows. Editing it would miss the cache and unbind its reasoning. */
export class History {
  readonly turns: Turn[] = [];
  #countedTokens = FRAMING_TOKENS;
  #uncountedBytes: number;

  constructor(
    private readonly system: string,
    private readonly tools: ToolDefinition[],
  ) {
    this.#uncountedBytes = bytesOf([system, tools]);
  }

  /** No tokenizer makes more than a token of a byte. */
  get tokenBound(): number {
    return this.#countedTokens + this.#uncountedBytes;
  }

  get tokenEstimate(): number {
    return this.#countedTokens + Math.ceil(this.#uncountedBytes / 3);
  }

  get hasImages(): boolean {
    return this.turns.some((turn) => turn.role === 'user' && turn.content.some(({ type }) => type === 'image'));
  }

  addUser(content: Block[]): void {
    this.turns.push({ role: 'user', content });
    for (const block of content) {
      if (block.type === 'image') this.#countedTokens += IMAGE_TOKENS;
      else this.#uncountedBytes += bytesOf(block);
    }
  }

  addReply({ turn, tokens }: Reply): void {
    this.turns.push(turn);
    const isCounted = promptSize(tokens) > 0;
    if (isCounted) [this.#countedTokens, this.#uncountedBytes] = [promptSize(tokens) + tokens.output, 0];
    this.#uncountedBytes +=
      bytesOf(isCounted ? [turn.text, turn.calls] : turn.echo) + BLOCK_TOKENS * (turn.calls.length + 1);
  }

  /** Takes the turn of a reply that was discarded, so that the roles go on alternating. */
  addPlaceholder(text: string): void {
    this.turns.push({ role: 'assistant', text, calls: [] });
    this.#uncountedBytes += bytesOf(text) + BLOCK_TOKENS;
  }

  prompt(cache: CacheLifetime): Prompt {
    return { system: this.system, tools: this.tools, turns: [...this.turns], cache };
  }
}
