import type {
  ContentBlock,
  ContentBlockParam,
  ImageBlockParam,
  Message,
  Tool,
} from '@anthropic-ai/sdk/resources/messages';
import type { Tokens } from '../journal/events.js';
import { promptSize, type CacheLifetime } from '../model/catalog.js';
import type { Prompt } from '../model/client.js';

export type Block = ContentBlockParam;

export interface Turn {
  role: 'user' | 'assistant';
  content: Block[];
}

/** Above what the API charges for its framing of tools, and for the largest image. */
const FRAMING_TOKENS = 1000;
const IMAGE_TOKENS = 6000;

export const textBlock = (text: string): Block => ({ type: 'text', text: text.toWellFormed() });
export const isImage = (block: Block): block is ImageBlockParam => block.type === 'image';
const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

function wellFormed(input: unknown): unknown {
  const fix = (_key: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value);
  return JSON.parse(JSON.stringify(input ?? {}), fix);
}

/** A whole reply as it must be sent back: thinking untouched, and nothing that the API would refuse in a request. */
function echoOf({ content }: Message): Block[] {
  const blocks = content.flatMap((block: ContentBlock): Block[] => {
    if (block.type === 'text') return block.text.trim() ? [textBlock(block.text)] : [];
    if (block.type !== 'tool_use') return [block as Block];
    return [{ type: 'tool_use', id: block.id, name: block.name, input: wellFormed(block.input) }];
  });
  const last = blocks.at(-1)?.type;
  return last === 'text' || last === 'tool_use' ? blocks : [...blocks, textBlock('(No answer.)')];
}

/** A conversation that only ever grows. Editing it would miss the cache and unbind its thinking blocks. */
export class History {
  readonly turns: Turn[] = [];
  #countedTokens = FRAMING_TOKENS;
  #uncountedBytes: number;

  constructor(
    private readonly system: string,
    private readonly tools: Tool[],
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

  addUser(content: Block[]): void {
    this.turns.push({ role: 'user', content });
    for (const block of content) {
      if (isImage(block)) this.#countedTokens += IMAGE_TOKENS;
      else this.#uncountedBytes += bytesOf(block);
    }
  }

  addReply(message: Message, tokens: Tokens): Block[] {
    const content = echoOf(message);
    this.turns.push({ role: 'assistant', content });
    if (promptSize(tokens) > 0) [this.#countedTokens, this.#uncountedBytes] = [promptSize(tokens) + tokens.output, 0];
    this.#uncountedBytes += bytesOf(content.filter(({ type }) => type === 'text' || type === 'tool_use'));
    return content;
  }

  /** Takes the turn of a reply that was discarded, so that the roles go on alternating. */
  addPlaceholder(text: string): void {
    const content = [textBlock(text)];
    this.turns.push({ role: 'assistant', content });
    this.#uncountedBytes += bytesOf(content);
  }

  /** The previous request's end is marked too, since a mark looks back only 20 blocks and a turn may have more. */
  prompt(lifetime: CacheLifetime): Prompt {
    const mark = { cache_control: { type: 'ephemeral', ...(lifetime === '1h' && { ttl: lifetime }) } } as const;
    const marked = [this.turns.length - 1, this.turns.length - 3];
    const messages = this.turns.map(({ role, content }, index) => {
      if (role !== 'user' || !marked.includes(index)) return { role, content };
      return { role, content: content.with(-1, { ...content.at(-1), ...mark } as Block) };
    });
    return { tools: this.tools, system: [{ type: 'text', text: this.system, ...mark }], messages };
  }
}
