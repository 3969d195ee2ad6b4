import { expect, test } from '@jest/globals';
import { header, json, listen, type Reply } from '../../src/demo/http.js';
import { connectServer } from '../../src/tools/sources/mcp.js';
import type { ToolContext } from '../../src/tools/tool.js';
import { closeLater } from '../support/scenario.js';

interface Server {
  sessions: number;
  calls: number;
  /** Sessions up to this number are forgotten. */
  forgotten: number;
  isDown: boolean;
  call(): Promise<unknown>;
}

async function connect(refusal: Reply): Promise<Server> {
  const state = { sessions: 0, calls: 0, forgotten: 0, isDown: false };
  const answer = (httpMethod: string, body: string, session: number): Reply => {
    if (httpMethod !== 'POST') return { status: 405 };
    const { id, method } = JSON.parse(body) as { id?: number; method: string };
    const reply = (result: object, headers = {}): Reply => json(200, { jsonrpc: '2.0', id, result }, headers);
    if (method === 'initialize') {
      const hello = { protocolVersion: '2025-11-25', capabilities: {}, serverInfo: { name: 'a', version: '1' } };
      return state.isDown ? { status: 503 } : reply(hello, { 'mcp-session-id': String(++state.sessions) });
    }
    if (id === undefined) return { status: 202 };
    if (method === 'tools/list') return reply({ tools: [{ name: 'count', inputSchema: { type: 'object' } }] });
    return session <= state.forgotten ? refusal : reply({ content: [{ type: 'text', text: String(++state.calls) }] });
  };
  const { url } = closeLater(
    await listen((request) =>
      Promise.resolve(answer(request.method, request.body.toString(), Number(header(request, 'mcp-session-id')))),
    ),
  );
  const { signal } = new AbortController();
  const connection = await connectServer('remote', { url, headers: {}, fetch }, 60_000, signal);
  closeLater({ close: () => void connection.close() });
  const call = (): Promise<unknown> =>
    Promise.resolve(connection.registrations[0]?.tool.run({}, { signal } as ToolContext));
  return Object.assign(state, { call });
}

const NOT_FOUND = json(404, { error: 'Session not found' });

test.each([NOT_FOUND, json(400, { error: 'No valid session ID provided' })])(
  'calls that meet an expired session ($status) share a new one, and each runs once',
  async (refusal) => {
    const server = await connect(refusal);
    server.forgotten = 1;
    await Promise.all([server.call(), server.call(), server.call()]);
    expect(server).toMatchObject({ sessions: 2, calls: 3 });
  },
);

test('a server that forgets every session costs a call one renewal', async () => {
  const server = await connect(NOT_FOUND);
  server.forgotten = Infinity;
  await expect(server.call()).rejects.toThrow('Session not found');
  expect(server.sessions).toBe(2);
});

test('a renewal that fails is tried again by the next call', async () => {
  const server = await connect(NOT_FOUND);
  Object.assign(server, { forgotten: 1, isDown: true });
  await expect(server.call()).rejects.toThrow('The MCP server remote failed');
  server.isDown = false;
  await server.call();
  expect(server.calls).toBe(1);
});

test('a call that may have run is not sent again', async () => {
  const server = await connect(json(500, { error: 'The session store is down' }));
  server.forgotten = 1;
  await expect(server.call()).rejects.toThrow('store is down');
  expect(server.sessions).toBe(1);
});
