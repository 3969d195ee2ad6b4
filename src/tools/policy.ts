import { simpleCommandsOf } from '../sandbox/grammar.js';
import { INSPECTION_COMMANDS } from '../workspace/inspection.js';
import { bash } from './builtin/bash.js';
import { readFile } from './builtin/read-file.js';
import type { Policy, Rule } from './permissions.js';

export interface CommandSettings {
  checks: readonly string[];
  /** The detected and the configured patterns. */
  commands: readonly string[];
}

/** A pattern is normalised as commands are, so that its quoting does not matter and each part of a chain counts. */
function allowing(patterns: readonly string[]): Rule[] {
  return patterns
    .flatMap((pattern) => simpleCommandsOf(pattern) ?? [pattern])
    .map((match) => ({ tool: bash.name, match, effect: 'allow' }));
}

export function describeCommands({ checks, commands }: CommandSettings): string {
  const named = [...new Set([...checks, ...commands])].map((pattern) => `\`${pattern}\``);
  return `${[...named, 'and read-only'].join(', ')} ${INSPECTION_COMMANDS.join(', ')}`;
}

export function policyFor(settings: CommandSettings, isHidden: Policy['isHidden']): Policy {
  const inspection = INSPECTION_COMMANDS.map((name) => `${name} *`);
  return {
    rules: [
      { tool: '*', effect: 'allow' },
      { tool: bash.name, effect: 'deny' },
      ...allowing(['cd *', ...inspection, ...settings.commands, ...settings.checks]),
      ...settings.checks.map((match): Rule => ({ tool: bash.name, match, effect: 'allow' })),
    ],
    reader: readFile.name,
    isHidden,
    advice: { [bash.name]: `Nothing was run. Allowed: ${describeCommands(settings)}.` },
  };
}
