// The requests that the Messages API answers with a 400. Each rule yields what is wrong.
import { type MessagesRequest, type Prefix, textOf } from './request.js';

export interface Limits {
  contextTokens: number;
  outputTokens: number;
}

const isSmallModel = (model: string): boolean => model.includes('haiku-4-5');

export function limitsOf(model: string): Limits {
  return isSmallModel(model)
    ? { contextTokens: 200_000, outputTokens: 64_000 }
    : { contextTokens: 1_000_000, outputTokens: 128_000 };
}

function thinkingTypesOf(model: string): string[] {
  if (isSmallModel(model)) return ['enabled', 'disabled'];
  if (/-4-6/.test(model)) return ['adaptive', 'enabled', 'disabled'];
  return /(opus|sonnet)-5-\d|fable/.test(model) ? ['adaptive'] : ['adaptive', 'disabled'];
}

function* parameters(request: MessagesRequest): Generator<string> {
  const { model, thinking, max_tokens, tool_choice } = request;
  const effort = request.output_config?.effort;
  const budget = thinking?.budget_tokens ?? 0;
  for (const name of ['temperature', 'top_p', 'top_k']) if (name in request) yield `${name} is not supported`;
  if (max_tokens > limitsOf(model).outputTokens) yield `max_tokens: ${max_tokens} is more than ${model} can write`;
  if (thinking && !thinkingTypesOf(model).includes(thinking.type)) yield `${model} has no ${thinking.type} thinking`;
  if (thinking?.type === 'enabled' && (budget < 1024 || budget >= max_tokens)) yield 'budget_tokens is out of range';
  if (effort && (isSmallModel(model) || (effort === 'xhigh' && /-4-6/.test(model)))) {
    yield `${model} does not support effort ${effort}`;
  }
  if (/^(any|tool)$/.test(tool_choice?.type ?? '') && /(opus|sonnet|fable)-5-\d/.test(model)) {
    yield `${model} cannot be forced to use a tool`;
  }
}

function* tools(request: MessagesRequest): Generator<string> {
  const names = request.tools.map(({ name }) => name);
  for (const [index, { name, input_schema }] of request.tools.entries()) {
    if (names.indexOf(name) < index) yield `tools: ${name} is defined twice`;
    for (const keyword of ['oneOf', 'anyOf', 'allOf']) {
      if (keyword in input_schema) yield `tools: ${name} has ${keyword} at the top of its schema`;
    }
  }
}

function* conversation({ messages }: MessagesRequest, paused: boolean): Generator<string> {
  const usedIds = new Set<string | undefined>();
  if (messages.at(-1)?.role !== 'user' && !paused) yield 'the conversation must end with a user message';

  for (const [index, { role, content }] of messages.entries()) {
    const at = `messages.${index}`;
    const previous = messages[index - 1]?.content ?? [];
    const waiting = new Set(previous.filter(({ type }) => type === 'tool_use').map(({ id }) => id));
    if (content.length === 0) yield `${at}: content is empty`;
    if (role === 'assistant' && content.at(-1)?.type === 'thinking') yield `${at}: the final block cannot be thinking`;

    for (const block of content) {
      if (block.type === 'text' && !block.text?.trim()) yield `${at}: a text block is empty`;
      if (block.type === 'tool_use') {
        if (usedIds.has(block.id)) yield `${at}: tool_use id ${block.id} is used twice`;
        usedIds.add(block.id);
      }
      if (block.type !== 'tool_result') {
        if (waiting.size > 0) yield `${at}: every tool_result must come before other content`;
      } else if (!waiting.delete(block.tool_use_id)) {
        yield `${at}: tool_result ${block.tool_use_id} answers no tool_use of the message before`;
      } else if (block.is_error && (!textOf([block]) || block.content?.some(({ type }) => type !== 'text'))) {
        yield `${at}: an error result must be text, and not empty`;
      }
    }
    for (const id of waiting) yield `${at}: tool_use ${id} has no tool_result`;
  }
}

function* caching(prefixes: Prefix[]): Generator<string> {
  const lifetimes = prefixes.flatMap(({ ttl }) => ttl ?? []);
  if (lifetimes.length > 4) yield `at most 4 blocks may have cache_control, not ${lifetimes.length}`;
  if (lifetimes.join().includes('5m,1h')) yield 'a 1h cache_control cannot follow a 5m one';
}

/** The stand-in signs a thinking block with the digest of all that came before it. */
function* thinking(request: MessagesRequest, prefixes: Prefix[]): Generator<string> {
  if (request.thinking?.block_binding?.prefix_mismatch_behavior === 'drop_block') return;
  for (const [index, { signature }] of prefixes.entries()) {
    if (signature !== undefined && signature !== prefixes[index - 1]?.digest) {
      yield 'Invalid signature in thinking block. The block is bound to a different conversation';
    }
  }
}

function* encoding(value: unknown): Generator<string> {
  if (typeof value === 'string' && !value.isWellFormed()) yield 'the body is not valid JSON: half a surrogate pair';
  if (typeof value === 'object' && value) for (const inner of Object.values(value)) yield* encoding(inner);
}

/** `paused`: the last reply ended in `pause_turn`, so it may be sent back with nothing after it. */
export function violations(request: MessagesRequest, prefixes: Prefix[], paused: boolean): string[] {
  return [
    ...encoding(request),
    ...parameters(request),
    ...tools(request),
    ...conversation(request, paused),
    ...caching(prefixes),
    ...thinking(request, prefixes),
  ];
}
