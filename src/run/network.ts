import type { Environment } from '../git/git.js';
import { networkVariables, upstreamProxy } from '../sandbox/environment.js';

/** Node's own fetch, like the SDKs, ignores the proxy variables. */
export async function fetchFor(env: Environment): Promise<typeof fetch> {
  if (!Object.entries(networkVariables(env)).some(([name, value]) => value && /^http/i.test(name))) return fetch;
  // By this name the bundle gives the real package: see .ci/bundle.ts.
  const undici = await import('undici/index.js');
  const agents = new Map<string, InstanceType<typeof undici.ProxyAgent>>();
  return (input, init) => {
    const url = input instanceof Request ? input.url : String(input);
    const proxy = upstreamProxy(url, env);
    if (!proxy) return fetch(input, init);
    if (!agents.has(proxy)) agents.set(proxy, new undici.ProxyAgent(proxy));
    const options = { ...init, headers: [...new Headers(init?.headers)], dispatcher: agents.get(proxy) };
    return undici.fetch(url, options as Parameters<typeof undici.fetch>[1]) as Promise<Response>;
  };
}
