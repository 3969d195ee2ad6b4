// OpenAI's Responses API, from OpenAI or Azure.
import type { ResponseInputContent, ResponseInputItem } from 'openai/resources/responses/responses';
import type { ReasoningEffort } from 'openai/resources/shared';
import type { ProviderAccess } from '../access.js';
import type { Image, Text, Turn } from '../messages.js';
import { openAiClient } from '../openai-sdk/client.js';
import { cacheKey, dataUrl, resultText } from '../openai-sdk/content.js';
import { streamingProtocol } from '../openai-sdk/streaming.js';
import type { Protocol } from '../protocol.js';
import { assistantMessage, ResponsesReply } from './reply.js';

function partOf(block: Text | Image): ResponseInputContent {
  if (block.type === 'text') return { type: 'input_text', text: block.text };
  return { type: 'input_image', image_url: dataUrl(block), detail: 'high' };
}

function itemsOf(turn: Turn): ResponseInputItem[] {
  if (turn.role === 'assistant') return (turn.echo as ResponseInputItem[] | undefined) ?? [assistantMessage(turn.text)];
  const items = turn.content
    .filter((block) => block.type === 'result')
    .map((result): ResponseInputItem => {
      return { type: 'function_call_output', call_id: result.callId, output: resultText(result) };
    });
  const content = turn.content.filter((block) => block.type !== 'result').map(partOf);
  return content.length > 0 ? [...items, { role: 'user', content }] : items;
}

export function responsesProtocol(access: ProviderAccess): Protocol {
  const { responses } = openAiClient(access);
  return streamingProtocol({
    name: "OpenAI's Responses",
    otherwise:
      "For Chat Completions set `provider: openai-compatible`, and for Anthropic's Messages `provider: anthropic`.",
    firstEffort: ({ effort }) => effort,
    newReply: () => new ResponsesReply(),
    open: ({ profile, prompt, signal }, { effort, asksForReasoning, takesCacheKey }, maxTokens) =>
      responses.create(
        {
          model: profile.id,
          instructions: prompt.system,
          // Strict schemas cannot have optional inputs.
          tools: prompt.tools?.map(({ name, description, input_schema }) => {
            return { type: 'function', name, description, parameters: input_schema, strict: false };
          }),
          input: prompt.turns.flatMap(itemsOf),
          max_output_tokens: maxTokens,
          ...(effort && { reasoning: { effort: effort as ReasoningEffort } }),
          // The vendor keeps nothing, so the reasoning travels with the conversation.
          store: false,
          ...(asksForReasoning && { include: ['reasoning.encrypted_content'] }),
          ...(takesCacheKey && { prompt_cache_key: cacheKey(prompt) }),
          stream: true,
        },
        { signal },
      ),
  });
}
