// Runs inside the sandbox. An argument PORT=SOCKET joins a loopback port to a socket of the harness's, and
// names:PORT,PORT=SOCKET does so for those ports of every host that is looked up.
import { once } from 'node:events';
import net from 'node:net';
import { serveNames } from './sandbox/linux/name-server.js';
import { pipeBothWays } from './sandbox/sockets.js';

export async function main(): Promise<number> {
  for (const route of process.argv.slice(2)) {
    const [port = '', path = ''] = route.split('=');
    if (port.startsWith('names:')) {
      await serveNames(port.slice('names:'.length).split(',').map(Number), path);
      continue;
    }
    const listen = (host: string): Promise<unknown> => {
      const server = net.createServer({ allowHalfOpen: true }, (client) =>
        pipeBothWays(client, net.connect({ path, allowHalfOpen: true })),
      );
      return once(server.listen(Number(port), host), 'listening');
    };
    await listen('127.0.0.1');
    // The kernel may have no IPv6.
    await listen('::1').catch(() => undefined);
  }
  process.stdout.write('ready\n');
  await once(process.stdin.resume(), 'end');
  return 0;
}
