import { AnthropicError, APIConnectionError, APIError, CredentialsError } from '@anthropic-ai/sdk/core/error';
import { causesOf, type ErrorFacts, type Remedy } from '../failures.js';

/** Errors in mid-stream, by Anthropic's names and by Bedrock's. */
const FINAL_TYPES =
  /^((invalid_request|authentication|permission|billing|not_found)_error|(validation|accessDenied)Exception)$/;

const OTHER_PROTOCOL =
  "If the server speaks OpenAI's protocol and not Anthropic's, set `provider` to `openai-compatible` or `openai`.";

const REMEDIES: Remedy[] = [
  [/spend_limit|spend limit|usage limit/i, 'Raise the spend limit in the Anthropic Console, or wait until it resets.'],
  [
    /^4.*(anthropic-workspace-id|not scoped to a workspace)/i,
    'Set ANTHROPIC_WORKSPACE_ID in the environment to a workspace that the key may use, or use a key made for one workspace.',
  ],
  [/^402|credit balance/i, 'Add credit in the Anthropic Console.'],
  [/^401.*(incorrect api key|bearer|authorization header)/i, `Check the credentials. ${OTHER_PROTOCOL}`],
  [/^401/, "Check the credentials: anthropic_api_key, or the provider's key or token, may be wrong or revoked."],
  [/^403/, 'Check that the credentials may use this model.'],
  [
    /^40[45]/,
    `Check the \`model\` setting, and the provider's region or base URL. ANTHROPIC_BASE_URL ends before /v1. ${OTHER_PROTOCOL}`,
  ],
  [/without sending any chunks/, OTHER_PROTOCOL],
];

/** `optIn` is the provider's way to agree to data retention. */
export function factsOf(error: unknown, optIn: string): ErrorFacts {
  const isConnectionError = error instanceof APIConnectionError;
  const api = error instanceof APIError && !isConnectionError ? (error as APIError) : undefined;
  const retention = `This model needs 30-day data retention. ${optIn} Or set \`model: claude-opus-5-5\`.`;
  const isFinal = api?.status ? api.errorCode?.includes('spend_limit') : FINAL_TYPES.test(api?.type ?? '');
  return {
    answer: api && {
      status: api.status,
      code: api.errorCode ?? undefined,
      message: api.apiMessage ?? undefined,
      headers: api.headers,
      body: api.error,
    },
    isConnectionError,
    isFinal: isFinal || !(error instanceof AnthropicError),
    lacksCredentials: causesOf(error).some((cause) => cause instanceof CredentialsError),
    remedies: [[/retention|data.?sharing/i, retention], ...REMEDIES],
  };
}
