import * as z from 'zod';
import type { OpenThread } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import type { ToolDefinition } from '../model/messages.js';
import type { PathTest } from '../settings/protected-paths.js';
import { UserError } from '../text/errors.js';
import type { Files } from '../workspace/files.js';
import type { LineCommand } from '../workspace/command-line.js';
import type { Finder } from '../workspace/finder.js';
import type { Shell } from '../workspace/shell.js';

/**
 * - `reads` changes nothing, so such calls may run together.
 * - `notes` changes only what the run reports.
 * - `writes` changes files.
 * - `runs` starts code, which may do either.
 */
export type Effect = (typeof ALL_EFFECTS)[number];
export const ALL_EFFECTS = ['reads', 'notes', 'writes', 'runs'] as const;

/** What a call would touch. Permission rules are matched against these. */
export interface Subject extends LineCommand {
  /** The call would show or copy what is in this path. */
  reveals?: boolean;
}

export interface ToolContext {
  files: Files;
  finder: Finder;
  shell: Shell;
  journal: Journal;
  signal: AbortSignal;
  threads: readonly OpenThread[];
  /** Puts a question to a subagent. Absent in a subagent. */
  delegate?: (question: string) => Promise<string>;
  /** Whether the rules let this tool show the model a path. */
  mayShow: PathTest;
}

interface ToolSpec<Input, Output> {
  name: string;
  description: string;
  effect: Effect;
  /** It is newer than the first release, so a repository's own tool of this name wins. */
  givesWay?: boolean;
  /** Whether it is of any use in this run. */
  isAvailable?(context: Omit<ToolContext, 'mayShow'>): boolean;
  input: z.ZodType<Input>;
  /** For a tool that came with a JSON Schema of its own. Otherwise one is made from `input`. */
  inputJsonSchema?: object;
  output: z.ZodType<Output>;
  subjects?(input: Input, context: ToolContext): Subject[];
  /** Whether the output is a log, in which passing tests may be folded although it fits. */
  printsLog?(input: Input): boolean;
  run(input: Input, context: ToolContext): Output | Promise<Output>;
  /** The output as the model reads it. */
  render(output: Output): string;
}

export type Tool = ToolSpec<unknown, unknown> & { definition: ToolDefinition };

/** A call that is not allowed, as opposed to one that failed. The report lists these. */
export class Refusal extends UserError {}

function jsonSchemaOf(schema: z.ZodType): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds on every integer and string would be paid for in every request.
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      delete jsonSchema.minLength;
      delete jsonSchema.additionalProperties;
    },
  });
  return rest;
}

/** Every tool is made here, whatever its source. */
export function defineTool<Input, Output>(spec: ToolSpec<Input, Output>): Tool {
  const { name, description } = spec;
  const input_schema = { ...(spec.inputJsonSchema ?? jsonSchemaOf(spec.input)), type: 'object' as const };
  return { ...spec, definition: { name, description: description.toWellFormed(), input_schema } };
}
