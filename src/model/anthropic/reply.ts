import type {
  ContentBlock,
  ContentBlockParam,
  Message,
  MessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { BilledTokens, CacheLifetime } from '../catalog.js';
import { NO_ANSWER, parseInput, textBlock, wellFormed, type Ending, type Reply } from '../messages.js';

const ENDINGS: Record<string, Ending> = {
  end_turn: 'answer',
  stop_sequence: 'answer',
  tool_use: 'calls',
  pause_turn: 'pause',
  max_tokens: 'output_limit',
  model_context_window_exceeded: 'window',
  schema_enforcement_failed: 'malformed',
  refusal: 'refusal',
};

/** Gateways may not split cache writes by lifetime. What is not accounted for has the lifetime that was asked for. */
export function tokensOf({ usage }: Pick<Message, 'usage'>, asked: CacheLifetime): BilledTokens {
  const cacheWrite = usage.cache_creation_input_tokens ?? 0;
  const { ephemeral_5m_input_tokens: short, ephemeral_1h_input_tokens: long } = usage.cache_creation ?? {};
  const hourLong = Math.max(long ?? 0, asked === '1h' ? cacheWrite - (short ?? 0) : 0);
  return {
    input: usage.input_tokens ?? 0,
    cacheWrite,
    hourLongWrites: Math.min(cacheWrite, hourLong),
    cacheRead: usage.cache_read_input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
  };
}

/** The calls' inputs as they were streamed. The SDK completes broken JSON, and a gateway may call any stop `end_turn`. */
export class CallInputs {
  readonly #byBlock = new Map<number, string>();

  add(event: MessageStreamEvent): void {
    if (event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return;
    this.#byBlock.set(event.index, (this.#byBlock.get(event.index) ?? '') + event.delta.partial_json);
  }

  get areWhole(): boolean {
    return [...this.#byBlock.values()].every((text) => parseInput(text) !== undefined);
  }
}

/** A whole reply as it must be sent back: thinking untouched, and nothing that the API would refuse in a request. */
function echoOf({ content }: Message): ContentBlockParam[] {
  const blocks = content.flatMap((block: ContentBlock): ContentBlockParam[] => {
    if (block.type === 'text') return block.text.trim() ? [textBlock(block.text)] : [];
    if (block.type !== 'tool_use') return [block as ContentBlockParam];
    return [{ type: 'tool_use', id: block.id, name: block.name, input: wellFormed(block.input ?? {}) }];
  });
  const last = blocks.at(-1)?.type;
  return last === 'text' || last === 'tool_use' ? blocks : [...blocks, textBlock(NO_ANSWER)];
}

export function replyOf(message: Message, inputs: CallInputs, asked: CacheLifetime): Reply {
  const { content, stop_reason, stop_details } = message;
  const echo = echoOf(message);
  const text = content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  const calls = echo.filter((block) => block.type === 'tool_use').map(({ id, name, input }) => ({ id, name, input }));
  const tokens = tokensOf(message, asked);
  return {
    turn: { role: 'assistant', text, calls, echo },
    ending: ENDINGS[String(stop_reason)] ?? 'unknown',
    reason: stop_reason === 'refusal' ? (stop_details?.category ?? undefined) : String(stop_reason),
    hasBrokenCall: !inputs.areWhole,
    tokens,
    isMetered: tokens.output > 0 || content.length === 0,
  };
}
