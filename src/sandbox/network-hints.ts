import type { ProcessResult } from './launcher.js';
import type { FailedConnections } from './linux/failed-connections.js';

const NO_ROUTE =
  /ENETUNREACH|EAI_AGAIN|\bENOTFOUND\b|network is unreachable|could(n't| not) resolve (host|proxy)|failure in name resolution|name or service not known|UnknownHostException|failed to lookup address|Unknown host|dial (tcp|udp)|fetch failed|Failed to establish a new connection|Could not transfer artifact/i;
const NO_SERVICE = /ECONNREFUSED|connection refused/i;

/**
 * For the model and the report, where a command was seen to want the network and complained of it. Either alone is too
 * little: tools ask for updates in passing, and tests print such errors.
 */
export function networkHint(
  { exitCode, output }: ProcessResult,
  refusedHosts: readonly string[],
  seen: FailedConnections,
): string | undefined {
  if (refusedHosts.length > 0) {
    return `The sandbox refused network access to ${refusedHosts.slice(0, 5).join(', ')}. A maintainer can add a host to allowed_domains.`;
  }
  if (exitCode === 0 && !/ENETUNREACH|EAI_AGAIN|network is unreachable/i.test(output)) return undefined;
  if (seen.refused > 0 && NO_SERVICE.test(output)) {
    return "A connection was refused, and the sandbox has a network of its own. A maintainer can list a service container's port in services, or a host in allowed_domains.";
  }
  return seen.unreachable > 0 && NO_ROUTE.test(output)
    ? 'A command tried to reach the network, which the sandbox does not have. A maintainer can install dependencies in setup, or add a host to allowed_domains.'
    : undefined;
}
