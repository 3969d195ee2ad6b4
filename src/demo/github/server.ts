import { header, type HttpRequest, json, listen, type Listener, type Reply } from '../http.js';
import { ACTIONS_BOT, Forge } from './forge.js';
import { issueRoutes } from './issue-routes.js';
import { pullRoutes } from './pull-routes.js';
import { repositoryRoutes } from './repository-routes.js';
import type { Repository } from './repository.js';
import { ApiError, route, type Routes } from './routing.js';
import { installPushRules, serveGit } from './smart-http.js';

// Shaped like no real token, so that only knowing them can keep them out of a log.
export const WRITE_TOKEN = 'stand-in-write-token-6d20f4b1';
export const READ_TOKEN = 'stand-in-read-token-91ce07a3';

export interface GitHubRequest extends HttpRequest {
  /** With `~` for the repository's REST address and `git:` for its clone address. */
  path: string;
  /** Whether it needs a token that may write. */
  writes: boolean;
}

/** Sees a request before anything else does, and may answer it, pass it on, or both. */
export type Interceptor = (request: GitHubRequest, next: () => Promise<Reply>) => Promise<Reply>;

export interface GitHub extends Listener {
  forge: Forge;
  /** Open to additions. */
  routes: Routes;
  interceptors: Interceptor[];
  /** Requests that no route matched, as against those for something that does not exist. */
  unserved: string[];
}

/** Serves one private repository on loopback, laid out as GitHub Enterprise Server is. */
export async function startGitHub(repository: Repository): Promise<GitHub> {
  const interceptors: Interceptor[] = [];
  const unserved: string[] = [];
  const listener = await listen((incoming) => intercept(classify(forge, incoming), 0));
  const forge: Forge = new Forge(repository, listener.url);
  const routes = { ...repositoryRoutes(forge), ...issueRoutes(forge), ...pullRoutes(forge) };
  forge.grants.set(WRITE_TOKEN, { login: ACTIONS_BOT, write: true });
  forge.grants.set(READ_TOKEN, { login: ACTIONS_BOT, write: false });
  installPushRules(repository);

  function intercept(request: GitHubRequest, index: number): Promise<Reply> {
    return interceptors[index]?.(request, () => intercept(request, index + 1)) ?? answer(request);
  }

  async function answer(request: GitHubRequest): Promise<Reply> {
    if ((request.headers.authorization?.length ?? 0) > 1) {
      return json(400, { message: 'Duplicate header: "Authorization"' });
    }
    const grant = forge.grants.get(tokenOf(request));
    if (!grant) return json(401, { message: 'Bad credentials' }, { 'www-authenticate': 'Basic realm="GitHub"' });
    if (request.writes && !grant.write) return json(403, { message: 'Resource not accessible by integration' });
    if (request.path.startsWith('git:')) return serveGit(forge, request.path.slice('git:'.length), request);
    try {
      const reply = await route(routes, request.path, request, grant);
      if (reply) return reply;
    } catch (error) {
      if (error instanceof ApiError) return error.reply;
      throw error;
    }
    unserved.push(`${request.method} ${request.path}`);
    return json(404, { message: 'Not Found' });
  }

  return { ...listener, forge, routes, interceptors, unserved };
}

function classify({ fullName }: Forge, request: HttpRequest): GitHubRequest {
  const path = request.url.pathname
    .replace(new RegExp(`^/api/v3/repos/${fullName}(?=/|$)`), '~')
    .replace(new RegExp(`^/${fullName}(\\.git)?(?=/)`), 'git:');
  let writes = request.method !== 'GET';
  if (path.startsWith('git:')) writes = request.url.href.endsWith('git-receive-pack');
  if (path === '/api/graphql') writes = /"query":"(\s|\\n)*mutation\b/.test(request.body.toString());
  return { ...request, path, writes };
}

function tokenOf(request: HttpRequest): string {
  const [scheme = '', credential = ''] = header(request, 'authorization').split(' ');
  if (scheme.toLowerCase() !== 'basic') return credential;
  return Buffer.from(credential, 'base64').toString().replace(/^.*?:/, '');
}
