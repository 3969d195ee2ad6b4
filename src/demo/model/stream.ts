// A finished message as server-sent events.
import type { Reply } from '../http.js';
import type { InputUsage } from './cache.js';
import type { ToolCall, Turn } from './script.js';

export type Usage = InputUsage & { output_tokens: number };

export type ContentBlock =
  | { type: 'thinking'; thinking: string; signature: string }
  | { type: 'text'; text: string }
  | ({ type: 'tool_use'; id: string } & ToolCall);

export interface Message {
  id: string;
  type: 'message';
  role: 'assistant';
  model: string;
  content: ContentBlock[];
  stop_reason: string;
  stop_sequence: null;
  stop_details: Record<string, unknown> | null;
  usage: Usage;
}

function event(type: string, fields: object = {}): string {
  return `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
}

/** In two, so that a client has to put them together. */
function halves(text: string): string[] {
  const characters = [...text];
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')];
}

function pieces(block: ContentBlock, cutOff: boolean): { start: object; deltas: object[] } {
  switch (block.type) {
    case 'thinking':
      return { start: { ...block, signature: '' }, deltas: [{ type: 'signature_delta', signature: block.signature }] };
    case 'text':
      return {
        start: { ...block, text: '' },
        deltas: halves(block.text).map((text) => ({ type: 'text_delta', text })),
      };
    case 'tool_use': {
      // Without its closing brace the input still parses in the SDK, which is what makes a cut-off call dangerous.
      const input = JSON.stringify(block.input).slice(0, cutOff ? -1 : undefined);
      return {
        start: { ...block, input: {} },
        deltas: halves(input).map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      };
    }
  }
}

export function streamReply(message: Message, turn: Turn): Reply {
  const { interruption, isCutOff = message.stop_reason === 'max_tokens' } = turn;
  const { content, stop_reason, stop_sequence, stop_details, usage } = message;
  const opening = { content: [], stop_reason: null, stop_details: null, usage: { ...usage, output_tokens: 1 } };
  let body = event('message_start', { message: { ...message, ...opening } }) + event('ping');

  for (const [index, block] of content.entries()) {
    const { start, deltas } = pieces(block, isCutOff && index === content.length - 1);
    body += event('content_block_start', { index, content_block: start });
    for (const delta of deltas) body += event('content_block_delta', { index, delta });
    body += event('content_block_stop', { index });
  }

  if (!interruption) {
    body += event('message_delta', { delta: { stop_reason, stop_sequence, stop_details }, usage });
    body += event('message_stop');
  } else if (interruption === 'overloaded') {
    body += event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
  }
  const connection = interruption === 'drop' || interruption === 'hang' ? interruption : undefined;
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body, connection };
}
