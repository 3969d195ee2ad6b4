import type {
  Response,
  ResponseInputItem,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { NO_ANSWER, parseInput, wellFormed, type Ending, type Reply } from '../messages.js';
import { meterOf } from '../openai-sdk/content.js';
import { errorInStream, WrongProtocol } from '../openai-sdk/errors.js';
import type { ReplyBuilder } from '../openai-sdk/streaming.js';

const INCOMPLETE: Record<string, Ending> = { max_output_tokens: 'output_limit', content_filter: 'refusal' };

export function assistantMessage(text: string): ResponseInputItem {
  return { type: 'message', role: 'assistant', content: text };
}

export class ResponsesReply implements ReplyBuilder<ResponseStreamEvent> {
  readonly #items: ResponseOutputItem[] = [];
  #last: Response | undefined;

  add(event: ResponseStreamEvent): number {
    if ('choices' in event || (event.type as string) === 'message_start') throw new WrongProtocol();
    if (event.type === 'error') throw errorInStream(event);
    if (event.type === 'response.failed')
      throw errorInStream(event.response.error ?? { message: 'The response failed' });
    // Only this event is sure to hold an item's reasoning.
    if (event.type === 'response.output_item.done') this.#items.push(event.item);
    if (event.type === 'response.completed' || event.type === 'response.incomplete') this.#last = event.response;
    return 'delta' in event && typeof event.delta === 'string' ? event.delta.length : 0;
  }

  finish(): Reply | undefined {
    if (!this.#last) return undefined;
    const { usage, status, output, incomplete_details } = this.#last;
    const items = wellFormed(this.#items.length > 0 ? this.#items : (output ?? []));
    const parts = items.flatMap((item) => (item.type === 'message' ? item.content : []));
    const text = parts.flatMap((part) => (part.type === 'output_text' ? part.text : [])).join('\n');
    const calls = items
      .filter((item) => item.type === 'function_call')
      .map((call) => ({ id: call.call_id, name: call.name, input: parseInput(call.arguments) }));
    const reason = status === 'incomplete' ? (incomplete_details?.reason ?? status) : undefined;
    const hasRefused = parts.some(({ type }) => type === 'refusal');
    const cache: { cached_tokens?: number; cache_write_tokens?: number } | undefined = usage?.input_tokens_details;
    const echo = text.trim() || calls.length > 0 ? items : [assistantMessage(NO_ANSWER)];
    return {
      turn: { role: 'assistant', text, calls, echo },
      ending: hasRefused ? 'refusal' : reason ? (INCOMPLETE[reason] ?? 'malformed') : 'answer',
      reason,
      hasBrokenCall: calls.some(({ input }) => input === undefined),
      ...meterOf({
        input: usage?.input_tokens,
        cacheRead: cache?.cached_tokens,
        cacheWrite: cache?.cache_write_tokens,
        output: usage?.output_tokens,
        total: usage?.total_tokens,
      }),
    };
  }
}
