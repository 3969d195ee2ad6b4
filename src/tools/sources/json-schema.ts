// Plugins and MCP servers bring JSON Schemas. Calls are checked against the original, and the model gets a tamed copy.
import { Validator } from '@cfworker/json-schema';
import * as z from 'zod';

export type JsonSchema = Record<string, unknown>;

const PLAIN_KEYWORDS = new Set(
  `type description enum const default required format pattern minimum maximum exclusiveMinimum exclusiveMaximum
   multipleOf minLength maxLength minItems maxItems uniqueItems $ref`.split(/\s+/),
);
const ONE_SCHEMA = ['items', 'additionalProperties', 'not'];
const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const SCHEMA_MAPS = ['properties', '$defs', 'definitions'];
const LONGEST_SCHEMA = 20_000;
const DEEPEST = 20;

const isObject = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function standardKeywords(schema: unknown, depth = 0): JsonSchema {
  if (!isObject(schema) || depth > DEEPEST) return {};
  const inner = (value: unknown): JsonSchema => standardKeywords(value, depth + 1);
  const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    if (key === 'required') return Array.isArray(value) ? [[key, value]] : [];
    if (PLAIN_KEYWORDS.has(key)) return [[key, value]];
    if (ONE_SCHEMA.includes(key)) return [[key, typeof value === 'boolean' ? value : inner(value)]];
    if (SCHEMA_LISTS.includes(key) && Array.isArray(value)) return [[key, value.map(inner)]];
    if (!SCHEMA_MAPS.includes(key) || !isObject(value)) return [];
    return [[key, Object.fromEntries(Object.entries(value).map(([name, property]) => [name, inner(property)]))]];
  });
  return Object.fromEntries(entries);
}

/** The API refuses unknown keywords and a choice at the top, and one refusal would fail every request of the run. */
export function forTheModel(schema: unknown): JsonSchema {
  const { anyOf, oneOf, allOf, not: _, ...rest } = standardKeywords(schema);
  const branches = [anyOf, oneOf, allOf].flatMap((list) => (list ?? []) as JsonSchema[]);
  const properties = Object.assign({}, ...[...branches, rest].map((branch) => branch.properties)) as JsonSchema;
  const tamed = { ...rest, type: 'object', properties };
  return JSON.stringify(tamed).length <= LONGEST_SCHEMA ? tamed : { type: 'object' };
}

/** A schema that cannot be applied, such as one with a broken reference, fails every value and says why. */
export function conformingTo(schema: JsonSchema): z.ZodType {
  let validator: Validator | undefined;
  return z.unknown().superRefine((value, context) => {
    try {
      validator ??= new Validator(
        structuredClone(schema),
        /draft-0[467]/.test(String(schema.$schema)) ? '7' : '2020-12',
      );
      for (const { error, instanceLocation } of validator.validate(value ?? null).errors.slice(-3)) {
        context.addIssue({ code: 'custom', message: error, path: instanceLocation.split('/').slice(1) });
      }
    } catch (error) {
      context.addIssue({
        code: 'custom',
        message: `The tool's own schema cannot be applied: ${String(error).split('\n')[0]}`,
      });
    }
  });
}
