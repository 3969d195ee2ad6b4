// Runs inside the sandbox: loads one plugin, answers one request, and ends.
import fs from 'node:fs';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import type { PluginRequest, PluginResponse } from './tools/sources/plugin.js';

type PluginTool = { run(input: unknown): unknown };

async function respond({ file, call }: PluginRequest): Promise<PluginResponse> {
  try {
    if (!fs.existsSync(file)) return { error: 'There is no such file on the default branch.' };
    const { default: tools } = (await import(/* webpackIgnore: true */ pathToFileURL(file).href)) as {
      default: PluginTool[];
    };
    if (call) return { value: (await tools[call.index]?.run(call.input)) ?? null };
    return { value: Array.isArray(tools) ? tools.map((tool) => ({ ...tool, run: typeof tool.run })) : null };
  } catch (error) {
    return { error: String(error) };
  }
}

function serialised(response: PluginResponse): string {
  try {
    return JSON.stringify(response);
  } catch (error) {
    return JSON.stringify({ error: `What the plugin gave cannot be written as JSON. ${String(error)}` });
  }
}

export async function main(): Promise<number> {
  const send = process.stdout.write.bind(process.stdout);
  // What a plugin logs must not be taken for its answer.
  process.stdout.write = process.stderr.write.bind(process.stderr);
  const response = serialised(await respond((await json(process.stdin)) as PluginRequest));
  await new Promise((resolve) => send(`\n${response}`, resolve));
  return 0;
}
