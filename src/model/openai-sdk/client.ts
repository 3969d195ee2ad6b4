import OpenAI from 'openai';
import type { APIError } from 'openai/core/error';
import { UserError } from '../../text/errors.js';
import { baseUrl, refuseSubscriptionToken, required, type ProviderAccess } from '../access.js';

const OPENAI = 'https://api.openai.com/v1';

class Client extends OpenAI {
  /** The SDK keeps only a body's `error` field. Gemini wraps its body in an array, and vLLM may have no such field. */
  protected override makeStatusError(
    status: number,
    body: object,
    message: string | undefined,
    headers: Headers,
  ): APIError {
    const inner: unknown = Array.isArray(body) ? body[0] : body;
    const isWrapped = typeof inner === 'object' && inner !== null && 'error' in inner;
    return super.makeStatusError(status, isWrapped ? inner : { error: inner }, message, headers);
  }
}

/** Every option is given, since the SDK would fill the gaps from the environment. */
export function openAiClient(access: ProviderAccess): OpenAI {
  const { provider, fetch, env } = access;
  const apiKey = access.keys.openai_api_key;
  refuseSubscriptionToken(apiKey, env.OPENAI_CUSTOM_HEADERS);
  // Another vendor's key must not go to OpenAI because an address was forgotten.
  if (provider !== 'openai') required(access, 'OPENAI_BASE_URL');
  const baseURL = baseUrl(access, 'OPENAI_BASE_URL') ?? OPENAI;
  if (!apiKey && baseURL === OPENAI)
    throw new UserError('openai_api_key is empty. Add the key as a repository secret, and pass it to the action.');
  const hasOwnLogin = /^\s*authorization\s*:/im.test(env.OPENAI_CUSTOM_HEADERS ?? '');
  return new Client({
    // A local server needs no key, but the SDK wants one.
    ...(apiKey ? { apiKey } : { apiKey: 'none', defaultHeaders: hasOwnLogin ? {} : { Authorization: null } }),
    baseURL,
    fetch,
    adminAPIKey: null,
    organization: env.OPENAI_ORG_ID || null,
    project: env.OPENAI_PROJECT_ID || null,
    webhookSecret: null,
    // The SDK's own retries would bypass the budget.
    maxRetries: 0,
    logLevel: 'off',
  });
}
