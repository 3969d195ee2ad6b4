// Brings chosen ports into the sandbox's private network. A relay inside passes each to a socket that the harness serves.
import { once } from 'node:events';
import net from 'node:net';
import os from 'node:os';
import type { Variables } from '../environment.js';
import type { Launcher } from '../launcher.js';
import { createProxy, isAllowed, type ProxyOptions } from '../proxy.js';
import { createGateway } from '../gateway.js';
import { pipeBothWays } from '../sockets.js';
import type { Sandbox } from './sandbox.js';
import { INSIDE } from './visibility.js';

export const DIST_INSIDE = `${INSIDE}/dist`;
const PROXY_PORT = 61_080;

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

const addressesOf = (services: readonly number[]): string[] =>
  services.flatMap((port) => [`localhost:${port}`, `127.0.0.1:${port}`]);

export function proxyVariables(domains: readonly string[], services: readonly number[]): Variables {
  const url = `http://127.0.0.1:${PROXY_PORT}`;
  // A test's own servers are on the private loopback, unless the host's is what was asked for.
  const hosts = domains.map((domain) => domain.replace(/:\d+$/, ''));
  const own = [...LOOPBACK, os.hostname()].filter((host) => !isAllowed(hosts, host, 0));
  const local = [...own, ...addressesOf(services)].join(',');
  const java = ['http', 'https']
    .map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${PROXY_PORT}`)
    .join(' ');
  return {
    HTTP_PROXY: url,
    HTTPS_PROXY: url,
    NO_PROXY: local,
    http_proxy: url,
    https_proxy: url,
    no_proxy: local,
    NODE_USE_ENV_PROXY: '1',
    MAVEN_OPTS: `${java} -Daether.connector.http.useSystemProperties=true`,
    GRADLE_OPTS: java,
  };
}

/** The relay's name server needs no variables, but a bare address is never looked up. */
export function trialVariables(
  registries: readonly string[],
  domains: readonly string[],
  services: readonly number[],
): Variables {
  const hosts = [...registries, ...domains].map((address) => address.replace(/:\d+$/, '').replace(/[[\]]/g, ''));
  return hosts.some((host) => net.isIP(host) && !LOOPBACK.includes(host)) ? proxyVariables(domains, services) : {};
}

function forwarderTo(port: number, onUse?: () => void): net.Server {
  return net.createServer({ allowHalfOpen: true }, (client) => {
    const server = net.connect({ host: 'localhost', port, allowHalfOpen: true, autoSelectFamily: true }, onUse);
    pipeBothWays(client, server);
  });
}

/** Returns a function that stops the forwarding. */
export async function forwardPorts(
  sandbox: Sandbox,
  launcher: Launcher,
  services: readonly number[],
  proxy: ProxyOptions,
): Promise<() => void> {
  const registries = (proxy.registries ?? []).map((address) => new URL(`none://${address}`));
  const local = registries.filter(({ hostname }) => LOOPBACK.includes(hostname.replace(/[[\]]/g, '')));
  const servers = new Map<string, net.Server>();
  for (const { host, port } of local)
    servers.set(
      port,
      forwarderTo(Number(port), () => proxy.onAttempt?.(host, true)),
    );
  for (const port of services) servers.set(String(port), forwarderTo(port));
  // Not every client reads no_proxy, or understands a port in it.
  const direct = addressesOf(services);
  const upstreamFor = (url: string): string => (direct.includes(new URL(url).host) ? '' : proxy.upstreamFor(url));
  if (proxy.domains.length > 0 || proxy.registries)
    servers.set(String(PROXY_PORT), createProxy({ ...proxy, domains: [...proxy.domains, ...direct], upstreamFor }));
  const remote = registries.filter((registry) => !local.includes(registry)).map(({ port }) => port);
  if (proxy.registries) servers.set(`names:${[...new Set(['80', '443', ...remote])].join(',')}`, createGateway(proxy));
  if (servers.size === 0) return () => undefined;

  const routes = await Promise.all(
    [...servers].map(async ([route, server], index) => {
      const socket = sandbox.sharedFile(`route-${index}`);
      await once(server.listen(socket.outside), 'listening');
      return `${route}=${socket.inside}`;
    }),
  );
  const relay = launcher.start({ argv: [process.execPath, `${DIST_INSIDE}/relay.js`, ...routes], cwd: '/' });
  let errors = '';
  await new Promise((resolve, reject) => {
    relay.stdout?.once('data', resolve);
    relay.stderr?.on('data', (chunk: Buffer) => (errors += chunk.toString()));
    relay.once('close', () =>
      reject(new Error(`The sandbox's relay for services and allowed_domains did not start: ${errors}`)),
    );
  });
  return () => servers.forEach((server) => server.close());
}
