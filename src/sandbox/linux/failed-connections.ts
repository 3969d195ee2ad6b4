// What the kernel has counted in a sandbox's private network.
import { textOf } from '../credentials.js';

export interface FailedConnections {
  /** To an address outside, or to a name server. */
  unreachable: number;
  /** To a port of the sandbox's own on which nothing listens. */
  refused: number;
}

/** `pid` is any process in that network. The table has a line of names and then one of values, for each protocol. */
export function failedConnections(pid: number): FailedConnections {
  const lines = textOf(`/proc/${pid}/net/snmp`).split('\n');
  const count = (protocol: string, name: string): number => {
    const [names = [], values = []] = lines
      .filter((line) => line.startsWith(`${protocol}:`))
      .map((line) => line.split(' '));
    return Number(values[names.indexOf(name)] ?? 0);
  };
  const overIpv6 = Number(/^Ip6OutNoRoutes\s+(\d+)/m.exec(textOf(`/proc/${pid}/net/snmp6`))?.[1] ?? 0);
  return {
    // A name server on loopback, as systemd's is, has a route and no port.
    unreachable: count('Ip', 'OutNoRoutes') + count('Udp', 'NoPorts') + overIpv6,
    refused: count('Tcp', 'AttemptFails'),
  };
}
