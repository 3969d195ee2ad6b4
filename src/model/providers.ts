// Credentials are always passed explicitly. Left alone, the SDKs would search the home folder and ask cloud metadata services.
import Anthropic, { type ClientOptions } from '@anthropic-ai/sdk';
import type { Environment } from '../git/git.js';
import type { Redactor } from '../redact/redactor.js';
import type { RunInputs } from '../settings/schema.js';
import { Problem } from '../text/problem.js';
import type { MessagesApi } from './client.js';

export interface Access {
  provider: RunInputs['provider'];
  apiKey: string;
  env: Environment;
  fetch: typeof fetch;
  /** Learns of credentials that are minted during the run. */
  redactor: Redactor;
}

type Connect = (
  access: Access,
  common: Pick<ClientOptions, 'fetch' | 'maxRetries' | 'openTelemetry' | 'logLevel'>,
) => Promise<MessagesApi>;

const ANTHROPIC = 'https://api.anthropic.com';

function required({ env, provider }: Access, name: string): string {
  const value = env[name];
  if (!value) throw new Problem(`${name} is not set, and the provider ${provider} needs it. Add it to the step's env.`);
  return value;
}

async function federation(access: Access, baseURL: string): Promise<ClientOptions['credentials']> {
  const { env, fetch, redactor } = access;
  if (!env.ACTIONS_ID_TOKEN_REQUEST_URL)
    throw new Problem('Federation needs an identity token. Give the job `permissions: id-token: write`.');
  const [{ oidcFederationProvider }, { getIDToken }] = await Promise.all([
    import('@anthropic-ai/sdk/lib/credentials/oidc-federation'),
    import('@actions/core'),
  ]);
  const exchange = oidcFederationProvider({
    // An identity token works once, so each exchange mints its own.
    async identityTokenProvider() {
      const token = await getIDToken(ANTHROPIC);
      redactor.add(token);
      return token;
    },
    federationRuleId: required(access, 'ANTHROPIC_FEDERATION_RULE_ID'),
    organizationId: required(access, 'ANTHROPIC_ORGANIZATION_ID'),
    serviceAccountId: env.ANTHROPIC_SERVICE_ACCOUNT_ID || undefined,
    workspaceId: env.ANTHROPIC_WORKSPACE_ID || undefined,
    baseURL,
    fetch,
  });
  return async (options) => {
    const granted = await exchange(options);
    redactor.add(granted.token);
    return granted;
  };
}

const anthropic: Connect = async (access, common) => {
  const { apiKey, env } = access;
  const baseURL = env.ANTHROPIC_BASE_URL || ANTHROPIC;
  if (apiKey) return new Anthropic({ ...common, baseURL, apiKey, authToken: null });
  if (!env.ANTHROPIC_FEDERATION_RULE_ID) {
    throw new Problem('anthropic_api_key is empty. Add the key as a repository secret, and pass it to the action.');
  }
  return new Anthropic({
    ...common,
    baseURL,
    apiKey: null,
    authToken: null,
    credentials: await federation(access, baseURL),
  });
};

const bedrock: Connect = async (access, common) => {
  const { env } = access;
  const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
  const place = {
    ...common,
    awsRegion: required(access, 'AWS_REGION'),
    baseURL: env.ANTHROPIC_BEDROCK_BASE_URL || undefined,
  };
  const client = env.AWS_BEARER_TOKEN_BEDROCK
    ? new AnthropicBedrock({ ...place, apiKey: env.AWS_BEARER_TOKEN_BEDROCK })
    : new AnthropicBedrock({
        ...place,
        apiKey: null,
        awsAccessKey: required(access, 'AWS_ACCESS_KEY_ID'),
        awsSecretKey: required(access, 'AWS_SECRET_ACCESS_KEY'),
        awsSessionToken: env.AWS_SESSION_TOKEN || null,
      });
  return { messages: client.messages, nameOf: (model) => model.replace(/^(?=claude-)/, 'global.anthropic.') };
};

const vertex: Connect = async (access, common) => {
  const { env } = access;
  const [{ AnthropicVertex }, { GoogleAuth, OAuth2Client }] = await Promise.all([
    import('@anthropic-ai/vertex-sdk'),
    import('google-auth-library'),
  ]);
  const projectId = required(access, 'ANTHROPIC_VERTEX_PROJECT_ID');
  const place = {
    ...common,
    projectId,
    region: required(access, 'CLOUD_ML_REGION'),
    baseURL: env.ANTHROPIC_VERTEX_BASE_URL || undefined,
  };
  const token = env.CLOUDSDK_AUTH_ACCESS_TOKEN;
  const scopes = 'https://www.googleapis.com/auth/cloud-platform';
  const authClient = token
    ? new OAuth2Client({ credentials: { access_token: token } })
    : await new GoogleAuth({
        keyFile: required(access, 'GOOGLE_APPLICATION_CREDENTIALS'),
        projectId,
        scopes,
      }).getClient();
  return { messages: new AnthropicVertex({ ...place, authClient }).messages };
};

const foundry: Connect = async (access, common) => {
  const { AnthropicFoundry } = await import('@anthropic-ai/foundry-sdk');
  const baseURL = access.env.ANTHROPIC_FOUNDRY_BASE_URL;
  const place = baseURL ? { baseURL, resource: null } : { resource: required(access, 'ANTHROPIC_FOUNDRY_RESOURCE') };
  return {
    messages: new AnthropicFoundry({ ...common, ...place, apiKey: required(access, 'ANTHROPIC_FOUNDRY_API_KEY') })
      .messages,
  };
};

export function connect(access: Access): Promise<MessagesApi> {
  // The SDK's own retries would go round the meter.
  const common = { fetch: access.fetch, maxRetries: 0, openTelemetry: false, logLevel: 'off' } as const;
  return { anthropic, bedrock, vertex, foundry }[access.provider](access, common);
}
