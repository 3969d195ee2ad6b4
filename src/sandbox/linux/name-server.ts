// Runs inside the trial's sandbox. Maven, Gradle and Node's fetch ignore the proxy variables, so each host that is looked
// up gets a loopback address of its own, and what connects to that is passed to the harness under the host's name.
import dgram from 'node:dgram';
import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import packet from 'dns-packet';
import { pipeBothWays } from '../sockets.js';
import { NAME_SERVER } from './hosts.js';

const NO_SUCH_NAME = 3;

export async function serveNames(ports: readonly number[], gateway: string): Promise<void> {
  const addresses = new Map<string, Promise<string | undefined>>();
  const ask = (host: string, port: number): net.Socket => {
    const socket = net.connect({ path: gateway, allowHalfOpen: true });
    socket.write(`${host} ${port}\n`);
    return socket;
  };

  async function addressFor(host: string, number: number): Promise<string | undefined> {
    if (!(await text(ask(host, 0)).catch(() => ''))) return undefined;
    const address = `127.53.${Math.floor(number / 250)}.${(number % 250) + 1}`;
    const listen = (port: number): Promise<unknown> => {
      const server = net.createServer({ allowHalfOpen: true }, (client) => pipeBothWays(client, ask(host, port)));
      return once(server.listen(port, address), 'listening');
    };
    // A test's own server may hold one of the ports on every address.
    await Promise.allSettled(ports.map(listen));
    return address;
  }

  async function answer(query: Buffer): Promise<Buffer> {
    const { id, questions = [] } = packet.decode(query);
    const { name = '', type } = questions[0] ?? {};
    const host = name.toLowerCase();
    if (!addresses.has(host)) addresses.set(host, addressFor(host, addresses.size));
    const data = await addresses.get(host);
    const answers = data && type === 'A' ? [{ type, name, data, ttl: 3600 }] : [];
    const flags = packet.RECURSION_DESIRED | packet.RECURSION_AVAILABLE | (data ? 0 : NO_SUCH_NAME);
    return packet.encode({ type: 'response', id, flags, questions, answers });
  }

  const server = dgram.createSocket('udp4', (query, { port, address }) => {
    answer(query).then(
      (reply) => server.send(reply, port, address),
      () => undefined,
    );
  });
  await once(server.bind(53, NAME_SERVER), 'listening');
}
