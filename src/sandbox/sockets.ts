import type { Duplex } from 'node:stream';

/** An error on either side closes the other. */
export function pipeBothWays(one: Duplex, other: Duplex): void {
  one.on('error', () => other.destroy()).pipe(other);
  other.on('error', () => one.destroy()).pipe(one);
}
