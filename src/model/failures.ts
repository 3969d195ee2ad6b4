// What a failed request means: whether to try again, whether it was billed, and what to tell people.
import { keepStart } from '../text/clip.js';
import { codeOf, messageOf, UserError } from '../text/errors.js';
import type { ModelFault } from './budget.js';
import type { BilledTokens } from './catalog.js';
import { statedWaitMs } from './stated-wait.js';

/** The request was refused for its size, an image in it or its cache marks. Another one may do. */
export class PromptRejected extends Error {
  constructor(
    readonly why: 'too_long' | 'image' | 'cache_lifetime',
    message: string,
    /** The context window, if the server named it. */
    readonly statedTokens?: number,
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

export type Remedy = [summary: RegExp, remedy: string];

/** What a protocol reads from its SDK's error. */
export interface ErrorFacts {
  /** What the server said, if it answered. In mid-stream there is no status. */
  answer?: { status?: number; code?: string; message?: string; headers?: Headers; body?: unknown };
  isConnectionError: boolean;
  /** Trying again cannot help, whatever the status. */
  isFinal: boolean;
  /** The SDK found fault with its credentials before it sent anything. */
  lacksCredentials?: boolean;
  /** A filter in front of the model turned the prompt away. */
  isRefusal?: boolean;
  /** The server said in the stream that it is too busy. That is free, unless something had been received. */
  wasTurnedAway?: boolean;
  /** The first that matches is given. */
  remedies: Remedy[];
  /** What had arrived when the reply broke off. */
  received?: BilledTokens;
}

const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT'];
const BAD_CERTIFICATE = /SELF_SIGNED_CERT|^UNABLE_TO_(VERIFY|GET_ISSUER)|^CERT_|^ERR_TLS_CERT/;
/** undici gives a proxy's status only in its message. */
const PROXY_STATUS = /Proxy (?:response|Authentication Required) \((\d+)\)/;

const TOO_LONG =
  /(prompt|input) is too long|context[ _](length|window|limit|size)|input token count.{0,40}exceeds the maximum|max_model_len|maximum model length/i;
const STATED_WINDOW =
  /> (\d+) maximum|maximum context length is (\d+)|tokens allowed \((\d+)\)|available context size \((\d+)|max_model_len[\w=]*?[= (]+(\d+)|maximum model length of (\d+)/i;
/** Servers with no vision say this with a 404 or a 500. */
const TAKES_NO_IMAGES = /image input|image_url/i;

/** A rate limit or an overload, here or behind a gateway. */
const BUSY_STATUSES = [429, 502, 503, 504, 529];
/** Limits that come as a 429, and that no few minutes will lift. */
const LASTING_LIMIT = /request too large|per.?day/i;

const NETWORK_REMEDIES: Remedy[] = [
  [
    PROXY_STATUS,
    'Check the login in HTTPS_PROXY or HTTP_PROXY, and that the proxy allows this host, or add it to NO_PROXY.',
  ],
  [/certificate/i, "If your company signs its own certificates, name its authority's file in NODE_EXTRA_CA_CERTS."],
  [/^40[13].*expired/i, 'Give the job credentials that last as long as the run.'],
];

export function causesOf(error: unknown): unknown[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}

function isTransientStatus(status: number): boolean {
  return [408, 409, 429].includes(status) || status >= 500;
}

function summaryOf(error: unknown, { status, code, message }: ErrorFacts['answer'] = {}): string {
  // Wrappers tend to quote their cause.
  const chain = causesOf(error)
    .map(messageOf)
    .reduce((text, next) => (text.includes(next) ? text : `${text.replace(/\.$/, '')}: ${next}`), messageOf(error));
  // For a body that is not in the vendor's form, the SDK's message begins with the status.
  const said = message || (status ? chain.replace(/^\d+ /, '') : chain);
  return keepStart([status, code, said].filter(Boolean).join(' '), 1000);
}

/** The context window, if a refusal names it. */
export function statedWindow(text: string): number | undefined {
  return Number(STATED_WINDOW.exec(text)?.slice(1).join('')) || undefined;
}

function rejectionOf(summary: string, answer: ErrorFacts['answer']): PromptRejected | undefined {
  if (!answer || answer.status === 429) return undefined;
  const { status } = answer;
  if (TAKES_NO_IMAGES.test(summary) || ((status === 400 || status === 413) && /image|media_processing/i.test(summary)))
    return new PromptRejected('image', summary);
  if (status === 400 && /\bttl\b|cache_control/i.test(summary)) return new PromptRejected('cache_lifetime', summary);
  if (status !== 413 && !TOO_LONG.test(summary)) return undefined;
  return new PromptRejected('too_long', summary, statedWindow(summary));
}

/** The one error that a protocol throws. Its message is for people, and names the remedy. */
export class RequestFailed extends Error {
  readonly isTransient: boolean;
  /** The server is there, and is likely to have room within minutes. */
  readonly isBusy: boolean;
  readonly modelFault: ModelFault | undefined;
  /** Whether it is certain that the request cost nothing. */
  readonly wasUnbilled: boolean;
  /** The wait that the server asked for, if it did. */
  readonly waitMs: number | undefined;
  readonly received: BilledTokens | undefined;
  readonly rejection: PromptRejected | undefined;

  constructor(error: unknown, facts: ErrorFacts) {
    const { answer, isConnectionError } = facts;
    const causes = causesOf(error);
    const signIn = causes.find((cause) => cause instanceof SignInFailed);
    const summary = summaryOf(error, answer);
    const remedy = [...NETWORK_REMEDIES, ...facts.remedies].find(([pattern]) => pattern.test(summary))?.[1];
    super(signIn?.message ?? `The model API failed: ${summary.replace(/\.?$/, '.')}${remedy ? ` ${remedy}` : ''}`);

    // The machine or a setting is wrong, such as a proxy variable, and the request never left.
    const isMisconfigured =
      facts.lacksCredentials ||
      causes.some((cause) => cause instanceof UserError || BAD_CERTIFICATE.test(codeOf(cause) ?? ''));
    const proxyStatus = isConnectionError ? Number(PROXY_STATUS.exec(causes.map(messageOf).join())?.[1]) : NaN;
    const status = signIn?.status ?? (proxyStatus || answer?.status);
    const isFinal = facts.isFinal || isMisconfigured || answer?.headers?.get('x-should-retry') === 'false';
    const neverSent = isConnectionError && causes.some((cause) => NEVER_SENT.includes(codeOf(cause) ?? ''));

    this.rejection = rejectionOf(summary, answer);
    this.isTransient = !isFinal && !this.rejection && (!status || isTransientStatus(status));
    this.modelFault = facts.isRefusal ? 'refused' : this.isTransient && answer ? 'overloaded' : undefined;
    this.wasUnbilled = Boolean(status || signIn || isMisconfigured || neverSent || facts.wasTurnedAway);
    const said = `${answer?.message ?? ''} ${JSON.stringify(answer?.body ?? '')}`;
    this.isBusy =
      this.modelFault === 'overloaded' && (!status || BUSY_STATUSES.includes(status)) && !LASTING_LIMIT.test(said);
    this.waitMs = statedWaitMs(answer?.headers, said);
    this.received = facts.received;
  }
}
