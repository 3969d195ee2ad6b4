import Anthropic from '@anthropic-ai/sdk';
import type { Environment } from '../git/git.js';
import { Problem } from '../text/problem.js';
import type { MessagesApi } from './client.js';

export interface Access {
  apiKey: string;
  env: Environment;
  fetch: typeof fetch;
}

/** Everything is passed explicitly: left alone, the SDK would look for credentials and a host in the home folder. */
export function connect({ apiKey, env, fetch }: Access): Promise<MessagesApi> {
  if (!apiKey) {
    throw new Problem('anthropic_api_key is empty. Add the key as a repository secret, and pass it to the action.');
  }
  const baseURL = env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com';
  return Promise.resolve(
    new Anthropic({ apiKey, authToken: null, baseURL, fetch, maxRetries: 0, openTelemetry: false, logLevel: 'off' }),
  );
}
