// Runs inside the sandbox. Each argument, PORT=SOCKET, joins a loopback port to a socket of the harness's.
import { once } from 'node:events';
import net from 'node:net';
import { pipeBothWays } from './sandbox/sockets.js';

export async function main(): Promise<number> {
  for (const route of process.argv.slice(2)) {
    const [port, path = ''] = route.split('=');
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
