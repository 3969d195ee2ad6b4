// The settings that add tools and rule on them.
import * as z from 'zod';
import { matchesWildcard } from '../text/wildcard.js';
import { mistakeInCommand, mistakeInGlob } from './protections.js';
import * as value from './values.js';

/** `{name}` stands for a parameter. `{{name}}` and `${name}` are left for the program. */
export const PLACEHOLDER = /\{\{([A-Za-z_]\w*)\}\}|(?<!\$)\{([A-Za-z_]\w*)\}/g;
export const VARIABLE = /\$\{([A-Za-z_]\w*)\}/g;

export const toolName = z
  .string()
  .regex(/^(?!mcp__)[\w-]{1,64}$/, 'must be 1 to 64 letters, digits, _ or -, not beginning with mcp__');
export const passedVariable = value.text.regex(/^[A-Za-z_]\w*(=|$)/, 'must be NAME or NAME=value');
export const declaredEffect = value.oneOf(['reads', 'runs']).default('runs');

export const seconds = value.amount.refine((amount) => amount <= 86_400, 'must be at most 86400 seconds');

const argument = z.union([z.string(), z.number().transform(String)], { error: 'must be text: put "{name}" in quotes' });
const argv = z
  .array(argument, { error: 'must be a list of arguments, such as [node, tool.js]' })
  .min(1, 'must name a program');

const ruleSchema = z
  .strictObject({
    tool: value.text.regex(/^[\w*-]+$/, 'must be the name of a tool, in which * matches anything'),
    match: value.text.optional(),
    effect: value.oneOf(['allow', 'ask', 'deny']),
  })
  .superRefine(({ tool, match, effect }, context) => {
    if (match === undefined || effect === 'allow') return;
    const isCommand = tool === 'bash' || (matchesWildcard(tool, 'bash') && /^[\w-]+ /.test(match));
    const message = isCommand ? mistakeInCommand(match) : mistakeInGlob(match);
    if (message) context.addIssue({ code: 'custom', path: ['match'], message, input: match });
  });

const parameterSchema = z.strictObject({
  type: value.oneOf(['string', 'integer', 'number', 'boolean']).default('string'),
  description: value.text.optional(),
  enum: z.array(z.string()).min(1).optional(),
  optional: value.flag.default(false),
});

const commandToolSchema = z
  .strictObject({
    name: toolName,
    description: value.text,
    directory: value.repositoryPath.optional(),
    parameters: z.record(z.string().regex(/^[A-Za-z_]\w{0,63}$/, 'must be a plain name'), parameterSchema).default({}),
    command: argv,
    effect: declaredEffect,
    timeout_seconds: seconds.default(600),
  })
  .superRefine(({ command, parameters }, context) => {
    for (const [index, word] of command.entries()) {
      for (const [, , name] of word.matchAll(PLACEHOLDER)) {
        const isKnown = name === undefined || Object.hasOwn(parameters, name);
        const message = isKnown
          ? name && index === 0 && 'must name the program itself, not a parameter'
          : `uses {${name}}, which is not among its parameters`;
        if (message) context.addIssue({ code: 'custom', path: ['command'], message });
      }
    }
  });
export type CommandToolSettings = z.infer<typeof commandToolSchema>;

const serverSchema = z
  .strictObject({
    command: argv.optional(),
    network: value.flag.default(false),
    pass_env: value.listSchema(passedVariable).default([]),
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }).optional(),
    headers: z.record(z.string().regex(/^[\w-]+$/, 'must be the name of a header'), value.text).default({}),
    timeout_seconds: seconds.default(120),
    start_timeout_seconds: seconds.default(20),
  })
  .refine(({ command, url }) => !command !== !url, 'must have either command or url')
  .refine(({ url, headers }) => url || Object.keys(headers).length === 0, 'has headers, which need a url')
  .refine(
    ({ url, network, pass_env }) => !url || (!network && pass_env.length === 0),
    'has network or pass_env, which need a command. For a url, name variables in headers',
  );
export type ServerSettings = z.infer<typeof serverSchema>;

const PAGE = 'see [Adding tools](adding-tools.md)';

export const toolSettings = {
  permissions: z
    .array(ruleSchema, { error: 'must be a list of rules' })
    .default([])
    .describe('Ordered rules over tools, commands and paths: see [Tools](tools.md#permission-rules).'),
  tools: z
    .array(commandToolSchema, { error: 'must be a list of tools' })
    .superRefine((tools, context) => {
      const keys = tools.map(({ name, directory }) => `"${name}"${directory ? ` in ${directory}` : ''}`);
      const twice = keys.find((key, index) => keys.indexOf(key) !== index);
      if (twice)
        context.addIssue({ code: 'custom', message: `defines ${twice} twice. Rename one, or give it a directory` });
    })
    .default([])
    .describe(`Commands as tools: ${PAGE}.`),
  plugins: value
    .listSchema(value.repositoryPath)
    .default([])
    .describe(`JavaScript modules that export tools: ${PAGE}.`),
  mcp_servers: z
    .record(
      z
        .string()
        .regex(/^[A-Za-z\d]+([_-][A-Za-z\d]+)*$/, 'must be a name of letters, digits, _ or -')
        .max(32),
      serverSchema,
    )
    .default({})
    .describe(`MCP servers, local or remote: ${PAGE}.`),
};
