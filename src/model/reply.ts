// What the SDK's finished message does not say outright.
import type { Message, MessageStreamEvent } from '@anthropic-ai/sdk/resources/messages';
import type { BilledTokens, CacheLifetime } from './catalog.js';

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

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The calls' inputs as they were streamed. The SDK completes broken JSON, and a gateway may call any stop `end_turn`. */
export class CallInputs {
  readonly #byBlock = new Map<number, string>();

  add(event: MessageStreamEvent): void {
    if (event.type !== 'content_block_delta' || event.delta.type !== 'input_json_delta') return;
    this.#byBlock.set(event.index, (this.#byBlock.get(event.index) ?? '') + event.delta.partial_json);
  }

  get areWhole(): boolean {
    return [...this.#byBlock.values()].every((text) => !text.trim() || isJson(text));
  }
}
