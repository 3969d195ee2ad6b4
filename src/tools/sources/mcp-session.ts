import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { StdioProcess } from '../../sandbox/stdio-process.js';
import { boundedFetch, StdioTransport } from './mcp-transport.js';

export type Endpoint = { child: StdioProcess } | { url: string; headers: Record<string, string>; fetch: typeof fetch };

function transportTo(endpoint: Endpoint): Transport {
  if ('child' in endpoint) return new StdioTransport(endpoint.child);
  return new StreamableHTTPClientTransport(new URL(endpoint.url), {
    requestInit: { headers: endpoint.headers },
    fetch: boundedFetch(endpoint.fetch),
  });
}

/** The protocol says 404, and many servers say 400. Either way the call did not run, so it is safe to send again. */
function hasExpired(client: Client, error: unknown): boolean {
  if (!(error instanceof StreamableHTTPError) || !client.transport?.sessionId) return false;
  return error.code === 404 || (error.code === 400 && /session/i.test(error.message));
}

const closeQuietly = (transport: Transport): Promise<void> => transport.close().catch(() => undefined);

/** The conversation with one server, begun again if the server forgets it. */
export class McpSession {
  /** An expired one stays open, because closing it would end the calls that still await its answer. */
  readonly #transports: Transport[] = [];
  #client: Client | undefined;
  #renewal: Promise<unknown> | undefined;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly startMs: number,
  ) {}

  /** The handshake and then `first`, within one time limit. */
  async start<Result>(signal: AbortSignal, first: (client: Client) => Promise<Result>): Promise<Result> {
    const client = new Client({ name: 'patchbay', version: '1' });
    const transport = transportTo(this.endpoint);
    this.#transports.push(transport);
    // Closing also ends a request that has no deadline of its own, such as the notification that follows the handshake.
    const timer = setTimeout(() => void closeQuietly(transport), this.startMs + 100);
    try {
      await client.connect(transport, { timeout: this.startMs, signal: AbortSignal.any([signal]) });
      const result = await first(client);
      this.#client = client;
      return result;
    } catch (error) {
      await closeQuietly(transport);
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  async send<Result>(signal: AbortSignal, call: (client: Client) => Promise<Result>): Promise<Result> {
    const client = this.#client;
    if (!client) throw new Error('It has not started.');
    try {
      return await call(client);
    } catch (error) {
      if (!hasExpired(client, error)) throw error;
    }
    // Calls that were refused together share one new session.
    if (this.#client === client) {
      await (this.#renewal ??= this.start(signal, () => Promise.resolve()).finally(() => (this.#renewal = undefined)));
    }
    return call(this.#client ?? client);
  }

  async close(): Promise<void> {
    await Promise.all(this.#transports.map(closeQuietly));
  }
}
