// Loopback servers in front of the scripted model, each with one provider's URLs, authentication and wire format.
import { createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { header, type HttpRequest, json, listen, type Reply } from '../../src/demo/http.js';
import { MODEL_KEY } from '../../src/demo/model/server.js';
import type { Variables } from '../../src/sandbox/environment.js';
import { sha256 } from '../../src/text/digest.js';
import { closeLater } from './scenario.js';

type Body = Record<string, unknown>;

export const AWS_KEYS = {
  AWS_ACCESS_KEY_ID: 'STANDINKEYID',
  AWS_SECRET_ACCESS_KEY: 'stand-in-aws-secret-61c0f7a2',
  AWS_SESSION_TOKEN: 'stand-in-aws-session-9d24be51',
};
export const CLOUD_TOKEN = 'stand-in-cloud-token-37aa81fe';

/** What sets one provider apart. */
export interface Dialect {
  /** The variables that lead the action to a server at `url`, without credentials. */
  variables(url: string): Variables;
  /** The path of a streamed message. A group, if there is one, holds the model. */
  route: RegExp;
  admits(request: HttpRequest): boolean;
  error(status: number, message: string): Reply;
  /** From Anthropic's server-sent events. */
  stream?(events: string): Reply;
}

function anthropicError(status: number, message: string): Reply {
  return json(status, { type: 'error', error: { type: 'api_error', message } });
}

function hasBearer(request: HttpRequest, token = CLOUD_TOKEN): boolean {
  return header(request, 'authorization') === `Bearer ${token}`;
}

/** AWS Signature Version 4, worked out again from what arrived. */
function isSigned(request: HttpRequest): boolean {
  const form =
    /^AWS4-HMAC-SHA256 Credential=(\w+)\/(\d+\/eu-west-1\/bedrock\/aws4_request), SignedHeaders=(.+), Signature=(\w+)$/;
  const [, keyId, scope = '', names = '', signature] = form.exec(header(request, 'authorization')) ?? [];
  const canonical = [
    request.method,
    request.url.pathname.split('/').map(encodeURIComponent).join('/'),
    '',
    ...names.split(';').map((name) => `${name}:${header(request, name)}`),
    '',
    names,
    sha256(request.body),
  ].join('\n');
  const signed = ['AWS4-HMAC-SHA256', header(request, 'x-amz-date'), scope, sha256(canonical)].join('\n');
  const expected = [...scope.split('/'), signed].reduce<Buffer>(
    (key, part) => createHmac('sha256', key).update(part).digest(),
    Buffer.from(`AWS4${AWS_KEYS.AWS_SECRET_ACCESS_KEY}`),
  );
  const hasSession = header(request, 'x-amz-security-token') === AWS_KEYS.AWS_SESSION_TOKEN;
  return keyId === AWS_KEYS.AWS_ACCESS_KEY_ID && hasSession && signature === expected.toString('hex');
}

function bigEndian(value: number, bytes: number): Buffer {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUIntBE(value, 0, bytes);
  return buffer;
}

/** Node 20.12 has no `zlib.crc32`, but a gzip trailer holds the same sum. */
function withChecksum(...parts: Buffer[]): Buffer {
  const data = Buffer.concat(parts);
  return Buffer.concat([data, gzipSync(data).subarray(-8, -4).reverse()]);
}

/** One message of AWS's binary event stream. */
function awsFrame(kind: 'event' | 'exception', name: string, payload: Body): Buffer {
  const STRING = 7;
  const fields = { ':message-type': kind, [`:${kind}-type`]: name, ':content-type': 'application/json' };
  const headers = Buffer.concat(
    Object.entries(fields).flatMap(([key, value]) => [
      ...[bigEndian(key.length, 1), Buffer.from(key)],
      ...[bigEndian(STRING, 1), bigEndian(value.length, 2), Buffer.from(value)],
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  const prelude = withChecksum(bigEndian(16 + headers.length + body.length, 4), bigEndian(headers.length, 4));
  return withChecksum(prelude, headers, body);
}

function awsStream(frames: Buffer[]): Reply {
  const headers = { 'content-type': 'application/vnd.amazon.eventstream' };
  return { status: 200, headers, body: Buffer.concat(frames) };
}

/** Bedrock's way to fail once it has answered 200. */
export function awsException(name: string, message: string): Reply {
  return awsStream([awsFrame('exception', name, { message })]);
}

export const BEDROCK: Dialect = {
  variables: (url) => ({ ANTHROPIC_BEDROCK_BASE_URL: url, AWS_REGION: 'eu-west-1' }),
  route: /^\/model\/([^/]+)\/invoke-with-response-stream$/,
  admits: (request) => hasBearer(request) || isSigned(request),
  error: (status, message) => json(status, { message }),
  stream: (events) =>
    awsStream(
      [...events.matchAll(/^data: (.*)$/gm)].map(([, data = '']) =>
        awsFrame('event', 'chunk', { bytes: Buffer.from(data).toString('base64') }),
      ),
    ),
};

export const VERTEX: Dialect = {
  variables: (url) => ({
    ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
    ANTHROPIC_VERTEX_PROJECT_ID: 'pages',
    CLOUD_ML_REGION: 'europe-west1',
  }),
  route: /^\/v1\/projects\/pages\/locations\/europe-west1\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/,
  admits: hasBearer,
  error: (code, message) => json(code, { error: { code, message } }),
};

export const FOUNDRY: Dialect = {
  variables: (url) => ({ ANTHROPIC_FOUNDRY_BASE_URL: `${url}/anthropic/` }),
  route: /^\/anthropic\/v1\/messages$/,
  admits: (request) => header(request, 'x-api-key') === CLOUD_TOKEN,
  error: (code, message) => json(code, { error: { code: String(code), message } }),
};

/** Anthropic's own format beneath a path, with nothing but messages. */
export const GATEWAY: Dialect = {
  variables: (url) => ({ ANTHROPIC_BASE_URL: `${url}/teams/pages/` }),
  route: /^\/teams\/pages\/v1\/messages$/,
  admits: hasBearer,
  error: anthropicError,
};

export class Cloud {
  readonly requests: HttpRequest[] = [];
  /** The model that each request for a message named. */
  readonly models: string[] = [];
  /** Answers for the next requests for a message, in place of the model's. */
  readonly faults: Reply[] = [];
  /** Further paths, such as that of a token service. */
  readonly routes: Record<string, (request: HttpRequest) => Reply> = {};

  constructor(private readonly dialect: Dialect) {}

  /** For the `front` option of a run. */
  readonly front = async (modelUrl: string): Promise<Variables> => this.dialect.variables(await this.start(modelUrl));

  async start(modelUrl: string): Promise<string> {
    return closeLater(await listen((request) => this.#handle(request, modelUrl))).url;
  }

  async #handle(request: HttpRequest, modelUrl: string): Promise<Reply> {
    const { dialect } = this;
    const { pathname } = request.url;
    this.requests.push(request);
    const other = this.routes[pathname];
    if (other) return other(request);
    const match = dialect.route.exec(pathname);
    if (!match) return dialect.error(404, 'No such route');
    if (!dialect.admits(request)) return dialect.error(401, 'Unknown credentials');

    const body = JSON.parse(request.body.toString()) as Body;
    const model = match[1] ? decodeURIComponent(match[1]) : String(body.model);
    this.models.push(model);
    const fault = this.faults.shift();
    if (fault) return fault;

    const response = await fetch(`${modelUrl}/v1/messages`, {
      method: 'POST',
      headers: { 'x-api-key': MODEL_KEY },
      body: JSON.stringify({ ...body, model: model.replace(/^\w+\.anthropic\./, ''), stream: true }),
    });
    const text = await response.text();
    if (!response.ok) return dialect.error(response.status, text);
    return dialect.stream?.(text) ?? { status: 200, headers: { 'content-type': 'text/event-stream' }, body: text };
  }
}

export const ID_REQUEST_TOKEN = 'stand-in-id-request-token-c81d55f0';
export const ID_TOKEN = 'stand-in-identity-token-5e0b';

/** The runner's identity service. Every token differs, and begins with `ID_TOKEN`. */
export class IdentityService {
  readonly audiences: (string | null)[] = [];
  readonly minted: string[] = [];
  readonly faults: Reply[] = [];

  async start(): Promise<string> {
    return closeLater(await listen((request) => Promise.resolve(this.#handle(request)))).url;
  }

  static variables(url: string): Variables {
    return {
      ACTIONS_ID_TOKEN_REQUEST_URL: `${url}/id?api-version=2.0`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: ID_REQUEST_TOKEN,
    };
  }

  #handle(request: HttpRequest): Reply {
    if (!hasBearer(request, ID_REQUEST_TOKEN)) return json(401, { message: 'Unknown request token' });
    const fault = this.faults.shift();
    if (fault) return fault;
    const value = `${ID_TOKEN}-${this.minted.length}`;
    this.audiences.push(request.url.searchParams.get('audience'));
    this.minted.push(value);
    return json(200, { value });
  }
}

export const FEDERATION = { ANTHROPIC_FEDERATION_RULE_ID: 'fdrl_pages', ANTHROPIC_ORGANIZATION_ID: 'org-pages' };
export const EXCHANGE_PATH = '/teams/pages/v1/oauth/token';

/** Anthropic's API with a token exchange, where an identity token works once. */
export function federatedApi(identity: IdentityService, lifetimeSeconds = 3600): Cloud {
  const api = new Cloud(GATEWAY);
  const used = new Set<string>();
  api.routes[EXCHANGE_PATH] = ({ body }) => {
    const { assertion = '', federation_rule_id, organization_id } = JSON.parse(body.toString()) as Variables;
    const isOurs =
      federation_rule_id === FEDERATION.ANTHROPIC_FEDERATION_RULE_ID &&
      organization_id === FEDERATION.ANTHROPIC_ORGANIZATION_ID;
    if (!isOurs || !identity.minted.includes(assertion) || used.has(assertion))
      return json(401, { error: 'invalid_grant' });
    used.add(assertion);
    return json(200, { access_token: CLOUD_TOKEN, token_type: 'Bearer', expires_in: lifetimeSeconds });
  };
  return api;
}

export const KEY_FILE_SECRET = 'stand-in-client-secret-e4a90b17';

/** A key file for workload identity, with every URL on loopback. */
export function externalAccount(identityUrl: string, googleUrl: string): string {
  return JSON.stringify({
    type: 'external_account',
    audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/ci/providers/github',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    client_id: 'ci',
    client_secret: KEY_FILE_SECRET,
    token_url: `${googleUrl}/sts`,
    cloud_resource_manager_url: `${googleUrl}/projects/`,
    credential_source: {
      url: `${identityUrl}/id`,
      headers: { Authorization: `Bearer ${ID_REQUEST_TOKEN}` },
      format: { type: 'json', subject_token_field_name: 'value' },
    },
  });
}

/** Google's token service, for the `/sts` route of a cloud. */
export function googleExchange({ body }: HttpRequest): Reply {
  const isKnown = new URLSearchParams(body.toString()).get('subject_token')?.startsWith(ID_TOKEN);
  return isKnown ? json(200, { access_token: CLOUD_TOKEN, expires_in: 3600 }) : json(400, { error: 'invalid_grant' });
}
