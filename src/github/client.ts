import { Octokit } from '@octokit/rest';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { messageOf } from '../text/errors.js';

export interface Repository {
  owner: string;
  repo: string;
  serverUrl: string;
  apiUrl: string;
  graphqlUrl: string;
}

interface Failure {
  status?: number;
  response?: { headers?: Record<string, string | undefined> };
  headers?: Record<string, string | undefined>;
  errors?: { type?: string }[];
}

const REQUEST_LIMIT_MS = 60_000;
const MAX_WAIT_MS = 5 * 60_000;

export function statusOf(error: unknown): number | undefined {
  return (error as Failure | undefined)?.status;
}

/** How long GitHub asks us to wait, if this failure is a rate limit. */
function rateLimitWait(error: unknown): number | undefined {
  const failure = error as Failure;
  const headers = failure.response?.headers ?? failure.headers ?? {};
  const inGraphql = failure.errors?.some(({ type }) => type === 'RATE_LIMITED') ?? false;
  if (!inGraphql && failure.status !== 403 && failure.status !== 429) return undefined;
  if (headers['retry-after']) return Number(headers['retry-after']) * 1000;
  if (headers['x-ratelimit-remaining'] === '0') {
    return Math.max(0, Number(headers['x-ratelimit-reset']) * 1000 - Date.now()) + 1000;
  }
  return inGraphql || failure.status === 429 || /rate limit/i.test(messageOf(error)) ? 60_000 : undefined;
}

/** Octokit reports a lost connection as status 500 too. */
function withRetries<Result>(attempt: (isRetry: boolean) => Promise<Result>): Promise<Result> {
  return pRetry((number) => attempt(number > 1), {
    retries: 4,
    minTimeout: 500,
    shouldRetry: async ({ error }) => {
      const wait = rateLimitWait(error);
      if (wait === undefined) return (statusOf(error) ?? 0) >= 500;
      return wait <= MAX_WAIT_MS && sleep(wait, true);
    },
  });
}

/** Resolves to nothing where GitHub answers 404. */
export async function unlessMissing<Data>(request: Promise<{ data: Data }>): Promise<Data | undefined> {
  try {
    return (await request).data;
  } catch (error) {
    if (statusOf(error) === 404) return undefined;
    throw error;
  }
}

/** Spread into a request that `GitHub.createOnce` repeats for itself. */
export const NOT_REPEATED = { request: { notRepeated: true } };

/** One repository's API, with rate limits and transient errors waited out. */
export class GitHub {
  readonly api: Octokit;
  readonly repo: { owner: string; repo: string };
  readonly fullName: string;
  readonly webUrl: string;
  #login: Promise<string | undefined> | undefined;

  constructor(
    readonly repository: Repository,
    token: string,
    readonly fetch: typeof globalThis.fetch,
  ) {
    const { owner, repo, serverUrl, apiUrl } = repository;
    this.repo = { owner, repo };
    this.fullName = `${owner}/${repo}`;
    this.webUrl = `${serverUrl}/${this.fullName}`;
    const quiet = (): void => undefined;
    const timed: typeof fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_LIMIT_MS) });
    this.api = new Octokit({
      auth: token,
      baseUrl: apiUrl,
      userAgent: 'patchbay',
      request: { fetch: timed },
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
    });
    this.api.hook.wrap('request', async (request, options) => {
      const send = async (): Promise<Awaited<ReturnType<typeof request>>> => request(options);
      return options.request?.notRepeated ? send() : withRetries(send);
    });
  }

  graphql<Data>(query: string, variables: Record<string, unknown> = {}): Promise<Data> {
    // On Enterprise Server GraphQL is beside the REST root, not beneath it.
    const baseUrl = this.repository.graphqlUrl.replace(/\/graphql$/, '');
    return withRetries(() => this.api.graphql<Data>(query, { ...variables, ...NOT_REPEATED, baseUrl }));
  }

  /** A failed request may still have taken effect, so look for the thing before making it again. */
  createOnce<Thing>(create: () => Promise<Thing>, find: () => Promise<Thing | undefined>): Promise<Thing> {
    return withRetries(async (isRetry) => (isRetry ? await find() : undefined) ?? create());
  }

  /** The author of something that we have just written, which saves asking. */
  learnLogin(login: string): void {
    this.#login = Promise.resolve(login);
  }

  /** Whose token this is. `/user` refuses installation tokens, and some servers have no GraphQL. */
  login(): Promise<string | undefined> {
    this.#login ??= this.graphql<{ viewer: { login: string } }>('query { viewer { login } }')
      .then(({ viewer }) => viewer.login)
      .catch(async () => (await this.api.users.getAuthenticated()).data.login)
      .catch(() => undefined);
    return this.#login;
  }
}
