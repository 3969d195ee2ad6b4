// Where a provider is and how to sign in. Both come from the workflow or the shell, never from the repository.
import type { Environment } from '../git/git.js';
import type { Redactor } from '../redact/redactor.js';
import type { RunInputs } from '../settings/schema.js';
import { UserError } from '../text/errors.js';

export interface ProviderAccess {
  provider: RunInputs['provider'];
  keys: Pick<RunInputs, 'anthropic_api_key' | 'openai_api_key'>;
  env: Environment;
  fetch: typeof fetch;
  /** Learns of credentials that are issued during the run. */
  redactor: Redactor;
}

const SUBSCRIPTION_TOKEN = 'sk-ant-oat';

export function required({ env, provider }: ProviderAccess, name: string, instead?: string): string {
  const value = env[name]?.trim();
  if (value) return value;
  const choice = instead ? `it, or ${instead},` : 'it';
  throw new UserError(`${name} is not set, and the provider ${provider} needs it. Add ${choice} to the step's env.`);
}

export function baseUrl({ env }: ProviderAccess, name: string): string | undefined {
  const value = env[name]?.trim();
  if (!value) return undefined;
  if (/^https?:\/\/[^@/]+(\/|$)/i.test(value) && URL.canParse(value)) return value.replace(/\/+$/, '');
  // Without the value, which may hold a password.
  throw new UserError(`${name} is not a usable URL. Write it as https://host/path, with no user name or password.`);
}

export function refuseSubscriptionToken(...credentials: (string | undefined)[]): void {
  if (!credentials.some((text) => text?.includes(SUBSCRIPTION_TOKEN))) return;
  throw new UserError(
    'The key is a Claude subscription token, which Anthropic allows only in its own applications, so it was not sent. ' +
      'Create an API key in the Anthropic Console, and use that.',
  );
}
