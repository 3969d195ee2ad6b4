import dns from 'node:dns/promises';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import os from 'node:os';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { createProxy, isAllowed, isInternal } from '../../src/sandbox/proxy.js';
import { selfSigned } from '../support/company-network.js';
import { hostServer } from '../support/probes.js';
import { describeWith, program } from '../support/requires.js';
import { closeLater } from '../support/scenario.js';

afterEach(() => void jest.restoreAllMocks());

async function listen(server: net.Server): Promise<number> {
  await once(closeLater(server).listen(0, '127.0.0.1'), 'listening');
  return (server.address() as net.AddressInfo).port;
}

/** A client of a new proxy, which has sent `request`. */
async function send(domains: string[], request: string, upstream = ''): Promise<net.Socket> {
  const port = await listen(createProxy({ domains, upstreamFor: () => upstream, onRefusal: () => undefined }));
  const client = net.connect(port, '127.0.0.1');
  client.write(request);
  return client;
}

const get = (url: string): string => `GET ${url} HTTP/1.0\r\nHost: forged.test\r\n\r\n`;

test.each<[string, string, number, boolean]>([
  ['Example.test', 'example.test', 8080, true],
  ['example.test', 'a.example.test', 443, false],
  ['example.test', 'example.test.other.test', 443, false],
  ['*.example.test', 'a.b.example.test', 443, true],
  ['*.example.test', 'example.test', 443, false],
  ['*.example.test', 'notexample.test', 443, false],
  ['example.test:443', 'example.test', 443, true],
  ['example.test:443', 'example.test', 4430, false],
])('%s allows %s on port %d: %s', (domain, host, port, expected) => {
  expect(isAllowed([domain], host, port)).toBe(expected);
});

test("loopback, link-local and the machine's own addresses are internal, however they are written", () => {
  const own = { address: '192.0.2.7' } as os.NetworkInterfaceInfo;
  jest.spyOn(os, 'networkInterfaces').mockReturnValue({ eth0: [own] });
  const internal = ['127.1.2.3', '0.0.0.0', '169.254.1.1', '::', '::1', '::ffff:7f00:1', 'fe80::1', own.address];
  expect([...internal, '192.0.2.8', '2001:db8::1'].filter((address) => isInternal(address))).toEqual(internal);
});

describe('the proxy', () => {
  test('refuses an allowed name that resolves to this machine', async () => {
    const server = await hostServer();
    jest.spyOn(dns, 'lookup').mockResolvedValue([{ address: '127.0.0.1', family: 4 }] as never);
    const answer = await text(await send(['registry.test'], get(`http://registry.test:${server.port}/`)));

    expect(answer).toMatch(/^HTTP\/1.1 403 [^]*an address of this machine/);
    expect(server.connections).toBe(0);
  });

  test('does not even look up a name that is not allowed', async () => {
    const lookup = jest.spyOn(dns, 'lookup').mockRejectedValue(new Error('It was looked up.'));
    const answer = await text(await send(['registry.test'], 'CONNECT data.other.test:443 HTTP/1.1\r\n\r\n'));

    expect(answer).toMatch(/^HTTP\/1.1 403 /);
    expect(lookup).not.toHaveBeenCalled();
  });

  test('sends the host of the URL, not the Host header that it was given', async () => {
    const port = await listen(
      http.createServer((request, response) => response.end(`${request.headers.host} ${request.url}`)),
    );
    expect(await text(await send(['127.0.0.1'], get(`http://127.0.0.1:${port}/a?b`)))).toContain(
      `127.0.0.1:${port} /a?b`,
    );
  });

  test("goes through the machine's own proxy, with its login", async () => {
    const upstream = http.createServer().on('connect', ({ url, headers }: http.IncomingMessage, socket: net.Socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end(`${url} ${headers['proxy-authorization']}`));
    });
    const address = `http://user:p%40ss@127.0.0.1:${await listen(upstream)}`;
    const client = await send(['registry.test'], 'CONNECT registry.test:443 HTTP/1.1\r\n\r\nhello', address);

    expect(await text(client)).toContain(`registry.test:443 Basic ${btoa('user:p@ss')}`);
  });

  test("opens no tunnel that the machine's proxy refuses", async () => {
    const upstream = http.createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 407 Log in\r\n\r\n'));
    const address = `http://127.0.0.1:${await listen(upstream)}`;
    const client = await send(['registry.test'], 'CONNECT registry.test:443 HTTP/1.1\r\n\r\n', address);

    expect(await text(client)).toMatch(/^HTTP\/1.1 502 /);
  });

  test.each(['HTTP/1.1 099 Odd\r\n\r\n', 'not HTTP\r\n\r\n', ''])('survives the answer %j', async (answer) => {
    const port = await listen(net.createServer((socket) => socket.once('data', () => socket.end(answer))));
    expect(await text(await send(['127.0.0.1'], get(`http://127.0.0.1:${port}/`)))).toMatch(/^HTTP\/1.1 502 /);
  });

  test('hangs up on the server when the command goes away', async () => {
    const server = http.createServer();
    const client = await send(['127.0.0.1'], get(`http://127.0.0.1:${await listen(server)}/`));
    const [, response] = (await once(server, 'request')) as [unknown, http.ServerResponse];
    client.destroy();
    await once(response, 'close');

    expect(response.writableEnded).toBe(false);
  });
});

const OPENSSL = program('openssl');

describeWith([OPENSSL], "when the machine's proxy is https://", () => {
  const certificate = selfSigned(OPENSSL.path);

  /** It answers for every host itself, and records the logins that reach it over TLS. */
  async function secureProxy(): Promise<{ url: string; logins: unknown[] }> {
    const logins: unknown[] = [];
    const server = https.createServer(certificate).on('connect', ({ url, headers }, socket) => {
      logins.push(headers['proxy-authorization']);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () => socket.end(`HTTP/1.0 200 OK\r\n\r\nreached ${url}`));
    });
    return { url: `https://user:p%40ss@127.0.0.1:${await listen(server)}`, logins };
  }

  test.each([
    ['CONNECT', 'CONNECT registry.test:443 HTTP/1.1\r\n\r\nhello', 'registry.test:443'],
    ['plain HTTP', get('http://registry.test/'), 'registry.test:80'],
  ])('%s sends the login over TLS', async (_, request, target) => {
    // NODE_EXTRA_CA_CERTS is read only when Node starts.
    const { connect } = tls;
    const trusting = (options: tls.ConnectionOptions): tls.TLSSocket => connect({ ...options, ca: certificate.cert });
    jest.spyOn(tls, 'connect').mockImplementation(trusting as typeof connect);
    const { url, logins } = await secureProxy();

    expect(await text(await send(['registry.test'], request, url))).toContain(`reached ${target}`);
    expect(logins).toEqual([`Basic ${btoa('user:p@ss')}`]);
  });

  test('one with an unknown certificate gets no login', async () => {
    const { url, logins } = await secureProxy();
    const answer = await text(await send(['registry.test'], get('http://registry.test/'), url));

    expect(answer).toMatch(/^HTTP\/1.1 502 [^]*certificate/);
    expect(logins).toEqual([]);
  });
});
