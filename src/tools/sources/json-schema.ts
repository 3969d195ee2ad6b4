// Plugins and MCP servers bring JSON Schemas. Calls are checked against the original, and the model gets a tamed copy.
import { Validator, type SchemaDraft } from '@cfworker/json-schema';
import * as z from 'zod';

type JsonSchema = Record<string, unknown>;

const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const distinct = <Item>(items: Item[]): Item[] => [...new Set(items)];
const eachOf = (names: string, schema: z.ZodType): [string, z.ZodType][] =>
  names.split(' ').map((name) => [name, schema]);

/** Keywords that hold no schema, each with the values that draft 2020-12 allows it. */
const PLAIN_KEYWORDS = new Map([
  ...eachOf('type', typeName.or(z.array(typeName).min(1).transform(distinct))),
  ...eachOf('required', z.array(z.string()).transform(distinct)),
  ...eachOf('description format pattern', z.string()),
  ...eachOf('$ref', z.string().startsWith('#')),
  ...eachOf('enum', z.array(z.unknown()).min(1)),
  ...eachOf('const default', z.unknown()),
  ...eachOf('minimum maximum exclusiveMinimum exclusiveMaximum', z.number()),
  ...eachOf('multipleOf', z.number().positive()),
  ...eachOf('minLength maxLength minItems maxItems', z.int().min(0)),
  ...eachOf('uniqueItems', z.boolean()),
]);
/** What the API accepts as the name of a tool's parameter. */
const PARAMETER_NAME = /^[\w.-]{1,64}$/;
const ONE_SCHEMA = ['items', 'additionalProperties', 'not'];
const SCHEMA_LISTS = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const SCHEMA_MAPS = ['properties', '$defs', 'definitions'];
const MAX_SCHEMA = 20_000;
const DEEPEST = 20;

const isObject = (value: unknown): value is JsonSchema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function standardKeywords(schema: unknown, depth = 0): JsonSchema {
  if (!isObject(schema) || depth > DEEPEST) return {};
  const inner = (value: unknown): JsonSchema => standardKeywords(value, depth + 1);
  const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    const plain = PLAIN_KEYWORDS.get(key)?.safeParse(value);
    if (plain) return plain.success ? [[key, plain.data]] : [];
    if (ONE_SCHEMA.includes(key)) return [[key, typeof value === 'boolean' ? value : inner(value)]];
    if (SCHEMA_LISTS.includes(key) && Array.isArray(value) && value.length > 0) return [[key, value.map(inner)]];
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
  const named = Object.entries(properties).filter(([name]) => PARAMETER_NAME.test(name));
  const others = Object.entries(properties).filter(([name]) => !PARAMETER_NAME.test(name));
  const tamed = {
    ...rest,
    type: 'object',
    properties: Object.fromEntries(named),
    ...(others.length > 0 && {
      description: `Also takes: ${JSON.stringify(Object.fromEntries(others))}`,
      additionalProperties: true,
    }),
  };
  // JSON.stringify escapes a surrogate only if it is half of a pair, and the API refuses those too.
  const text = JSON.stringify(tamed).replace(/\\\\|\\ud[89a-f]\w\w/g, (escape) =>
    escape.length > 2 ? '\uFFFD' : escape,
  );
  return text.length <= MAX_SCHEMA ? (JSON.parse(text) as JsonSchema) : { type: 'object' };
}

function draftOf({ $schema }: JsonSchema): SchemaDraft {
  if (/draft-04/.test(String($schema))) return '4';
  return /draft-0[67]/.test(String($schema)) ? '7' : '2020-12';
}

/** A schema that cannot be applied, such as one with a broken reference, fails every value and says why. */
export function conformingTo(schema: JsonSchema): z.ZodType {
  let validator: Validator | undefined;
  return z.unknown().superRefine((value, context) => {
    try {
      validator ??= new Validator(structuredClone(schema), draftOf(schema));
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
