// Makes independent commands of lines that were written like a workflow's `run:` step. Each command runs in a fresh
// shell, so it must bring along the earlier lines that chose its folder and variables.
import { parseScript, type ParsedScript } from '../shell/parse.js';

const MOVES = /^(cd|pushd|popd)$/;
const CHANGES_SHELL = /^(cd|pushd|popd|export|unset|source|\.|set|shopt|umask|ulimit|declare|readonly|eval)$/;
const HANDLES_FAILURE = /^(exit|return|true|:|echo)$/;
const RETURNS = /^(popd|cd (-|(\.\.\/?)+|"?\$\{?(OLDPWD|GITHUB_WORKSPACE)\}?"?))$/;

/** Without the end of `cd web || exit 1`, which does not make the line a check. */
function commandsOf(script: ParsedScript): string[][] {
  // What a subshell does is work, and changes nothing for the next line.
  const commands = script.commands
    .filter(({ isSubstituted }) => !isSubstituted)
    .map(({ words, shell }) => (shell.parent ? ['('] : words.map(({ source }) => source)));
  const work = commands.filter(([name = '']) => !HANDLES_FAILURE.test(name));
  return script.commands.some(({ after }) => after === '||') && work.length > 0 ? work : commands;
}

const changesShell = (words: string[]): boolean =>
  CHANGES_SHELL.test(words[0] ?? '') || (words.length > 0 && words.every((word) => /^\w+\+?=/.test(word)));

/** Joins the lines of a continued command, a quotation, a here-document, or a block such as `if` or `for`. */
export function wholeCommands(lines: readonly string[]): string[] {
  const whole: string[] = [];
  let pending: string[] = [];
  for (const line of lines) {
    pending.push(line);
    const { isComplete, commands } = parseScript(pending.join('\n'));
    if (!isComplete) continue;
    if (commands.length > 0) whole.push(pending.join('\n').trim());
    pending = [];
  }
  // The shell will say what is wrong with these.
  return [...whole, ...pending.map((line) => line.trim()).filter(Boolean)];
}

/** One script that stops at the first part that fails. */
function joined(parts: readonly string[]): string {
  if (parts.every((part) => !/[;\n#]|\|\||&$/.test(part))) return parts.join(' && ');
  // `set -e` lets a failure pass if it is on the left of `&&`, or follows `!`.
  const guarded = (part: string): string => (/&&|^!/.test(part) ? `${part}\n[ $? = 0 ] || exit 1` : part);
  return [...parts.slice(0, -1).map(guarded), ...parts.slice(-1)].join('\n');
}

/** Whether it does some work and then prepares the shell for the next line, as `mkdir build && cd build` does. */
function preparesNextLine(commands: string[][]): boolean {
  const last = commands.at(-1) ?? [];
  const comesBack = RETURNS.test(last.join(' ')) && commands.slice(0, -1).some(([name = '']) => MOVES.test(name));
  return changesShell(last) && !comesBack;
}

/** `cd web && npm test` stays to itself, while a bare `cd web` is put before every later command. */
export function independentCommands(lines: readonly string[]): string[] {
  const all = wholeCommands(lines);
  const carried: string[] = [];
  const independent: string[] = [];
  for (const [index, line] of all.entries()) {
    const script = parseScript(line);
    const commands = commandsOf(script);
    const isLast = index === all.length - 1;
    if (isLast || !(preparesNextLine(commands) || script.definesFunction)) independent.push(joined([...carried, line]));
    else if (!script.definesFunction && commands.every(changesShell)) carried.push(line);
    // Its work cannot be done again for each later command, so they all share its shell.
    else return [...independent, joined([...carried, ...all.slice(index)])];
  }
  return independent;
}
