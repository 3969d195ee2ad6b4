import { simpleCommandsOf } from '../shell/grammar.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { matchesWildcard } from '../text/wildcard.js';
import { READ_ONLY_COMMANDS } from '../workspace/read-only-commands.js';
import { bash } from './builtin/bash.js';
import { readFile } from './builtin/read-file.js';
import { Permissions, type Policy, type Rule } from './permissions.js';
import { coversDirectory } from './registry.js';

const FILE_TOOLS = ['read_file', 'search', 'list_files', 'edit_file', 'write_file', 'move_file', 'delete_file'];

type RuleSettings = Pick<Settings, 'permissions' | 'tools' | 'working_directory'>;

interface CommandSettings {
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

/** A rule that is spelt unlike the commands that it is matched against would never deny anything. */
function normalised(rule: Rule): Rule {
  if (rule.tool !== bash.name || rule.match === undefined) return rule;
  const [match = rule.match, ...more] = simpleCommandsOf(rule.match) ?? [];
  if (more.length > 0) {
    throw new UserError(
      `permissions: "${rule.match}" is several commands, and a rule is matched against each alone. Write a rule for each.`,
    );
  }
  return { ...rule, match };
}

export function describeCommands({ checks, commands }: CommandSettings): string {
  const named = [...new Set([...checks, ...commands])].map((pattern) => `\`${pattern}\``);
  return `${[...named, 'and read-only'].join(', ')} ${READ_ONLY_COMMANDS.join(', ')}`;
}

export const replacesBash = ({ tools, working_directory }: RuleSettings): boolean =>
  tools.some(({ name, directory }) => name === bash.name && coversDirectory(directory, working_directory));

/** An interpreter can do whatever a rule forbids, and without a sandbox it can do anything. */
export function staysNarrow(settings: RuleSettings & Pick<Settings, 'sandbox'>): boolean {
  const restricts = ({ tool, effect }: Rule): boolean =>
    effect !== 'allow' && [bash.name, ...FILE_TOOLS].some((name) => matchesWildcard(tool, name));
  return settings.sandbox === 'none' || replacesBash(settings) || settings.permissions.some(restricts);
}

/** The defaults, then the repository's rules, then the checks, which no rule takes away while there is a shell. */
export function policyFor(commands: CommandSettings, settings: RuleSettings, isHidden: Policy['isHidden']): Policy {
  const { permissions } = settings;
  const readOnly = READ_ONLY_COMMANDS.map((name) => `${name} *`);
  const isReplaced = replacesBash(settings);
  const allowlist: Rule[] = [
    { tool: bash.name, effect: 'deny' },
    ...allowing(['cd *', ...readOnly, ...commands.commands, ...commands.checks]),
  ];
  const policy: Policy = {
    rules: [
      { tool: '*', effect: 'allow' },
      ...(isReplaced ? permissions : [...allowlist, ...permissions.map(normalised)]),
    ],
    reader: readFile.name,
    isHidden,
    advice: { [bash.name]: `Nothing was run. Allowed, unless a rule says otherwise: ${describeCommands(commands)}.` },
  };
  if (isReplaced || !new Permissions(policy).isOffered(bash.name)) return policy;
  return {
    ...policy,
    rules: [...policy.rules, ...commands.checks.map((match): Rule => ({ tool: bash.name, match, effect: 'allow' }))],
  };
}

/** What the repository's rules add to the commands that the model may run. */
export function commandsAllowedBy({ permissions }: RuleSettings): string[] {
  return permissions.flatMap(({ tool, match = '*', effect }) => (tool === bash.name && effect !== 'deny' ? match : []));
}
