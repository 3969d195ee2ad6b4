import * as z from 'zod';
import { commandText } from '../../shell/grammar.js';
import { PLACEHOLDER, type CommandToolSettings } from '../../settings/tool-settings.js';
import { commandOutput, printsLog, renderCommandOutput } from '../command-output.js';
import { defineTool, type Tool } from '../tool.js';

type Values = Record<string, string | number | boolean | undefined>;

function schemaOf({
  type,
  description,
  enum: choices,
  optional,
}: CommandToolSettings['parameters'][string]): z.ZodType {
  const types = { string: z.string(), integer: z.int(), number: z.number(), boolean: z.boolean() };
  const schema = choices ? z.enum(choices) : types[type];
  const described = description ? schema.describe(description) : schema;
  return optional ? described.optional() : described;
}

/** One pass, so a value that looks like a placeholder stays as it is. An argument whose value is absent is left out. */
function argumentsFor(command: readonly string[], values: Values): string[] {
  return command
    .filter((word) => [...word.matchAll(PLACEHOLDER)].every(([, , name]) => !name || values[name] !== undefined))
    .map((word) =>
      word.replace(PLACEHOLDER, (_, literal?: string, name: string = '') =>
        literal ? `{${literal}}` : String(values[name]),
      ),
    );
}

export function commandTool({
  name,
  description,
  parameters,
  command,
  effect,
  timeout_seconds,
}: CommandToolSettings): Tool {
  const shape = Object.fromEntries(Object.entries(parameters).map(([key, parameter]) => [key, schemaOf(parameter)]));
  return defineTool({
    name,
    description,
    effect,
    input: z.strictObject(shape) as z.ZodType<Values>,
    output: commandOutput,
    subjects(values) {
      const words = argumentsFor(command, values).map((text) => ({ text, source: text, isGlob: false }));
      return [{ text: commandText({ words, redirections: [] }) }];
    },
    printsLog: () => effect !== 'reads' && printsLog(command.join(' ')),
    run: (values, { shell, signal }) =>
      shell.runArguments(
        argumentsFor(command, values),
        { timeoutMs: timeout_seconds * 1000, signal },
        effect === 'reads',
      ),
    render: renderCommandOutput,
  });
}
