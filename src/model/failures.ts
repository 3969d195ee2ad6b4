import { AnthropicError, APIConnectionError, APIError, CredentialsError } from '@anthropic-ai/sdk/core/error';
import { keepStart } from '../text/clip.js';
import { codeOf, messageOf } from '../text/problem.js';

/** The request was refused for its size or for an image in it. A smaller one may do. */
export class PromptRejected extends Error {
  constructor(
    readonly why: 'too_long' | 'image',
    message: string,
  ) {
    super(message);
  }
}

const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
const FINAL_TYPES = /^(invalid_request|authentication|permission|billing|not_found)_error$/;

const REMEDIES: [RegExp, string][] = [
  [/spend_limit|spend limit|usage limit/i, 'Raise the spend limit in the Anthropic Console, or wait until it resets.'],
  [/retention/i, 'This model needs 30-day data retention. Turn that on, or set `model: claude-opus-5-5`.'],
  [/^402|credit balance/i, 'Add credit in the Anthropic Console.'],
  [/^401/, 'Check the credentials: the secret passed as anthropic_api_key may be wrong or revoked.'],
  [/^403/, 'Check that the credentials may use this model.'],
  [/^404/, 'Check the `model` setting and ANTHROPIC_BASE_URL.'],
];

function apiError(error: unknown): APIError | undefined {
  return error instanceof APIError ? (error as APIError) : undefined;
}

function causesOf(error: unknown): unknown[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

function summaryOf(error: unknown): string {
  const api = apiError(error);
  const message = api?.apiMessage ?? causesOf(error).map(messageOf).join(': ');
  return keepStart([api?.status, api?.errorCode, message || messageOf(error)].filter(Boolean).join(' '), 1000);
}

export function rejectionOf(error: unknown): PromptRejected | undefined {
  const status = apiError(error)?.status;
  if (status !== 400 && status !== 413) return undefined;
  const summary = summaryOf(error);
  if (/image|media_processing/i.test(summary)) return new PromptRejected('image', summary);
  const tooLong = status === 413 || /(prompt|input) is too long|context (length|window|limit)/i.test(summary);
  return tooLong ? new PromptRejected('too_long', summary) : undefined;
}

/** The SDK retries nothing once a stream has begun, and its own retries would go round the meter. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof AnthropicError) || error instanceof CredentialsError) return false;
  const api = apiError(error);
  if (api?.status === undefined) return !FINAL_TYPES.test(api?.type ?? '');
  if (api.errorCode?.includes('spend_limit') || api.headers?.get('x-should-retry') === 'false') return false;
  return [408, 409, 429].includes(api.status) || api.status >= 500;
}

export function requestedWaitMs(error: unknown): number {
  const headers = apiError(error)?.headers;
  const after = headers?.get('retry-after') ?? '';
  const wait = Number(headers?.get('retry-after-ms')) || Number(after) * 1000 || Date.parse(after) - Date.now();
  return wait > 0 ? wait : 0;
}

/** Whether it is certain that a failed request cost nothing. */
export function wasUnbilled(error: unknown): boolean {
  if (apiError(error)?.status !== undefined || error instanceof CredentialsError) return true;
  return (
    error instanceof APIConnectionError && causesOf(error).some((cause) => NEVER_SENT.includes(codeOf(cause) ?? ''))
  );
}

export function describeFailure(error: unknown): string {
  const summary = summaryOf(error);
  const remedy = REMEDIES.find(([pattern]) => pattern.test(summary))?.[1];
  return `The model API failed: ${summary.replace(/\.?$/, '.')}${remedy ? ` ${remedy}` : ''}`;
}
