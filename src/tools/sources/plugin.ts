import * as z from 'zod';
import { declaredEffect, seconds, toolName } from '../../settings/tool-settings.js';
import { repositoryPath } from '../../settings/values.js';
import { messageOf, UserError } from '../../text/errors.js';
import type { Registration } from '../registry.js';
import { defineTool } from '../tool.js';
import { conformingTo, forTheModel } from './json-schema.js';

/** What the harness asks of the plugin host, and what comes back. */
export type PluginRequest = { file: string; call?: { index: number; input: unknown } };
export type PluginResponse = { value: unknown } | { error: string };

/** Starts a fresh plugin host, sends it one request and returns what it printed. */
export type AskHost = (request: PluginRequest, limits: { timeoutMs: number; signal?: AbortSignal }) => Promise<string>;

const LOAD_LIMIT_MS = 30_000;
const jsonSchema = z.record(z.string(), z.unknown());

const exportsSchema = z.array(
  z.object({
    name: toolName,
    description: z.string().min(1),
    inputSchema: jsonSchema,
    outputSchema: jsonSchema.optional(),
    effect: declaredEffect,
    directory: repositoryPath.optional(),
    timeoutSeconds: seconds.default(120),
    run: z.literal('function', 'must be a function'),
  }),
  'The default export must be a list of tools',
);

async function valueFrom(answer: Promise<string>): Promise<unknown> {
  const response = JSON.parse(await answer) as PluginResponse;
  if ('error' in response) throw new UserError(response.error);
  return response.value;
}

/** A plugin that cannot be loaded is a mistake in the settings. One that fails in a call is only a failed call. */
export async function pluginTools(file: string, ask: AskHost): Promise<Registration[]> {
  const refusal = (why: string): UserError =>
    new UserError(`plugins: ${file} could not be loaded. Fix it on the default branch.\n${why}`);
  const described = await valueFrom(ask({ file }, { timeoutMs: LOAD_LIMIT_MS })).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });
  const parsed = exportsSchema.safeParse(described);
  if (!parsed.success) throw refusal(z.prettifyError(parsed.error));

  return parsed.data.map(
    ({ name, description, inputSchema, outputSchema, effect, directory, timeoutSeconds }, index) => ({
      source: `the plugin ${file}`,
      directory,
      tool: defineTool({
        name,
        description,
        effect,
        input: conformingTo(inputSchema),
        inputJsonSchema: forTheModel(inputSchema),
        output: outputSchema ? conformingTo(outputSchema) : z.unknown(),
        run: (input, { signal }) =>
          valueFrom(ask({ file, call: { index, input } }, { timeoutMs: timeoutSeconds * 1000, signal })),
        render: (output) => (typeof output === 'string' ? output : JSON.stringify(output)),
      }),
    }),
  );
}
