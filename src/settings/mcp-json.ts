// People paste servers from .mcp.json, which spells them differently.
import { stringify } from 'yaml';
import * as z from 'zod';

const serversSchema = z.record(
  z.string(),
  z.looseObject({
    command: z.union([z.string(), z.array(z.unknown())]).optional(),
    args: z.array(z.unknown()).default([]),
    env: z.record(z.string(), z.unknown()).default({}),
    headers: z.record(z.string(), z.unknown()).optional(),
  }),
);

const THEIR_KEYS = ['args', 'env', 'type'];

/** The same servers in our spelling, if the settings hold some in that of .mcp.json. A value may be a secret, so none is shown. */
export function respeltServers(settings: Record<string, unknown>): string | undefined {
  const written = settings.mcpServers ?? settings.mcp_servers;
  const servers = serversSchema.safeParse(written).data;
  if (!servers) return undefined;
  const isTheirs = (server: Record<string, unknown>): boolean =>
    typeof server.command === 'string' || THEIR_KEYS.some((key) => key in server);
  if (!settings.mcpServers && !Object.values(written as typeof servers).some(isTheirs)) return undefined;

  const ours = Object.entries(servers).map(([name, { command, args, env, headers, url }]) => {
    const variables = Object.keys(env);
    const shownHeaders = Object.entries(headers ?? {}).map(([key, value]) => [
      key,
      /\$\{\w+\}/.test(String(value)) ? value : '${TOKEN}',
    ]);
    const server = command
      ? { command: [command, args].flat(), ...(variables.length > 0 && { pass_env: variables }) }
      : { url, ...(headers && { headers: Object.fromEntries(shownHeaders) as unknown }) };
    return [name, server] as const;
  });
  return stringify({ mcp_servers: Object.fromEntries(ours) }, { lineWidth: 0 });
}
