import type { Environment } from '../git/git.js';
import { Redactor } from '../redact/redactor.js';
import { networkVariables } from '../sandbox/environment.js';
import type { RawInputs } from '../settings/load.js';
import { listedLines } from '../text/format.js';

const CREDENTIALS = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN ACTIONS_RUNTIME_TOKEN
  ACTIONS_ID_TOKEN_REQUEST_TOKEN AWS_BEARER_TOKEN_BEDROCK AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN
  CLOUDSDK_AUTH_ACCESS_TOKEN ANTHROPIC_FOUNDRY_API_KEY`.split(/\s+/);

/** Made from the raw inputs, so that it also covers the message about an input that is wrong. */
export function redactorFor(inputs: RawInputs, env: Environment): Redactor {
  const token = inputs.github_token?.trim();
  return new Redactor([
    inputs.anthropic_api_key,
    token,
    token && Buffer.from(`x-access-token:${token}`).toString('base64'),
    ...listedLines(inputs.redact ?? ''),
    ...listedLines(inputs.setup_env ?? '').map((line) => line.slice(line.indexOf('=') + 1)),
    ...listedLines(env.ANTHROPIC_CUSTOM_HEADERS ?? '').map(
      (line) => /^[\w-]*(?:auth|key|token|secret)[\w-]*:.*?(\S+)$/i.exec(line)?.[1],
    ),
    ...Object.values(networkVariables(env)).map((proxy) => /:([^:@/]+)@/.exec(proxy)?.[1]),
    ...CREDENTIALS.map((name) => env[name]),
  ]);
}
