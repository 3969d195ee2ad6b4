// The one way out of the sandbox's network: an HTTP proxy that reaches only the hosts named in allowed_domains.
import dns from 'node:dns/promises';
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import os from 'node:os';
import querystring from 'node:querystring';
import { finished, type Duplex } from 'node:stream';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { matchesWildcard } from '../text/wildcard.js';
import { pipeBothWays } from './sockets.js';

/** Loopback, and the link-local and other addresses where clouds serve credentials. */
const INTERNAL = ['127.0.0.0/8', '0.0.0.0/8', '169.254.0.0/16', '::/127', 'fe80::/10', 'fd00:ec2::/32'];

/** Also each of this machine's own addresses: a server that listens on all of them is no further away there. */
export function isInternal(address: string): boolean {
  const familyOf = (text: string): net.IPVersion => (net.isIPv6(text) ? 'ipv6' : 'ipv4');
  const list = new net.BlockList();
  for (const [network = '', bits] of INTERNAL.map((range) => range.split('/')))
    list.addSubnet(network, Number(bits), familyOf(network));
  for (const own of Object.values(os.networkInterfaces()).flatMap((addresses) => addresses ?? []))
    list.addAddress(own.address, familyOf(own.address));
  return list.check(address, familyOf(address));
}

export interface ProxyOptions {
  /** `host`, `*.host`, or either with `:port`. */
  domains: readonly string[];
  /** The machine's own proxy for a URL, if it has one. */
  upstreamFor(url: string): string;
  onRefusal(host: string): void;
}

export function isAllowed(domains: readonly string[], host: string, port: number): boolean {
  return domains.some((domain) =>
    matchesWildcard(domain.toLowerCase(), /:\d+$/.test(domain) ? `${host}:${port}` : host),
  );
}

/** A raw connection through the machine's own proxy, which is spoken to over TLS if its URL is https://. */
async function tunnelThrough(upstream: URL, host: string, port: number): Promise<Duplex> {
  // The login stays out of the URL, which the agent prints when DEBUG is set.
  const login = Buffer.from(querystring.unescape(`${upstream.username}:${upstream.password}`)).toString('base64');
  const headers = upstream.username || upstream.password ? { 'Proxy-Authorization': `Basic ${login}` } : {};
  const agent = new HttpsProxyAgent(upstream.origin, { headers });
  // The agent only emits events on the request, and a tunnel has no request of its own.
  const request = new EventEmitter();
  let status: number | undefined;
  request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => (status = statusCode));
  const socket = await agent.connect(request as http.ClientRequest, { host, port, secureEndpoint: false });
  if (status !== 200) throw new Error(`The machine's proxy answered with status ${status}`);
  return socket;
}

class Forbidden extends Error {}

async function connect(url: URL, options: ProxyOptions): Promise<Duplex> {
  const host = url.hostname.replace(/\.$/, '');
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  if (!isAllowed(options.domains, host, port)) {
    options.onRefusal(host);
    throw new Forbidden(`${host} is not in allowed_domains`);
  }
  const upstream = options.upstreamFor(url.href);
  if (upstream) return tunnelThrough(new URL(upstream), host, port);

  const name = host.replace(/^\[|\]$/g, '');
  const addresses = await dns.lookup(name, { all: true });
  // Whoever controls an allowed name must not be able to point it at this machine.
  const isLiteral = name === 'localhost' || net.isIP(name) > 0;
  if (!isLiteral && addresses.some(({ address }) => isInternal(address))) {
    throw new Forbidden(`${host} resolves to an address of this machine`);
  }
  return new Promise((resolve, reject) => {
    const lookup: net.LookupFunction = (_name, _options, callback) => callback(null, addresses);
    const socket = net
      .connect({ host: name, port, lookup, autoSelectFamily: true }, () => resolve(socket))
      .on('error', reject);
  });
}

const statusFor = (error: unknown): number => (error instanceof Forbidden ? 403 : 502);

export function createProxy(options: ProxyOptions): http.Server {
  const open = async (target: string): Promise<[URL, Duplex]> => [
    new URL(target),
    await connect(new URL(target), options),
  ];
  const server = http.createServer((request, response) => {
    const fail = (error: Error): void => {
      if (!response.headersSent) response.writeHead(statusFor(error)).end(error.message);
      else if (!response.writableEnded) response.destroy();
    };
    open(request.url ?? '')
      .then(async ([url, socket]) => {
        const headers = { ...request.headers, host: url.host, connection: 'close' };
        const onward = {
          method: request.method,
          path: url.pathname + url.search,
          headers,
          createConnection: () => socket,
        };
        // A command that is killed in mid-download must not leave its connection open in the harness.
        finished(response, () => socket.destroy());
        const sent = request.pipe(http.request(onward).on('error', fail));
        const [answer] = (await once(sent, 'response')) as [http.IncomingMessage];
        // This throws on a status that the parser lets through, such as 099.
        response.writeHead(answer.statusCode ?? 502, answer.rawHeaders);
        answer.on('error', fail).pipe(response);
      })
      .catch(fail);
  });
  return server.on('connect', (request: http.IncomingMessage, client: Duplex, head: Buffer) => {
    client.on('error', () => undefined);
    open(`https://${request.url}`).then(
      ([, socket]) => {
        client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
        socket.write(head);
        pipeBothWays(client, socket);
      },
      (error: unknown) => client.end(`HTTP/1.1 ${statusFor(error)} Not in allowed_domains, or unreachable\r\n\r\n`),
    );
  });
}
