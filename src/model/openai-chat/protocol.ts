// OpenAI's Chat Completions API, as other vendors and local servers speak it.
import type { ChatCompletionContentPart, ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { ProviderAccess } from '../access.js';
import type { Image, Text, Turn } from '../messages.js';
import { openAiClient } from '../openai-sdk/client.js';
import { cacheKey, dataUrl, resultText } from '../openai-sdk/content.js';
import { streamingProtocol } from '../openai-sdk/streaming.js';
import type { Protocol } from '../protocol.js';
import { markedLifetime, withCacheMarks } from './cache-marks.js';
import { ChatReply } from './reply.js';

/** Other models get no effort: servers differ on what it means, and some turn thinking on for it. */
const TAKES_EFFORT = /(^|\/)(gpt-([5-9]|oss)|o\d|gemini-(2\.5|[3-9]))/;
/** Only OpenAI's own models take a cache key, and Gemini refuses a field that it does not know. */
const OPENAI_MODEL = /(^|\/)(gpt-\d|o\d)/;
/** On Azure the model's name is that of a deployment. */
const OPENAI_HOST = /(^|\.)openai(\.azure)?\.com$/;

function partOf(block: Text | Image): ChatCompletionContentPart {
  return block.type === 'text' ? block : { type: 'image_url', image_url: { url: dataUrl(block) } };
}

function messagesOf(turn: Turn): ChatCompletionMessageParam[] {
  if (turn.role === 'assistant')
    return [(turn.echo as ChatCompletionMessageParam | undefined) ?? { role: 'assistant', content: turn.text }];
  const results = turn.content
    .filter((block) => block.type === 'result')
    .map((result) => ({ role: 'tool' as const, tool_call_id: result.callId, content: resultText(result) }));
  const blocks = turn.content.filter((block) => block.type !== 'result');
  if (blocks.length === 0) return results;
  // Servers with no vision may take only a string.
  const isText = blocks.every((block) => block.type === 'text');
  const content = isText ? blocks.map(({ text }) => text).join('\n\n') : blocks.map(partOf);
  return [...results, { role: 'user', content }];
}

/** Once it has reasoned, DeepSeek wants the field on every turn of the model's, even one that had none. */
function withReasoningField(
  messages: (ChatCompletionMessageParam & { reasoning_content?: unknown })[],
): typeof messages {
  if (!messages.some((message) => 'reasoning_content' in message)) return messages;
  return messages.map((message) =>
    message.role === 'assistant' ? { ...message, reasoning_content: message.reasoning_content ?? '' } : message,
  );
}

export function chatProtocol(access: ProviderAccess): Protocol {
  const { chat, baseURL } = openAiClient(access);
  const isOpenAi = (model: string): boolean => OPENAI_MODEL.test(model) || OPENAI_HOST.test(new URL(baseURL).hostname);
  return streamingProtocol({
    name: "OpenAI's Chat Completions",
    otherwise: "For OpenAI's Responses set `provider: openai`, and for Anthropic's Messages `provider: anthropic`.",
    firstEffort: ({ profile, effort }) => (TAKES_EFFORT.test(profile.id) ? effort : undefined),
    newReply: (request, dialect) => new ChatReply(markedLifetime(request, dialect)),
    open(request, dialect, maxTokens) {
      const { profile, prompt, signal } = request;
      const { effort, limitName, asksForUsage, takesCacheKey } = dialect;
      return chat.completions.create(
        {
          model: profile.id,
          tools: prompt.tools?.map(({ name, description, input_schema }) => {
            return { type: 'function', function: { name, description, parameters: input_schema } };
          }),
          messages: withCacheMarks(
            [{ role: 'system', content: prompt.system }, ...withReasoningField(prompt.turns.flatMap(messagesOf))],
            markedLifetime(request, dialect),
          ),
          [limitName]: maxTokens,
          ...(effort && { reasoning_effort: effort }),
          ...(asksForUsage && { stream_options: { include_usage: true } }),
          ...(takesCacheKey && isOpenAi(profile.id) && { prompt_cache_key: cacheKey(prompt) }),
          stream: true,
        },
        { signal },
      );
    },
  });
}
