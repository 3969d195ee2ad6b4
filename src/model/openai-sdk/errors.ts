import { APIConnectionError, APIError } from 'openai/core/error';
import type { ErrorFacts, Remedy } from '../failures.js';

/** How a protocol is named to people. */
export interface ProtocolName {
  name: string;
  /** What to set for a server that speaks another. */
  otherwise: string;
}

/** The server answered, but not in this protocol. */
export class WrongProtocol extends Error {
  constructor(sent = "another protocol's events") {
    super(`The server sent ${sent}`);
  }
}

/** A failure that an event reports, in the form that the SDK gives to those it knows. */
export const errorInStream = (body: object): APIError => new APIError(undefined, body, undefined, undefined);

const OUT_OF_CREDIT = /insufficient[_ ](quota|balance|credits?)|billing_hard_limit/i;
const BUSY = /rate_limit|overloaded|too_many_requests|^(429|503) /;
const FILTERED = /content_filter|invalid_prompt|_policy/;
const FINAL_IN_STREAM = /invalid_|authentication|permission|not_found|policy|content_filter/i;

function remediesFor({ name, otherwise }: ProtocolName): Remedy[] {
  const wrongProtocol = `The server may speak another protocol than ${name}. ${otherwise}`;
  return [
    [OUT_OF_CREDIT, "Add credit, or raise the limit, in the vendor's console."],
    [/^402/, "Add credit in the vendor's console."],
    [/^400.*\/v1\/responses/, 'This model needs the Responses protocol: set `provider: openai`.'],
    [FILTERED, 'Reword the request, or try another model.'],
    [/--jinja|tool.choice.*requires/i, 'Start the server with tool calls turned on.'],
    [/^401.*x-api-key/i, wrongProtocol],
    [/^401|^400.*api.key/i, 'Check openai_api_key: it may be wrong, revoked, or for another OPENAI_BASE_URL.'],
    [/^403/, 'Check that the key may use this model.'],
    [
      /^40[04].*(model_not_found|DeploymentNotFound|model.*not (exist|found))/i,
      'Set `model` to one that this server has.',
    ],
    [/^(40[45]|501)/, `Check that OPENAI_BASE_URL ends with the version, such as /v1. ${wrongProtocol}`],
    [/^The server sent/, `Check OPENAI_BASE_URL. ${wrongProtocol}`],
  ];
}

function answerOf(error: APIError): ErrorFacts['answer'] {
  // OpenRouter gives a status as the code, in mid-stream too, and the vendor's own error beside its message.
  const code = typeof error.code === 'string' ? error.code : undefined;
  const body: { metadata?: { raw?: unknown } } = { metadata: undefined, ...error.error };
  const raw = body.metadata?.raw;
  const message = [error.message.replace(/^\d+ /, ''), typeof raw === 'string' && raw].filter(Boolean).join(': ');
  return { status: error.status, code, message, headers: error.headers, body: error.error };
}

const kindOf = (error: unknown): string => (error instanceof APIError ? `${error.code} ${error.type}` : '');

function isFinal(error: unknown): boolean {
  if (!(error instanceof APIError)) return error instanceof WrongProtocol;
  const kind = kindOf(error);
  if (OUT_OF_CREDIT.test(`${kind} ${error.message}`)) return true;
  return error.status ? error.status === 501 : FINAL_IN_STREAM.test(kind) || /^40[0-4] /.test(kind);
}

export function factsOf(error: unknown, protocol: ProtocolName): ErrorFacts {
  const isConnectionError = error instanceof APIConnectionError;
  return {
    answer: error instanceof APIError && !isConnectionError ? answerOf(error as APIError) : undefined,
    isConnectionError,
    isFinal: isFinal(error),
    isRefusal: FILTERED.test(kindOf(error)),
    wasTurnedAway: BUSY.test(kindOf(error)),
    remedies: remediesFor(protocol),
  };
}
