// The harness's end of the relay's name server. A client sends `HOST PORT` on a line and is then joined to that port.
// With the port 0 it only asks whether there is such a host.
import dns from 'node:dns/promises';
import net from 'node:net';
import { connectTo, type ProxyOptions } from './proxy.js';
import { pipeBothWays } from './sockets.js';

const HOST_EXISTS = 'yes';

async function exists(host: string, options: ProxyOptions): Promise<boolean> {
  const isFound = options.upstreamFor(`https://${host}`) !== '' || (await dns.lookup(host).then(Boolean, () => false));
  if (!isFound) options.onAttempt?.(host, false);
  return isFound;
}

async function serve(client: net.Socket, start: Buffer, options: ProxyOptions): Promise<void> {
  const [line = '', host, port] = /^([\w.-]{1,253}) (\d{1,5})\n/.exec(start.toString('latin1', 0, 300)) ?? [];
  if (!host) return void client.destroy();
  if (port === '0') return void client.end((await exists(host, options)) ? HOST_EXISTS : '');
  const server = await connectTo(new URL(`${port === '80' ? 'http' : 'https'}://${host}:${port}`), options);
  server.write(start.subarray(line.length));
  if (client.destroyed) server.destroy();
  else pipeBothWays(client, server);
}

export function createGateway(options: ProxyOptions): net.Server {
  return net.createServer({ allowHalfOpen: true }, (client) => {
    client.on('error', () => undefined);
    client.once('data', (start: Buffer) => void serve(client.pause(), start, options).catch(() => client.destroy()));
  });
}
