import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import * as z from 'zod';
import { keepStart } from '../../text/clip.js';
import { sha256 } from '../../text/digest.js';
import { messageOf, UserError } from '../../text/errors.js';
import type { Registration } from '../registry.js';
import { defineTool } from '../tool.js';
import { conformingTo, forTheModel } from './json-schema.js';
import { McpSession, type Endpoint } from './mcp-session.js';

export type { Endpoint };

export interface Connection {
  registrations: Registration[];
  close(): Promise<void>;
}

const USUAL_START_MS = 20_000;
const MAX_TOOLS = 200;
const MAX_PAGES = 200;
const MAX_NAME = 64;

// Looser than the SDK's schemas, by which one awkward tool would cost the whole list.
const listedToolSchema = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z.record(z.string(), z.unknown()).catch({}),
  outputSchema: z.record(z.string(), z.unknown()).optional().catch(undefined),
  annotations: z.object({ readOnlyHint: z.boolean().optional() }).catch({}),
});
type ListedTool = z.infer<typeof listedToolSchema>;
const pageSchema = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

const partSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  uri: z.string().optional(),
  resource: z.object({ uri: z.string().optional(), text: z.string().optional() }).optional(),
});
const resultSchema = z.object({
  content: z.array(partSchema).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
type Result = z.infer<typeof resultSchema>;

function textOf({ content, structuredContent }: Result): string {
  const parts = content.map(
    ({ type, text, uri, resource }) => text ?? resource?.text ?? `[${type}${uri ? ` ${uri}` : ', not shown'}]`,
  );
  return parts.join('\n') || (structuredContent === undefined ? '' : JSON.stringify(structuredContent));
}

/** A name that the API accepts. One that is valid as it stands keeps it, whatever else is listed. */
function nameFor(server: string, tool: string, listed: readonly string[]): string {
  const plain = (name: string): string => `mcp__${server}__${name.replace(/[^\w-]/g, '_')}`;
  const name = plain(tool);
  const isShared = !/^[\w-]+$/.test(tool) && listed.some((other) => other !== tool && plain(other) === name);
  return isShared || name.length > MAX_NAME ? `${name.slice(0, MAX_NAME - 7)}_${sha256(tool).slice(0, 6)}` : name;
}

async function listTools(client: Client, options: { timeout: number; signal: AbortSignal }): Promise<ListedTool[]> {
  const tools = new Map<string, ListedTool>();
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor) && cursors.size < MAX_PAGES && tools.size < MAX_TOOLS;) {
    cursors.add(cursor);
    const page = await client.request({ method: 'tools/list', params: cursor ? { cursor } : {} }, pageSchema, options);
    for (const tool of page.tools.flatMap((entry) => listedToolSchema.safeParse(entry).data ?? []))
      tools.set(tool.name, tool);
    cursor = page.nextCursor || undefined;
  }
  return [...tools.values()].slice(0, MAX_TOOLS);
}

/** All that fetch itself says is "fetch failed". */
const causeOf = (error: unknown): string => (error instanceof Error && error.cause ? messageOf(error.cause) : '');

/** Throws if the server does not start. After that, whatever it does is only a failed call. */
export async function connectServer(
  server: string,
  endpoint: Endpoint,
  timeoutMs: number,
  cancelled: AbortSignal,
  startMs = USUAL_START_MS,
): Promise<Connection> {
  const session = new McpSession(endpoint, startMs);
  const failure = (error: unknown): UserError =>
    new UserError(`${messageOf(error)}\n${'child' in endpoint ? endpoint.child.stderrTail : causeOf(error)}`.trim());

  const listed = await session
    .start(cancelled, (client) => listTools(client, { timeout: startMs, signal: AbortSignal.any([cancelled]) }))
    .catch((error: unknown) => {
      throw failure(error);
    });

  const names = listed.map(({ name }) => name);
  const registrations = listed.map(({ name, description, inputSchema, outputSchema, annotations }) => ({
    source: `the MCP server ${server}`,
    tool: defineTool({
      name: nameFor(server, name, names),
      description: keepStart(description.trim() || name, 2000),
      effect: annotations.readOnlyHint ? 'reads' : 'runs',
      input: conformingTo(inputSchema),
      inputJsonSchema: forTheModel(inputSchema),
      output: resultSchema.extend({
        structuredContent: outputSchema ? conformingTo(outputSchema) : z.unknown().optional(),
      }),
      async run(input, { signal }) {
        const request = { method: 'tools/call', params: { name, arguments: input as Record<string, unknown> } };
        // The SDK never takes its listener off a signal, so each call gets one of its own.
        const call = (client: Client): Promise<Result> =>
          client.request(request, resultSchema, { timeout: timeoutMs, signal: AbortSignal.any([signal]) });
        const result = await session.send(signal, call).catch((error: unknown) => {
          throw new UserError(
            `The MCP server ${server} failed: ${failure(error).message}\nGo on without it if this happens again.`,
          );
        });
        if (result.isError) throw new UserError(textOf(result) || 'The tool reported an error.');
        return { ...result, structuredContent: result.structuredContent };
      },
      render: textOf,
    }),
  }));
  return { registrations, close: () => session.close() };
}
