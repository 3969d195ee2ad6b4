import type { Environment } from '../git/git.js';
import { Redactor } from '../redact/redactor.js';
import type { RawInputs } from '../settings/load.js';
import { listedLines } from '../text/format.js';

const CREDENTIALS = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN ACTIONS_RUNTIME_TOKEN
  ACTIONS_ID_TOKEN_REQUEST_TOKEN`.split(/\s+/);

/** Made from the raw inputs, so that it also covers the message about an input that is wrong. */
export function redactorFor(inputs: RawInputs, env: Environment): Redactor {
  const token = inputs.github_token?.trim();
  return new Redactor([
    inputs.anthropic_api_key,
    token,
    token && Buffer.from(`x-access-token:${token}`).toString('base64'),
    ...listedLines(inputs.redact ?? ''),
    ...listedLines(inputs.setup_env ?? '').map((line) => line.slice(line.indexOf('=') + 1)),
    ...CREDENTIALS.map((name) => env[name]),
  ]);
}
