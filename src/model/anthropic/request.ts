import type { ContentBlockParam, MessageCreateParams, MessageParam } from '@anthropic-ai/sdk/resources/messages';
import { effortFor } from '../catalog.js';
import { cacheMark, type Block, type Prompt, type Turn } from '../messages.js';
import type { ModelRequest } from '../protocol.js';
import type { MessagesApi } from './providers.js';

type Parameters = Pick<MessageCreateParams, 'model' | 'thinking' | 'output_config' | 'tools' | 'system' | 'messages'>;

function blockOf(block: Block): ContentBlockParam {
  switch (block.type) {
    case 'text':
      return block;
    case 'image':
      return { type: 'image', source: { type: 'base64', media_type: block.mediaType, data: block.base64 } };
    case 'result':
      return {
        type: 'tool_result',
        tool_use_id: block.callId,
        content: block.text,
        ...(block.isError && { is_error: true }),
      };
  }
}

function contentOf(turn: Turn): ContentBlockParam[] {
  if (turn.role === 'user') return turn.content.map(blockOf);
  return (turn.echo as ContentBlockParam[] | undefined) ?? [{ type: 'text', text: turn.text }];
}

/** The previous request's end is marked too, since a mark looks back only 20 blocks and a turn may have more. */
function withCacheMarks({ system, tools, turns, cache }: Prompt): Pick<Parameters, 'tools' | 'system' | 'messages'> {
  const mark = cache && cacheMark(cache);
  const marked = [turns.length - 1, turns.length - 3];
  const messages = turns.map((turn, index): MessageParam => {
    const { role } = turn;
    const content = contentOf(turn);
    if (role !== 'user' || !marked.includes(index)) return { role, content };
    return { role, content: content.with(-1, { ...content.at(-1), ...mark } as ContentBlockParam) };
  });
  return { tools, system: [{ type: 'text', text: system, ...mark }], messages };
}

export function parametersOf(api: MessagesApi, { profile, effort: wanted, prompt }: ModelRequest): Parameters {
  const effort = effortFor(profile, wanted);
  // Without pings, only a running summary tells long thinking from a dead stream. It costs no more.
  const display = api.lacksPings && ({ display: 'summarized' } as const);
  return {
    ...(api.fieldsFor?.(profile.id) ?? { model: profile.id }),
    ...(profile.adaptiveThinking && { thinking: { type: 'adaptive', ...display } }),
    ...(effort && { output_config: { effort } }),
    ...withCacheMarks(prompt),
  };
}
