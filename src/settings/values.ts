// The kinds of value that settings take. Each accepts the text of an action input as well as YAML's own types.
import path from 'node:path';
import * as z from 'zod';
import { listedLines } from '../text/format.js';
import { independentCommands } from './command-lines.js';

// Compiling a schema pays only if it is used many times, and in a run almost every one is used once.
z.config({ jitless: true });

export const text = z.string({ error: 'must be text' }).trim().min(1, 'must not be empty');

const LIST_ERROR = 'must be a list of text, or one string';

export function listSchema<Item extends z.ZodType<unknown, string>>(item: Item): z.ZodType<z.output<Item>[]> {
  return z
    .union([z.string(), z.array(z.string())], { error: LIST_ERROR })
    .transform((value) => (typeof value === 'string' ? listedLines(value) : value))
    .pipe(z.array<z.ZodType<z.output<Item>, string>>(item as z.ZodType<z.output<Item>, string>));
}

export const list = listSchema(text);

/** Unlike in other lists, one string of several lines is one script. */
export const commands = z
  .union([text, z.array(text)], { error: LIST_ERROR })
  .transform((value) => (typeof value === 'string' ? [value] : independentCommands(value)));

export const flag = z.union([z.boolean(), z.stringbool({ truthy: ['true'], falsy: ['false'] })], {
  error: 'must be true or false',
});

function numeric(error: string, isValid: (value: number) => boolean): z.ZodType<number> {
  const digits = z
    .string()
    .regex(/^\s*(\d+\.?\d*|\.\d+)\s*$/, error)
    .transform(Number);
  return z.union([z.number(), digits], { error }).refine((n) => Number.isFinite(n) && isValid(n), error);
}

export const wholeNumber = numeric('must be a whole number above 0, such as 50', (n) => Number.isInteger(n) && n > 0);
export const amount = numeric('must be a number above 0, such as 2.5', (n) => n > 0);
export const price = numeric('must be a number, such as 2.5', (n) => n >= 0);
export const port = numeric('must be a port from 1 to 65535', (n) => Number.isInteger(n) && n > 0 && n < 65536);
export const minutes = numeric('must be a number of minutes above 0 and at most 7200', (n) => n > 0 && n <= 7200);

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodEnum<z.core.util.ToEnum<Values[number]>> {
  return z.enum(values, { error: `must be one of: ${values.join(', ')}` });
}

export const repositoryPath = text
  .transform((value) => path.posix.normalize(value.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''))
  .refine((value) => !/^(\/|[A-Za-z]:|\.\.(\/|$))/.test(value), 'must be a path inside the repository, from its root');

/** git's rules for ref names, for text that becomes one or begins one. */
export const refName = text.refine(
  (value) => !/[\s\p{Cc}~^:?*[\\]|\.\.|@\{|\/\/|^[-/.]|\/\.|\.lock(\/|$)/u.test(value),
  'must be usable in a git branch name',
);
