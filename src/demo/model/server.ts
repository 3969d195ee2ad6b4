import * as z from 'zod';
import { header, type HttpRequest, json, listen, type Listener, type Reply } from '../http.js';
import { PromptCache } from './cache.js';
import { countTokens, type MessagesRequest, type Prefix, prefixesOf, promptSchema, requestSchema } from './request.js';
import { limitsOf, violations } from './rules.js';
import { answer, type Failure, type Script, type Turn } from './script.js';
import { type ContentBlock, type Message, streamReply } from './stream.js';

export const MODEL_KEY = 'stand-in-model-key-4b7e92d0';

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const AFTER_THE_SCRIPT = answer('I have nothing to add.');

export interface Exchange {
  request: MessagesRequest;
  /** Absent if the script answered with an HTTP error. */
  message?: Message;
}

export interface ScriptedModel extends Listener {
  /** The valid requests, in order. */
  exchanges: Exchange[];
  /** Why each malformed request was refused. */
  rejections: string[];
}

export interface ModelOptions {
  /** A smaller context window than the model's own. */
  contextTokens?: number;
  /** May fail a request for the model's limits, which gateways seldom serve. */
  onLookup?: () => Failure | undefined;
}

/** A Messages API on loopback that is as strict as the real one, and says what `script` tells it to. */
export async function startModel(script: Script, options: ModelOptions = {}): Promise<ScriptedModel> {
  const exchanges: Exchange[] = [];
  const rejections: string[] = [];
  const cache = new PromptCache();
  const contextTokens = (model: string): number => options.contextTokens ?? limitsOf(model).contextTokens;

  function reject(message: string): Reply {
    rejections.push(message);
    return fail({ status: 400, type: 'invalid_request_error', message });
  }

  async function createMessage(body: unknown): Promise<Reply> {
    const parsed = requestSchema.safeParse(body);
    if (!parsed.success) return reject(z.prettifyError(parsed.error));
    const request = parsed.data;
    const prefixes = prefixesOf(request);
    const paused = exchanges.findLast(({ message }) => message)?.message?.stop_reason === 'pause_turn';
    const [violation] = violations(request, prefixes, paused);
    if (violation) return reject(violation);

    // Not a rejection: a client cannot count tokens exactly, and is expected to recover from this.
    const [size, limit] = [sizeOf(prefixes), contextTokens(request.model)];
    if (size > limit) {
      const message = `prompt is too long: ${size} tokens > ${limit} maximum`;
      return fail({ status: 400, type: 'invalid_request_error', message });
    }

    const exchange: Exchange = { request };
    const number = exchanges.push(exchange);
    const step = Array.isArray(script) ? (script[number - 1] ?? AFTER_THE_SCRIPT) : script;
    const turn = typeof step === 'function' ? await step(request) : step;
    if ('status' in turn) return fail(turn);
    exchange.message = compose(turn, number, request, prefixes, cache);
    return request.stream ? streamReply(exchange.message, turn) : json(200, exchange.message);
  }

  async function handle(request: HttpRequest): Promise<Reply> {
    if (header(request, 'authorization') !== `Bearer ${MODEL_KEY}` && header(request, 'x-api-key') !== MODEL_KEY) {
      return fail({ status: 401, type: 'authentication_error', message: 'invalid API key' });
    }
    if (request.body.length > MAX_BODY_BYTES) {
      return fail({ status: 413, type: 'request_too_large', message: 'Request exceeds the maximum size' });
    }
    const target = `${request.method} ${request.url.pathname}`;
    if (target === 'POST /v1/messages') return createMessage(JSON.parse(request.body.toString()));
    if (target === 'POST /v1/messages/count_tokens') {
      const prompt = promptSchema.safeParse(JSON.parse(request.body.toString()));
      if (!prompt.success) return reject(z.prettifyError(prompt.error));
      return json(200, { input_tokens: sizeOf(prefixesOf(prompt.data)) });
    }
    const id = /^GET \/v1\/models\/(.+)/.exec(target)?.[1];
    if (!id) return fail({ status: 404, type: 'not_found_error', message: 'Not found' });
    const failure = options.onLookup?.();
    if (failure) return fail(failure);
    const limits = { max_input_tokens: contextTokens(id), max_tokens: limitsOf(id).outputTokens };
    return json(200, { type: 'model', id, lifecycle: 'active', retires_at: null, capabilities: null, ...limits });
  }

  return { ...(await listen(handle)), exchanges, rejections };
}

function sizeOf(prefixes: Prefix[]): number {
  return prefixes.at(-1)?.tokens ?? 0;
}

function fail({ status, type, message, errorCode, headers }: Failure): Reply {
  const details = errorCode ? { error_code: errorCode } : undefined;
  return json(status, { type: 'error', error: { type, message, details } }, headers);
}

function compose(
  turn: Turn,
  number: number,
  request: MessagesRequest,
  prefixes: Prefix[],
  cache: PromptCache,
): Message {
  const mayCall = request.tools.length > 0 && request.tool_choice?.type !== 'none';
  const calls = mayCall ? (turn.calls ?? []) : [];
  const text = turn.text ?? (turn.calls && !mayCall ? 'I have to stop here.' : '');

  const content: ContentBlock[] = [{ type: 'thinking', thinking: '', signature: prefixes.at(-1)?.digest ?? '' }];
  if (text) content.push({ type: 'text', text });
  for (const call of calls) content.push({ type: 'tool_use', id: `toolu_${number}_${content.length}`, ...call });

  const outputTokens = Math.min(turn.outputTokens ?? countTokens(JSON.stringify(content)), request.max_tokens);
  return {
    id: `msg_${number}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: turn.stopReason ?? (calls.length > 0 ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
    stop_details: turn.stopDetails ?? null,
    usage: { ...cache.use(prefixes), output_tokens: outputTokens },
  };
}
