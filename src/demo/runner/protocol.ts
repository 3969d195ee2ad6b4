// How values pass between the runner and an action.
import fs from 'node:fs';
import { parse } from 'yaml';
import * as z from 'zod';
import type { Environment } from '../host.js';

const manifestSchema = z.object({
  inputs: z.record(z.string(), z.object({ default: z.coerce.string().optional() })),
});

/** The `INPUT_*` variables for a step: what the workflow gives, else the default in `action.yml`, else nothing. */
export function inputVariables(manifestPath: string, given: Record<string, string>, token: string): Environment {
  const { inputs } = manifestSchema.parse(parse(fs.readFileSync(manifestPath, 'utf8')));
  const unknown = Object.keys(given).filter((name) => !(name in inputs));
  if (unknown.length > 0) throw new Error(`${manifestPath} has no input named ${unknown.join(' or ')}.`);

  const variables: Environment = {};
  for (const [name, input] of Object.entries(inputs)) {
    const fallback = input.default?.replace(/\$\{\{\s*github\.token\s*\}\}/, token);
    variables[`INPUT_${name.replaceAll(' ', '_').toUpperCase()}`] = given[name] ?? fallback ?? '';
  }
  return variables;
}

/** Reads `GITHUB_OUTPUT` or `GITHUB_STATE`: `name=value` lines and `name<<DELIMITER` blocks. The last entry wins. */
export function parseCommandFile(text: string): Record<string, string> {
  const values: Record<string, string> = {};
  const lines = text.split(/\r?\n/);
  while (lines.length > 0) {
    const [, name, operator, rest = ''] = /^(.+?)(=|<<)(.*)$/.exec(lines.shift() ?? '') ?? [];
    if (!name) continue;
    values[name] =
      operator === '='
        ? rest
        : lines
            .splice(0, lines.indexOf(rest) + 1)
            .slice(0, -1)
            .join('\n');
  }
  return values;
}

export interface WorkflowCommand {
  name: string;
  value: string;
}

/** Returns a function that takes the log a line at a time, and tells which lines the runner would obey. */
export function commandReader(): (line: string) => WorkflowCommand | undefined {
  let resumeToken: string | undefined;
  return (line) => {
    const [, name, escaped = ''] = /^\s*::([^\s:]+).*?::(.*)$/.exec(line) ?? /##\[([^\s\]]+).*?\](.*)/.exec(line) ?? [];
    if (resumeToken !== undefined) {
      if (name === resumeToken) resumeToken = undefined;
      return undefined;
    }
    if (name === 'stop-commands') resumeToken = escaped;
    return name ? { name, value: escaped.replace(/%(0A|0D|25)/g, (code) => decodeURIComponent(code)) } : undefined;
  };
}
