import { ReadBuffer, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { StdioProcess } from '../../sandbox/stdio-process.js';

const MAX_MESSAGE_MB = 10;
/** Between one message of ours and the next. Parsing a flood would starve the rest of the run. */
const MAX_LINES = 10_000;
const TOO_LONG = `It sent a message of more than ${MAX_MESSAGE_MB} MB.`;

/** The SDK would read a remote server's endless response into memory. */
export function boundedFetch(unbounded: typeof fetch): typeof fetch {
  return async (url, init) => {
    const response = await unbounded(url, init);
    const isRedirect = response.status >= 300 && response.status < 400;
    if (!response.body || isRedirect) return response;
    let size = 0;
    const limit = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        if ((size += chunk.length) > MAX_MESSAGE_MB * 2 ** 20) throw new Error(TOO_LONG);
        controller.enqueue(chunk);
      },
    });
    const { status, statusText, headers } = response;
    return new Response(response.body.pipeThrough(limit), { status, statusText, headers: [...headers] });
  };
}

/** The SDK's own stdio transport starts the process itself, which would be outside the sandbox. */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MB * 2 ** 20 });
  #lines = 0;

  constructor(private readonly child: StdioProcess) {}

  start(): Promise<void> {
    this.child.process.stdout?.on('data', (chunk: Buffer) => this.#receive(chunk));
    void this.child.ended.then(() => this.onclose?.());
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#lines = 0;
    this.child.process.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.child.stop();
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      return this.child.abandon(TOO_LONG);
    }
    for (; this.#lines < MAX_LINES; this.#lines++) {
      try {
        const message = this.#buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Many servers log to their output. Such a line is skipped.
      }
    }
    this.child.abandon('It flooded its output, and was stopped.');
  }
}
