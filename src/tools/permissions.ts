import { globMatcher } from '../text/glob.js';
import { matchesWildcard } from '../text/wildcard.js';
import type { Subject } from './tool.js';

export type PermissionDecision = 'allow' | 'ask' | 'deny';

export interface Rule {
  tool: string;
  /** A simple command or a resolved path. Without it, the rule covers every call of the tool. */
  match?: string;
  effect: PermissionDecision;
}

type Command = NonNullable<Subject['command']>;

export interface Policy {
  /** In order: the last rule that matches decides. */
  rules: readonly Rule[];
  /** The tool whose rules say which paths the model may see, through any tool. */
  reader: string;
  /** Paths that no tool may show, whatever the rules say. */
  isHidden: (path: string) => boolean;
  /** What to tell the model when a call of this tool is denied. */
  advice?: Readonly<Record<string, string>>;
  /** The wide allowlist, for commands that no rule allows. It is absent wherever a rule restricts commands. */
  commands?: { allows(command: Command): boolean; advice(command: Command): string };
}

const STRICTEST_FIRST: PermissionDecision[] = ['deny', 'ask', 'allow'];
const isBlanket = ({ match }: Rule): boolean => match === undefined || match === '*';

/** Whether the shell could expand a glob, of which only the start is `certain`, into words that `match` covers. */
function couldExpandTo(match: string, certain: string): boolean {
  const [start = '', ...rest] = match.split('*');
  // A pattern that begins with `*` is left out, or it would forbid every glob in every command.
  return start !== '' && (start.startsWith(certain) || (rest.length > 0 && certain.startsWith(start)));
}

/** Compiled once, because a listing asks about every file. */
const globsByRule = new WeakMap<Rule, (subject: string) => boolean>();

function matchesSubject(rule: Rule, subject: string, certain?: string): boolean {
  const { match = '*', effect } = rule;
  const patterns = [match, match.replace(/ \*$/, '')];
  if (effect !== 'allow') {
    if (certain !== undefined && couldExpandTo(match, certain)) return true;
    // Someone who restricts `./secrets` or `**/.env` means the root too, and what is inside a folder.
    const paths = [match, match.replace(/^(\.?\/|\*\*\/)/, '')].map((path) => path.replace(/\/$/, ''));
    patterns.push(...paths.flatMap((path) => [path, `${path}/*`]));
    // They also mean braces and escapes as `protected_paths` does.
    if (/[{\\]/.test(match)) {
      const isMatch = globsByRule.get(rule) ?? globMatcher(patterns, { dot: true, bash: true, nonegate: true });
      globsByRule.set(rule, isMatch);
      if (isMatch(subject)) return true;
    }
  }
  return patterns.some((pattern) => matchesWildcard(pattern, subject));
}

/** One matcher for tools, paths and commands. What no rule allows is denied. */
export class Permissions {
  /** Whether any rule picks out paths for the reader. Denying that tool whole only takes the tool away. */
  readonly restrictsReading: boolean;
  readonly #rulesByTool = new Map<string, Rule[]>();

  constructor(readonly policy: Policy) {
    this.restrictsReading = this.#rulesFor(policy.reader).some((rule) => !isBlanket(rule));
  }

  #rulesFor(tool: string): Rule[] {
    const rules = this.#rulesByTool.get(tool) ?? this.policy.rules.filter((rule) => matchesWildcard(rule.tool, tool));
    this.#rulesByTool.set(tool, rules);
    return rules;
  }

  decide(tool: string, subject?: string, certain?: string): PermissionDecision {
    return (
      this.#rulesFor(tool).findLast(
        (rule) => isBlanket(rule) || (subject !== undefined && matchesSubject(rule, subject, certain)),
      )?.effect ?? 'deny'
    );
  }

  /** A call that would reveal a file is held to the rules for reading it, too. */
  decideOn(tool: string, subject: Subject | undefined): PermissionDecision {
    const byRules = this.decide(tool, subject?.text, subject?.certain);
    const decisions = [
      byRules === 'deny' && subject?.command && this.policy.commands?.allows(subject.command) ? 'allow' : byRules,
      subject?.reveals ? this.#reading(subject.text) : 'allow',
    ];
    return STRICTEST_FIRST.find((decision) => decisions.includes(decision)) ?? 'deny';
  }

  /** What to tell the model of a call that was denied. */
  adviceOn(tool: string, subject: Subject | undefined): string {
    const { commands, advice } = this.policy;
    if (subject?.command && commands) return commands.advice(subject.command);
    return advice?.[tool] ?? 'Go on without it, and say so in your answer.';
  }

  /** A wholly denied tool is not offered at all. */
  isOffered(tool: string): boolean {
    const rules = this.#rulesFor(tool);
    return rules.slice(Math.max(0, rules.findLastIndex(isBlanket))).some(({ effect }) => effect !== 'deny');
  }

  mayRead(path: string): boolean {
    return this.#reading(path) === 'allow';
  }

  #reading(path: string): PermissionDecision {
    if (this.policy.isHidden(path)) return 'deny';
    return this.restrictsReading ? this.decide(this.policy.reader, path) : 'allow';
  }
}
