/** Where the relay answers, in a sandbox that has the public network. */
export const NAME_SERVER = '127.0.0.53';

/**
 * The text of /etc/hosts in which the machine's own name is loopback, the only address that the sandbox has.
 * Nothing if it is so already.
 */
export function hostsWithOwnName(text: string, name: string): string | undefined {
  const lines = text.split('\n').map((line) => line.replace(/#.*/, '').trim().split(/\s+/));
  const own = lines.filter((words) => words.includes(name, 1));
  if (own.length > 0 && own.every(([address = '']) => address.startsWith('127.'))) return undefined;
  const others = lines.map((words) => words.filter((word) => word !== name)).filter(({ length }) => length > 1);
  return [...others, ['127.0.0.1', name]].map((words) => `${words.join(' ')}\n`).join('');
}
