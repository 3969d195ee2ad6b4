import type { ProviderAccess } from './access.js';
import type { Protocol } from './protocol.js';

/** Each protocol is a chunk of its own, so a run loads only the SDK that it uses. */
export async function connect(access: ProviderAccess): Promise<Protocol> {
  const { provider } = access;
  switch (provider) {
    case 'openai':
      return (await import('./openai-responses/protocol.js')).responsesProtocol(access);
    case 'openai-compatible':
      return (await import('./openai-chat/protocol.js')).chatProtocol(access);
    default:
      return (await import('./anthropic/protocol.js')).messagesProtocol({ ...access, provider });
  }
}
