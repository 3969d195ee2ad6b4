// What passed between the action and the scripted model, in the forms that tests ask about.
import { type MessagesRequest, textOf } from '../../src/demo/model/request.js';
import type { Exchange } from '../../src/demo/model/server.js';

export interface ToolResult {
  tool: string;
  text: string;
  isError: boolean;
}

export interface Conversation {
  requests: MessagesRequest[];
  /** All the text of the first request. */
  prompt: string;
  /** The results that reached the model, in the order of their calls. */
  results: ToolResult[];
  /** What the API billed, in tokens. */
  tokens: { input: number; cacheWrite: number; cacheRead: number; output: number };
  /** The same in dollars, at the default model's prices. */
  billedUsd: number;
}

/** The system prompt and every message. */
export function requestText({ system, messages }: MessagesRequest): string {
  return [system, ...messages.map(({ content }) => content)].map(textOf).join('\n');
}

/** What the action said last. */
export function lastMessage(request: MessagesRequest | undefined): string {
  return textOf(request?.messages.at(-1)?.content);
}

export function conversationOf(exchanges: Exchange[]): Conversation {
  const requests = exchanges.map(({ request }) => request);
  const replies = exchanges.flatMap(({ message }) => message ?? []);
  const sent = requests.flatMap(({ messages }) => messages.flatMap(({ content }) => content));
  const resultsById = new Map(sent.map((block) => [block.tool_use_id, block]));

  const results = replies
    .flatMap(({ content }) => content.filter((block) => block.type === 'tool_use'))
    .flatMap(({ id, name }) => {
      const result = resultsById.get(id);
      return result ? { tool: name, text: textOf([result]), isError: result.is_error ?? false } : [];
    });

  const tokens = { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 };
  let hourLongWrites = 0;
  for (const { usage } of replies) {
    tokens.input += usage.input_tokens;
    tokens.cacheWrite += usage.cache_creation_input_tokens;
    tokens.cacheRead += usage.cache_read_input_tokens;
    tokens.output += usage.output_tokens;
    hourLongWrites += usage.cache_creation.ephemeral_1h_input_tokens;
  }
  const writeCost = (tokens.cacheWrite - hourLongWrites) * 5 + hourLongWrites * 8;
  const billedUsd = (tokens.input * 4 + writeCost + tokens.cacheRead * 0.2 + tokens.output * 20) / 1e6;

  return { requests, prompt: requests[0] ? requestText(requests[0]) : '', results, tokens, billedUsd };
}
