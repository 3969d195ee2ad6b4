import querystring from 'node:querystring';
import type { Environment } from '../git/git.js';
import { maybeSecret } from '../redact/plain-values.js';
import { Redactor } from '../redact/redactor.js';
import { networkVariables } from '../sandbox/environment.js';
import type { RawInputs } from '../settings/load.js';
import { listedLines } from '../text/format.js';

const CREDENTIALS = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN ACTIONS_RUNTIME_TOKEN
  ACTIONS_ID_TOKEN_REQUEST_TOKEN AWS_BEARER_TOKEN_BEDROCK CLOUDSDK_AUTH_ACCESS_TOKEN
  ANTHROPIC_FOUNDRY_API_KEY`.split(/\s+/);

/** For an emulator or a local model these are a word such as `test`, which must not be blanked out of the code. */
const MAYBE_PLACEHOLDERS = ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN', 'OPENAI_API_KEY'];
const PLACEHOLDER = /^[A-Za-z]{0,15}$/;

/** A proxy's password as it is written, and as it is sent. */
function passwordsOf(proxy: string): string[] {
  const password = /^[^:]*:(.+)@/.exec(proxy.replace(/^\s*\w+:\/\//, ''))?.[1];
  return password ? [password, querystring.unescape(password)] : [];
}

function secretsOfVariable(line: string): string[] {
  const value = line.slice(line.indexOf('=') + 1);
  return maybeSecret(line.slice(0, -value.length - 1), value) || !line.includes('=') ? [value] : [];
}

/** Made from the raw inputs, so that it also covers the message about an input that is wrong. */
export function redactorFor(inputs: RawInputs, env: Environment): Redactor {
  const token = inputs.github_token?.trim();
  return new Redactor([
    inputs.anthropic_api_key,
    token,
    token && Buffer.from(`x-access-token:${token}`).toString('base64'),
    ...listedLines(inputs.redact ?? ''),
    ...listedLines(inputs.setup_env ?? '').flatMap(secretsOfVariable),
    ...[env.ANTHROPIC_CUSTOM_HEADERS, env.OPENAI_CUSTOM_HEADERS]
      .flatMap((lines) => listedLines(lines ?? ''))
      .map((line) => /^[\w-]*(?:auth|key|token|secret)[\w-]*:.*?(\S+)$/i.exec(line)?.[1]),
    ...Object.values(networkVariables(env)).flatMap(passwordsOf),
    ...CREDENTIALS.map((name) => env[name]),
    ...[inputs.openai_api_key, ...MAYBE_PLACEHOLDERS.map((name) => env[name])].filter(
      (key = '') => !PLACEHOLDER.test(key.trim()),
    ),
  ]);
}
