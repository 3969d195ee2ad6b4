// A company's network on loopback: a proxy that wants a login, and entrances that can tell who came through it.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net, { type AddressInfo } from 'node:net';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import tls from 'node:tls';
import { pipeBothWays } from '../../src/sandbox/sockets.js';
import { closeLater, temporaryFolder } from './scenario.js';

const HOST = '127.0.0.1';
export const PROXY_PASSWORD = 'stand-in:proxy@password-72fd';

export interface Certificate {
  file: string;
  cert: Buffer;
  key: Buffer;
}

export function selfSigned(openssl: string): Certificate {
  const cwd = temporaryFolder();
  // Through a tunnel to an IP address, Google's library checks the certificate against `localhost`.
  const command = `req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=${HOST} -addext subjectAltName=IP:${HOST},DNS:localhost`;
  execFileSync(openssl, command.split(' '), { cwd, stdio: 'pipe' });
  const file = path.join(cwd, 'cert.pem');
  return { file, cert: fs.readFileSync(file), key: fs.readFileSync(path.join(cwd, 'key.pem')) };
}

async function open(server: net.Server): Promise<string> {
  const sockets = new Set<net.Socket>();
  server.on('connection', (socket) => sockets.add(socket)).listen(0, HOST);
  await once(server, 'listening');
  closeLater({
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  });
  return `${HOST}:${(server.address() as AddressInfo).port}`;
}

export interface Entrance {
  url: string;
  /** Host and port. */
  address: string;
  /** How its connections came: `proxy`, `direct`, `both` or `unused`. */
  way(): string;
}

export class CompanyNetwork {
  /** The target of each request that the proxy turned down. */
  readonly refused: string[] = [];
  readonly #entrances = new Set<string>();
  /** The two ends of each connection that the proxy made. */
  readonly #made = new Set<string>();

  /** Another address for the server at `targetUrl`, with TLS if there is a certificate. */
  async entrance(targetUrl: string, certificate?: Certificate): Promise<Entrance> {
    const relay = (client: Duplex): void => pipeBothWays(client, net.connect(Number(new URL(targetUrl).port), HOST));
    const server: net.Server = certificate ? tls.createServer(certificate, relay) : net.createServer(relay);
    const peers: (number | undefined)[] = [];
    const address = await open(server.on('connection', ({ remotePort }: net.Socket) => peers.push(remotePort)));
    this.#entrances.add(address);
    const way = (): string => {
      const ways = new Set(peers.map((port) => (this.#made.has(`${port} ${address}`) ? 'proxy' : 'direct')));
      return ways.size > 1 ? 'both' : ([...ways][0] ?? 'unused');
    };
    return { url: `${certificate ? 'https' : 'http'}://${address}`, address, way };
  }

  /** Starts the proxy, and gives `user:password@host:port`. It leads to this network's entrances and nowhere else. */
  async proxy(): Promise<string> {
    const challenge = { 'proxy-authenticate': 'Basic realm="company"', connection: 'close' };
    const server = http.createServer((request, response) => {
      const { url = '', method, headers } = request;
      const { host } = new URL(url);
      const status = this.#refusal(request, host);
      if (status) return void response.writeHead(status, challenge).end();
      const onward = http.request(url, { method, headers, createConnection: () => this.#dial(host) }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
      );
      request.pipe(onward.on('error', () => response.destroy()));
    });
    server.on('connect', (request: http.IncomingMessage, client: Duplex) => {
      const target = request.url ?? '';
      const status = this.#refusal(request, target);
      if (status) {
        const lines = Object.entries(challenge).map(([name, value]) => `${name}: ${value}\r\n`);
        client.on('error', () => undefined).end(`HTTP/1.1 ${status} Refused\r\n${lines.join('')}\r\n`);
      } else {
        client.write('HTTP/1.1 200 Connected\r\n\r\n');
        pipeBothWays(client, this.#dial(target));
      }
    });
    return `runner:${encodeURIComponent(PROXY_PASSWORD)}@${await open(server)}`;
  }

  #refusal({ headers }: http.IncomingMessage, target: string): number | undefined {
    const login = headers['proxy-authorization'];
    // Git asks without a login first, to learn which kind is wanted.
    if (!login) return 407;
    const isKnown = login === `Basic ${btoa(`runner:${PROXY_PASSWORD}`)}`;
    if (isKnown && this.#entrances.has(target)) return undefined;
    this.refused.push(target);
    return isKnown ? 403 : 407;
  }

  #dial(address: string): net.Socket {
    const socket = net.connect(Number(address.split(':')[1]), HOST);
    return socket.on('connect', () => this.#made.add(`${socket.localPort} ${address}`));
  }
}
