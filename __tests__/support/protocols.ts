// One scripted server for each protocol that Patchbay speaks, so that the same tests run against them all.
import { json, listen, type HttpRequest, type Reply } from '../../src/demo/http.js';
import type { Turn } from '../../src/demo/model/script.js';
import { closeLater } from './scenario.js';

export const PROTOCOLS = ['anthropic', 'openai', 'openai-compatible'] as const;
export type ProtocolName = (typeof PROTOCOLS)[number];

export interface Said extends Pick<Turn, 'text' | 'calls'> {
  ending?: 'cut_off' | 'refusal';
  /** `null` reports none. */
  usage?: { fresh: number; cached: number; output: number } | null;
  /** Ends the stream before its last events. */
  connection?: 'drop' | 'hang' | 'close';
}

export interface Asked extends HttpRequest {
  text: string;
  json: Record<string, unknown>;
  maxTokens: number;
}

export type Step = Said | Reply | ((request: Asked) => Said | Reply);

type Events = Record<string, unknown>[];
const USAGE = { fresh: 1000, cached: 2000, output: 100 };

/** A cut-off call lacks the end of its input. */
function callsOf({ calls = [], ending }: Said, turn: number): { id: string; name: string; input: string }[] {
  return calls.map(({ name, input }, index) => ({
    id: `call_${turn}_${index}`,
    name,
    input: JSON.stringify(input).slice(0, ending === 'cut_off' ? -2 : undefined),
  }));
}

function messages(said: Said, turn: number): Events {
  const { text, ending, usage = USAGE } = said;
  const calls = callsOf(said, turn);
  const blocks = [
    [
      { type: 'thinking', thinking: '', signature: '' },
      { type: 'signature_delta', signature: `thought-${turn}` },
    ],
    ...(text
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text },
          ],
        ]
      : []),
    ...calls.map(({ id, name, input }) => [
      { type: 'tool_use', id, name, input: {} },
      { type: 'input_json_delta', partial_json: input },
    ]),
  ];
  const stop_reason = ending === 'cut_off' ? 'max_tokens' : (ending ?? (calls.length > 0 ? 'tool_use' : 'end_turn'));
  const counted = usage ? { input_tokens: usage.fresh, cache_read_input_tokens: usage.cached } : {};
  return [
    { type: 'message_start', message: { id: 'm', type: 'message', role: 'assistant', content: [], usage: counted } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: 'content_block_start', index, content_block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: usage?.output } },
    { type: 'message_stop' },
  ];
}

function responses(said: Said, turn: number): Events {
  const { text, ending, usage = USAGE } = said;
  const part = ending === 'refusal' ? { type: 'refusal', refusal: 'No.' } : text && { type: 'output_text', text };
  const output = [
    { type: 'reasoning', id: `rs_${turn}`, summary: [], encrypted_content: `thought-${turn}` },
    ...(part ? [{ type: 'message', role: 'assistant', phase: 'commentary', content: [part] }] : []),
    ...callsOf(said, turn).map(({ id, name, input }) => ({
      type: 'function_call',
      call_id: id,
      name,
      arguments: input,
    })),
  ];
  const status = ending === 'cut_off' ? 'incomplete' : 'completed';
  const response = {
    status,
    incomplete_details: ending === 'cut_off' ? { reason: 'max_output_tokens' } : null,
    usage: usage && {
      input_tokens: usage.fresh + usage.cached,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
    },
  };
  return [
    { type: 'response.created', response: { status: 'in_progress' } },
    ...output.flatMap((item) => [
      { type: 'response.output_item.added', item: { type: item.type } },
      { type: 'response.output_item.done', item },
    ]),
    { type: 'response.in_progress' },
    { type: `response.${status}`, response },
  ];
}

export const chunk = (delta: object, finish_reason: string | null = null): Events[number] => ({
  choices: [{ index: 0, delta, finish_reason }],
});

function chat(said: Said, turn: number): Events {
  const { text, ending, usage = USAGE } = said;
  const calls = callsOf(said, turn);
  const reason = ending ? { cut_off: 'length', refusal: 'content_filter' }[ending] : calls[0] ? 'tool_calls' : 'stop';
  return [
    chunk({ role: 'assistant', content: null, reasoning_content: 'thought' }),
    chunk({ reasoning_content: `-${turn}`, content: text }),
    ...calls.flatMap(({ id, name, input }, index) => [
      chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: input.slice(0, 3) } }] }),
      chunk({ tool_calls: [{ index, function: { arguments: input.slice(3) } }] }),
    ]),
    chunk({}, reason),
    {
      choices: [],
      usage: usage && {
        prompt_tokens: usage.fresh + usage.cached,
        prompt_tokens_details: { cached_tokens: usage.cached },
        completion_tokens: usage.output,
      },
    },
  ];
}

export const WIRES = {
  anthropic: { route: '/v1/messages', events: messages },
  openai: { route: '/v1/responses', events: responses },
  'openai-compatible': { route: '/v1/chat/completions', events: chat },
};

export function stream(events: Events): Reply {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: lines.join('') };
}

export function failure(status: number, message: string, more: object = {}): Reply {
  return json(status, { type: 'error', error: { message, ...more } }, { 'retry-after-ms': '1' });
}

export function urlsOf(server: string): Record<string, string> {
  return { ANTHROPIC_BASE_URL: server, OPENAI_BASE_URL: `${server}/v1` };
}

export interface Vendor {
  /** The variables that lead to it. */
  env: Record<string, string>;
  requests: Asked[];
}

/** The last step is repeated. */
export async function startVendor(protocol: ProtocolName, steps: Step[]): Promise<Vendor> {
  const { route, events } = WIRES[protocol];
  const requests: Asked[] = [];
  const server = await listen(async (request) => {
    if (request.url.pathname !== route) return failure(404, 'Not found');
    const text = request.body.toString();
    const body = JSON.parse(text) as Asked['json'];
    const maxTokens = Number(body.max_tokens ?? body.max_output_tokens ?? body.max_completion_tokens);
    const asked = { ...request, text, json: body, maxTokens };
    const turn = requests.push(asked);
    const step = steps[Math.min(turn, steps.length) - 1] as Step;
    const said = typeof step === 'function' ? step(asked) : step;
    if ('status' in said) return said;
    const { connection } = said;
    const sent = stream(events(said, turn).slice(0, connection ? -2 : undefined));
    return connection === 'close' ? sent : { ...sent, connection };
  });
  return { env: urlsOf(closeLater(server).url), requests };
}
