import { randomUUID } from 'node:crypto';
import type { ChatCompletionChunk } from 'openai/resources/chat/completions';
import type { CacheLifetime } from '../catalog.js';
import { NO_ANSWER, parseInput, wellFormed, type Ending, type Reply } from '../messages.js';
import { meterOf } from '../openai-sdk/content.js';
import { errorInStream, WrongProtocol } from '../openai-sdk/errors.js';
import type { ReplyBuilder } from '../openai-sdk/streaming.js';
import { mergeDelta } from './deltas.js';

type Delta = ChatCompletionChunk.Choice.Delta;
type ChatUsage = ChatCompletionChunk['usage'] & {
  prompt_tokens_details?: { cache_write_tokens?: number };
  /** DeepSeek's name for cached tokens. */
  prompt_cache_hit_tokens?: number;
  /** LiteLLM's name for cache writes. */
  cache_creation_input_tokens?: number;
  /** OpenRouter's, in US dollars. */
  cost?: unknown;
};

const ENDINGS: [RegExp, Ending][] = [
  [/^(stop|eos|end_turn)$/i, 'answer'],
  [/^(tool_calls|function_call)$/, 'calls'],
  [/^(length|max_tokens)$/i, 'output_limit'],
  [/^model_(length|context_window_exceeded)$/, 'window'],
  [/malformed/i, 'malformed'],
  [/content_filter|safety|refusal/i, 'refusal'],
];
/** OpenRouter's and DeepSeek's words for a failure in mid-stream. */
const FAILURES = ['error', 'insufficient_system_resource'];

/** A call needs an id to be answered, and its index belongs to the stream. */
function wholeCall({
  index: _index,
  ...call
}: ChatCompletionChunk.Choice.Delta.ToolCall): typeof call & { id: string } {
  const id = call.id || `call_${randomUUID().slice(0, 8)}`;
  return { ...call, id, type: 'function', function: { ...call.function, arguments: call.function?.arguments || '{}' } };
}

export class ChatReply implements ReplyBuilder<ChatCompletionChunk> {
  #message: Record<string, unknown> = {};
  #reason: string | undefined;
  #usage: ChatUsage | undefined;

  /** `marked` is the lifetime of the cache that the request asked Claude to write. */
  constructor(private readonly marked?: CacheLifetime) {}

  add(chunk: ChatCompletionChunk): number {
    if ('type' in chunk && /^(response\.|message_start)/.test(String(chunk.type))) throw new WrongProtocol();
    const { delta, finish_reason } = chunk.choices?.[0] ?? {};
    this.#usage = chunk.usage ?? this.#usage;
    this.#reason = finish_reason || this.#reason;
    if (this.#reason && FAILURES.includes(this.#reason))
      throw errorInStream({ message: `The reply ended with ${this.#reason}` });
    this.#message = mergeDelta(this.#message, delta ?? {});
    return (delta?.content?.length ?? 0) + (delta?.tool_calls?.[0]?.function?.arguments?.length ?? 0);
  }

  finish(): Reply | undefined {
    const reason = this.#reason;
    if (!reason) return undefined;
    const { tool_calls, refusal, ...message } = wellFormed(this.#message) as Delta;
    const sent = (tool_calls ?? []).map(wholeCall);
    const calls = sent.map(({ id, function: called }) => {
      return { id, name: called?.name ?? '', input: parseInput(called?.arguments ?? '') };
    });
    const text = typeof message.content === 'string' ? message.content : '';
    const said = sent.length > 0 ? { content: text, tool_calls: sent } : { content: text.trim() ? text : NO_ANSWER };
    return {
      turn: { role: 'assistant', text, calls, echo: { ...message, role: 'assistant', ...said } },
      ending: refusal ? 'refusal' : (ENDINGS.find(([words]) => words.test(reason))?.[1] ?? 'unknown'),
      reason: refusal ? undefined : reason,
      hasBrokenCall: calls.some(({ input }) => input === undefined),
      ...this.#cost(),
    };
  }

  #cost(): Pick<Reply, 'tokens' | 'isMetered' | 'statedUsd'> {
    const usage = this.#usage;
    const statedUsd = typeof usage?.cost === 'number' ? usage.cost : undefined;
    const written = usage?.prompt_tokens_details?.cache_write_tokens ?? usage?.cache_creation_input_tokens;
    const { tokens, isMetered } = meterOf({
      input: usage?.prompt_tokens,
      cacheRead: usage?.prompt_tokens_details?.cached_tokens ?? usage?.prompt_cache_hit_tokens,
      cacheWrite: written,
      output: usage?.completion_tokens,
      total: usage?.total_tokens,
    });
    if (!this.marked) return { tokens, isMetered, statedUsd };
    // A write costs more than plain input, so where the server does not count them, all that was not read is one.
    const billed = typeof written === 'number' ? tokens : { ...tokens, input: 0, cacheWrite: tokens.input };
    const hourLongWrites = this.marked === '1h' ? billed.cacheWrite : 0;
    return { tokens: { ...billed, hourLongWrites }, isMetered, statedUsd };
  }
}
