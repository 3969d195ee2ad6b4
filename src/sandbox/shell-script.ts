import { quote } from '../shell/grammar.js';

/**
 * An injected script, with `variables` set in front. Lines that start with `#` are dropped: a script that is given to
 * `sh -c` shows in `ps` and in sudo's log, and a command's `pkill -f` could match the words of a comment.
 */
export function shellScript(source: string, variables: Readonly<Record<string, string>> = {}): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${quote(value)}\n`);
  return assignments.join('') + source.replace(/^ *#.*\n/gm, '').trim();
}
