import { matchesWildcard } from '../text/wildcard.js';

export type Verdict = 'allow' | 'ask' | 'deny';

export interface Rule {
  tool: string;
  /** A simple command or a resolved path. Without it, the rule covers every call of the tool. */
  match?: string;
  effect: Verdict;
}

export interface Policy {
  /** In order: the last rule that matches decides. */
  rules: readonly Rule[];
  /** The tool whose rules say which paths the model may see, through any tool. */
  reader: string;
  /** Paths that no tool may show, whatever the rules say. */
  isHidden: (path: string) => boolean;
  /** What to tell the model when a call of this tool is denied. */
  advice?: Readonly<Record<string, string>>;
}

function matchesSubject(pattern: string, subject: string): boolean {
  return (
    matchesWildcard(pattern, subject) || (pattern.endsWith(' *') && matchesWildcard(pattern.slice(0, -2), subject))
  );
}

/** One matcher for tools, paths and commands. What no rule allows is denied. */
export class Permissions {
  constructor(readonly policy: Policy) {}

  verdict(tool: string, subject?: string): Verdict {
    const rule = this.policy.rules.findLast(
      ({ tool: name, match }) =>
        matchesWildcard(name, tool) &&
        (match === undefined || match === '*' || (subject !== undefined && matchesSubject(match, subject))),
    );
    return rule?.effect ?? 'deny';
  }

  /** A wholly denied tool is not offered at all. */
  isOffered(tool: string): boolean {
    const rules = this.policy.rules.filter((rule) => matchesWildcard(rule.tool, tool));
    const blanket = rules.findLastIndex(({ match }) => match === undefined || match === '*');
    return rules.slice(Math.max(0, blanket)).some(({ effect }) => effect !== 'deny');
  }

  mayRead(path: string): boolean {
    return !this.policy.isHidden(path) && this.verdict(this.policy.reader, path) === 'allow';
  }
}
