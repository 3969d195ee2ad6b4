import querystring from 'node:querystring';
import type { Environment } from '../../git/git.js';
import { maybeSecret } from '../../redact/plain-values.js';
import { Redactor } from '../../redact/redactor.js';
import { registrySettings } from '../../sandbox/credentials.js';
import { networkVariables } from '../../sandbox/environment.js';
import { pathTokensIn } from '../../sandbox/package-settings.js';
import type { RawInputs } from '../../settings/load.js';
import { listedLines } from '../../text/format.js';

const CREDENTIALS = `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN GITHUB_TOKEN GH_TOKEN ACTIONS_RUNTIME_TOKEN
  ACTIONS_ID_TOKEN_REQUEST_TOKEN AWS_BEARER_TOKEN_BEDROCK CLOUDSDK_AUTH_ACCESS_TOKEN
  ANTHROPIC_FOUNDRY_API_KEY`.split(/\s+/);

/** Jobs that use an AWS emulator set these to something like `minio123`, which must not be blanked out of the code. */
const AWS_CREDENTIALS = ['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'];
const MIN_AWS_CREDENTIAL_LENGTH = 16;

/** A local model takes a word such as `ollama`. Any other key may be real, since a server's owner chooses it. */
const PLACEHOLDER_KEY = /^[A-Za-z]{0,15}$/;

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
    // A package manager repeats the address in its output, and in its cache.
    ...registrySettings(env)
      .flatMap((text) => text.split('\n').filter((line) => !/^\s*([#;|]|<!--)|xmlns|schemaLocation/.test(line)))
      .flatMap(pathTokensIn),
    ...CREDENTIALS.map((name) => env[name]),
    ...AWS_CREDENTIALS.map((name) => env[name]).filter((key = '') => key.length >= MIN_AWS_CREDENTIAL_LENGTH),
    ...[inputs.openai_api_key, env.OPENAI_API_KEY].filter((key = '') => !PLACEHOLDER_KEY.test(key.trim())),
  ]);
}
