import { AnthropicError, APIConnectionError, APIError, CredentialsError } from '@anthropic-ai/sdk/core/error';
import { keepStart } from '../text/clip.js';
import { codeOf, messageOf, UserError } from '../text/errors.js';

/** The request was refused for its size, an image in it or its cache marks. Another one may do. */
export class PromptRejected extends Error {
  constructor(
    readonly why: 'too_long' | 'image' | 'cache_lifetime',
    message: string,
  ) {
    super(message);
  }
}

/** No token could be had, so the model was never asked. `status` is the token service's, if it answered. */
export class SignInFailed extends Error {
  constructor(
    message: string,
    readonly status: number | undefined,
    cause: unknown,
  ) {
    super(message, { cause });
  }
}

const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
const BAD_CERTIFICATE = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_|^ERR_TLS_CERT/;
/** Errors in mid-stream, by Anthropic's names and by Bedrock's. */
const FINAL_TYPES =
  /^((invalid_request|authentication|permission|billing|not_found)_error|(validation|accessDenied)Exception)$/;
/** undici gives a proxy's status only in its message. */
const PROXY_STATUS = /Proxy (?:response|Authentication Required) \((\d+)\)/;

const NEEDS_OPT_IN = /retention|data.?sharing/i;

const REMEDIES: [RegExp, string][] = [
  [/spend_limit|spend limit|usage limit/i, 'Raise the spend limit in the Anthropic Console, or wait until it resets.'],
  [
    /^4.*(anthropic-workspace-id|not scoped to a workspace)/i,
    'Set ANTHROPIC_WORKSPACE_ID in the environment to a workspace that the key may use, or use a key made for one workspace.',
  ],
  [/^402|credit balance/i, 'Add credit in the Anthropic Console.'],
  [
    PROXY_STATUS,
    'Check the login in HTTPS_PROXY or HTTP_PROXY, and that the proxy allows this host, or add it to NO_PROXY.',
  ],
  [/certificate/i, "If your company signs its own certificates, name its authority's file in NODE_EXTRA_CA_CERTS."],
  [/^40[13].*expired/i, 'Give the job credentials that last as long as the run.'],
  [/^401/, "Check the credentials: anthropic_api_key, or the provider's key or token, may be wrong or revoked."],
  [/^403/, 'Check that the credentials may use this model.'],
  [/^404/, "Check the `model` setting, and the provider's region or base URL. ANTHROPIC_BASE_URL ends before /v1."],
];

function apiError(error: unknown): APIError | undefined {
  return error instanceof APIError ? (error as APIError) : undefined;
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

function signInFailure(error: unknown): SignInFailed | undefined {
  return causesOf(error).find((cause) => cause instanceof SignInFailed);
}

function proxyStatus(error: unknown): number | undefined {
  if (!(error instanceof APIConnectionError)) return undefined;
  return Number(PROXY_STATUS.exec(causesOf(error).map(messageOf).join())?.[1]) || undefined;
}

/** The machine or a setting is wrong, such as a proxy variable, and the request never left. */
function isMisconfigured(error: unknown): boolean {
  return causesOf(error).some(
    (cause) =>
      cause instanceof CredentialsError || cause instanceof UserError || BAD_CERTIFICATE.test(codeOf(cause) ?? ''),
  );
}

function isTransientStatus(status: number): boolean {
  return [408, 409, 429].includes(status) || status >= 500;
}

function summaryOf(error: unknown): string {
  const api = apiError(error);
  // Wrappers tend to quote their cause.
  const chain = causesOf(error)
    .map(messageOf)
    .reduce((text, next) => (text.includes(next) ? text : `${text.replace(/\.$/, '')}: ${next}`), messageOf(error));
  // For a body that is not in Anthropic's form, such as Bedrock's, the SDK's message begins with the status.
  const message = api?.apiMessage || (api?.status ? chain.replace(/^\d+ /, '') : chain);
  return keepStart([api?.status, api?.errorCode, message].filter(Boolean).join(' '), 1000);
}

export function rejectionOf(error: unknown): PromptRejected | undefined {
  const status = apiError(error)?.status;
  if (status !== 400 && status !== 413) return undefined;
  const summary = summaryOf(error);
  if (/image|media_processing/i.test(summary)) return new PromptRejected('image', summary);
  if (/\bttl\b|cache_control/i.test(summary)) return new PromptRejected('cache_lifetime', summary);
  const tooLong = status === 413 || /(prompt|input) is too long|context (length|window|limit)/i.test(summary);
  return tooLong ? new PromptRejected('too_long', summary) : undefined;
}

/** The SDK retries nothing once a stream has begun, and its own retries would bypass the budget. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof AnthropicError) || isMisconfigured(error)) return false;
  const earlierStatus = signInFailure(error)?.status ?? proxyStatus(error);
  if (earlierStatus) return isTransientStatus(earlierStatus);
  const api = apiError(error);
  if (api?.status === undefined) return !FINAL_TYPES.test(api?.type ?? '');
  if (api.errorCode?.includes('spend_limit') || api.headers?.get('x-should-retry') === 'false') return false;
  return isTransientStatus(api.status);
}

export function requestedWaitMs(error: unknown): number {
  const headers = apiError(error)?.headers;
  const after = headers?.get('retry-after') ?? '';
  const wait = Number(headers?.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - Date.now();
  return wait > 0 ? wait : 0;
}

/** Whether it is certain that a failed request cost nothing. */
export function wasUnbilled(error: unknown): boolean {
  if (apiError(error)?.status !== undefined || isMisconfigured(error)) return true;
  if (signInFailure(error) || proxyStatus(error)) return true;
  return (
    error instanceof APIConnectionError && causesOf(error).some((cause) => NEVER_SENT.includes(codeOf(cause) ?? ''))
  );
}

/** `optIn` is the provider's way to agree to data retention. */
export function describeFailure(error: unknown, optIn: string): string {
  const signIn = signInFailure(error);
  if (signIn) return signIn.message;
  const summary = summaryOf(error);
  const remedy = NEEDS_OPT_IN.test(summary)
    ? `This model needs 30-day data retention. ${optIn} Or set \`model: claude-opus-5-5\`.`
    : REMEDIES.find(([pattern]) => pattern.test(summary))?.[1];
  return `The model API failed: ${summary.replace(/\.?$/, '.')}${remedy ? ` ${remedy}` : ''}`;
}
