import type { ProcessResult } from './launcher.js';

const NO_ROUTE =
  /ENETUNREACH|EAI_AGAIN|ENOTFOUND|network is unreachable|could(n't| not) resolve (host|proxy)|failure in name resolution|name or service not known|UnknownHostException|failed to lookup address|appear to have an internet connection|network (was|is) disabled|Unknown host|dial (tcp|udp)|fetch failed|Failed to establish a new connection|Could not transfer artifact/i;
const NO_SERVICE = /ECONNREFUSED|connection refused/i;

/** Why a command may have failed, if the cause was the lack of a network. The model and the report both get this. */
export function networkHint({ exitCode, output }: ProcessResult, refusedHosts: readonly string[]): string | undefined {
  if (refusedHosts.length > 0) {
    return `The sandbox refused network access to ${refusedHosts.slice(0, 5).join(', ')}. A maintainer can add a host to allowed_domains.`;
  }
  if (exitCode === 0 && !/ENETUNREACH|EAI_AGAIN|network is unreachable/i.test(output)) return undefined;
  if (NO_SERVICE.test(output)) {
    return "A connection was refused, and the sandbox has a network of its own. A maintainer can list a service container's port in services, or a host in allowed_domains.";
  }
  return NO_ROUTE.test(output)
    ? 'A command seems to have needed the network, which the sandbox does not have. A maintainer can install dependencies in setup, or add a host to allowed_domains.'
    : undefined;
}
