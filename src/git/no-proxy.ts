import net from 'node:net';
import type { Environment } from './git.js';

export function proxyVariable(name: string, env: Environment): string {
  return (env[name] || env[name.toUpperCase()] || '').trim();
}

function isInRange(address: string, range: string): boolean {
  const [, first = '', bits] = /^(.+)\/(\d+)$/.exec(range) ?? [];
  const version = net.isIP(first);
  if (!version || version !== net.isIP(address) || Number(bits) > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new net.BlockList();
  list.addSubnet(first, Number(bits), family);
  return list.check(address, family);
}

/** Whether no_proxy covers a URL: by `*`, a domain or an address, either with or without a port, or a range. */
export function bypassesProxy(url: string, env: Environment): boolean {
  const { protocol, hostname, port } = new URL(url);
  const bare = (name: string): string => name.replace(/^\[|\]$|\.$/g, '');
  const host = bare(hostname);
  const entries = proxyVariable('no_proxy', env)
    .toLowerCase()
    .split(/[\s,]+/);
  return entries.filter(Boolean).some((entry) => {
    // The last group of an IPv6 address without brackets is not a port.
    const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
    if (onlyPort && onlyPort !== (port || (protocol === 'https:' ? '443' : '80'))) return false;
    return name === '*' || isInRange(host, name) || `.${host}`.endsWith(bare(name).replace(/^\*?\.?/, '.'));
  });
}
