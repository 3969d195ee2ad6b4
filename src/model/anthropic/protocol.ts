// Anthropic's Messages API, from Anthropic or through a cloud.
import type { Message } from '@anthropic-ai/sdk/resources/messages';
import type { ModelInfo } from '@anthropic-ai/sdk/resources/models';
import { EFFORTS, type ModelProfile } from '../catalog.js';
import { RequestFailed } from '../failures.js';
import type { Reply } from '../messages.js';
import type { ModelRequest, Protocol, ReplyLimits } from '../protocol.js';
import { factsOf } from './errors.js';
import { messagesApi, type MessagesAccess, type MessagesApi } from './providers.js';
import { CallInputs, replyOf, tokensOf } from './reply.js';
import { parametersOf } from './request.js';

const LOOKUP_LIMIT_MS = 5000;

/** What the API says of a model overrides the catalog. */
function withModelInfo(profile: ModelProfile, info: ModelInfo): ModelProfile {
  const { thinking, effort } = info.capabilities ?? {};
  return {
    ...profile,
    contextTokens: info.max_input_tokens ?? profile.contextTokens,
    outputTokens: info.max_tokens ?? profile.outputTokens,
    adaptiveThinking: thinking?.types?.adaptive?.supported ?? profile.adaptiveThinking,
    efforts: effort ? EFFORTS.filter((level) => effort.supported && effort[level]?.supported) : profile.efforts,
  };
}

async function send(api: MessagesApi, request: ModelRequest, { maxTokens, silenceMs }: ReplyLimits): Promise<Reply> {
  const { cache = '5m' } = request.prompt;
  let partial: Message | undefined;
  try {
    const inputs = new CallInputs();
    const stream = api.messages.stream(
      { ...parametersOf(api, request), max_tokens: maxTokens },
      { signal: request.signal, streamIdleTimeout: silenceMs },
    );
    stream.on('streamEvent', (event, snapshot) => {
      partial = snapshot;
      inputs.add(event);
    });
    return replyOf(await stream.finalMessage(), inputs, cache);
  } catch (error) {
    const output = Math.min(maxTokens, Math.ceil(JSON.stringify(partial?.content ?? '').length / 4));
    const received = partial && { ...tokensOf(partial, cache), output };
    throw new RequestFailed(error, { ...factsOf(error, api.optIn), received });
  }
}

/** Gateways and clouds may serve neither lookup, and then the run does without. */
export async function messagesProtocol(access: MessagesAccess): Promise<Protocol> {
  const api = await messagesApi(access);
  return {
    lacksPings: api.lacksPings ?? false,
    send: (request, limits) => send(api, request, limits),
    async countTokens(request) {
      const options = { timeout: LOOKUP_LIMIT_MS, signal: request.signal };
      const counted = await api.messages.countTokens?.(parametersOf(api, request), options).catch(() => undefined);
      return counted?.input_tokens;
    },
    async withLimits(profile, signal) {
      const options = { timeout: LOOKUP_LIMIT_MS, signal };
      const info = await api.models?.retrieve(profile.id, {}, options).catch(() => undefined);
      return info ? withModelInfo(profile, info) : profile;
    },
  };
}
