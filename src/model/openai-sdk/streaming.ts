// What OpenAI's two protocols share: one streamed request, watched for silence.
import type { APIPromise } from 'openai/core/api-promise';
import type { Stream } from 'openai/core/streaming';
import { EMPTY_SUMMARY } from '../../journal/summary.js';
import { duration } from '../../text/format.js';
import type { Effort } from '../catalog.js';
import { RequestFailed } from '../failures.js';
import type { Reply } from '../messages.js';
import type { ModelRequest, Protocol, ReplyLimits } from '../protocol.js';
import { Dialect } from './dialect.js';
import { factsOf, WrongProtocol, type ProtocolName } from './errors.js';

const MAX_REPLY_TOKENS = 64_000;

export interface ReplyBuilder<Event> {
  /** Returns how many characters the model wrote in this event. Throws `WrongProtocol` if it is another protocol's. */
  add(event: Event): number;
  /** Undefined if the stream ended before the reply did. */
  finish(): Reply | undefined;
}

export interface Wire<Event> extends ProtocolName {
  /** The effort to try first, if any. */
  firstEffort(request: ModelRequest): Effort | undefined;
  open(request: ModelRequest, dialect: Dialect, maxTokens: number): APIPromise<Stream<Event>>;
  newReply(request: ModelRequest, dialect: Dialect): ReplyBuilder<Event>;
}

async function open<Event>(
  wire: Wire<Event>,
  request: ModelRequest,
  dialect: Dialect,
  maxTokens: number,
): Promise<Stream<Event>> {
  const sent = Math.min(maxTokens, dialect.ceiling);
  try {
    const { data, response } = await wire.open(request, dialect, sent).withResponse();
    const type = response.headers.get('content-type') ?? '';
    if (!/html|application\/json/i.test(type)) return data;
    throw new WrongProtocol(`${type} in place of a stream of events`);
  } catch (error) {
    const next = dialect.learn(error, sent);
    if (!next) throw error;
    return open(wire, request, dialect, next);
  }
}

async function send<Event>(
  wire: Wire<Event>,
  request: ModelRequest,
  dialect: Dialect,
  { maxTokens, silenceMs }: ReplyLimits,
): Promise<Reply> {
  const ended = new AbortController();
  const silence = setTimeout(
    () => ended.abort(new Error(`The stream was silent for ${duration(silenceMs)}`)),
    silenceMs,
  );
  const signal = AbortSignal.any([request.signal, ended.signal]);
  let written = 0;
  try {
    const events = await open(wire, { ...request, signal }, dialect, maxTokens);
    const builder = wire.newReply(request, dialect);
    for await (const event of events) {
      silence.refresh();
      written += builder.add(event);
    }
    // The SDK ends an aborted stream as if it were whole.
    const built = builder.finish();
    if (!built) throw new Error('The stream ended before the reply did');
    const reply = { ...built, statedWindow: dialect.window };
    // llama.cpp calls a response complete when it ran into the limit. A cut-off call shows by its broken input.
    const isCutOff = reply.ending === 'answer' && reply.turn.calls.length === 0 && reply.tokens.output >= maxTokens;
    return isCutOff ? { ...reply, ending: 'output_limit', reason: 'the output limit' } : reply;
  } catch (caught) {
    const error: unknown = signal.aborted ? signal.reason : caught;
    const output = Math.min(maxTokens, Math.ceil(written / 4));
    const received = output > 0 ? { ...EMPTY_SUMMARY.tokens, output } : undefined;
    throw new RequestFailed(error, { ...factsOf(error, wire), received });
  } finally {
    clearTimeout(silence);
    ended.abort();
  }
}

export function streamingProtocol<Event>(wire: Wire<Event>): Protocol {
  const dialects = new Map<string, Dialect>();
  return {
    lacksPings: true,
    // Reasoning needs room, and a server says so if this is too much.
    withLimits: (profile) => Promise.resolve({ ...profile, outputTokens: MAX_REPLY_TOKENS }),
    send(request, limits) {
      const { id } = request.profile;
      const dialect = dialects.get(id) ?? new Dialect(wire.firstEffort(request));
      dialects.set(id, dialect);
      return send(wire, request, dialect, limits);
    },
  };
}
