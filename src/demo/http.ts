import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export interface HttpRequest {
  method: string;
  url: URL;
  /** Every value of every header, so that one sent twice shows. */
  headers: NodeJS.Dict<string[]>;
  body: Buffer;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** How the connection misbehaves once the body is sent. Without a body, not even the status is sent. */
  connection?: 'drop' | 'hang';
}

export interface Listener {
  url: string;
  /** What the handler threw: faults of the stand-in or of a script, which a client would only see as a 500. */
  crashes: unknown[];
  close(): void;
}

export function json(status: number, value: unknown, headers: Record<string, string> = {}): Reply {
  return {
    status,
    headers: { 'content-type': 'application/json; charset=utf-8', ...headers },
    body: JSON.stringify(value),
  };
}

export function header(request: HttpRequest, name: string): string {
  return request.headers[name]?.[0] ?? '';
}

/** Serves `handle` on a free loopback port. */
export async function listen(handle: (request: HttpRequest) => Promise<Reply>): Promise<Listener> {
  const server = http.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const crashes: unknown[] = [];

  server.on('request', (incoming: http.IncomingMessage, outgoing: http.ServerResponse) => {
    const { method = 'GET', headersDistinct: headers } = incoming;
    const answer = (body: Buffer): Promise<Reply> =>
      handle({ method, url: new URL(url + incoming.url), headers, body }).catch((error: unknown) => {
        crashes.push(error);
        return json(500, { message: String(error) });
      });
    // A client that is killed in mid-request is no fault of the server's.
    buffer(incoming)
      .then(answer)
      .then((reply) => send(reply, outgoing))
      .catch(() => outgoing.destroy());
  });

  return { url, crashes, close: () => server.close().closeAllConnections() };
}

function send({ status, headers, body, connection }: Reply, outgoing: http.ServerResponse): void {
  const misbehave = (): void => {
    if (connection === 'drop') outgoing.destroy();
  };
  if (!connection) outgoing.writeHead(status, headers).end(body);
  else if (body) outgoing.writeHead(status, headers).write(body, misbehave);
  else misbehave();
}
