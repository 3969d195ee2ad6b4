// Fills variables into a command's words, as far as their values are known without running anything.
import { isLiteral, plainWord, type ScriptWord } from './parse.js';
import { isAssignment } from './words.js';

export type ShellVariables = ReadonlyMap<string, string>;

/** Values can double on every line. */
const MAX_VALUE = 2000;
const MAX_PIECES = 50;
const MAX_WORDS = 500;
const MAX_VARIABLES = 500;
/** By custom these hold the program that they are named after. */
const NAMES_PROGRAM = /^(PIP|PYTHON|PYTEST|MAKE|CARGO|GO|NODE|NPM|YARN|PNPM|MVN|DOCKER|UV|POETRY|CC)$/;

/** `word` is no word at all if it is an empty variable, and several if an unquoted value has spaces. */
function filledWord(word: ScriptWord, variables: ShellVariables, isProgram: boolean): ScriptWord[] {
  if (isLiteral(word) || word.pieces.length > MAX_PIECES) return [word];
  const texts: string[] = [];
  const append = (text: string): number => texts.push((texts.pop() ?? '') + text);
  word.pieces.forEach(({ text, expansion }, index) => {
    if (!expansion) return append(text);
    const { variable, fallback, isQuoted } = expansion;
    let value = variables.get(variable ?? '') || (fallback ?? variables.get(variable ?? ''));
    // `${PREFIX}pytest` is pytest wherever it is installed, but `$HOME/x` is not `/x`.
    if (isProgram && variable && !word.pieces[index + 1]?.text.startsWith('/'))
      value ??= NAMES_PROGRAM.test(variable) ? variable.toLowerCase() : '';
    if (value === undefined) return append(text);
    const [first = '', ...rest] = isQuoted && variable !== '@' ? [value] : value.split(/\s+/);
    append(first);
    return texts.push(...rest);
  });
  return texts
    .filter(Boolean)
    .slice(0, MAX_WORDS)
    .map((text) => plainWord(text.slice(0, MAX_VALUE)));
}

export function filledWords(words: readonly ScriptWord[], variables: ShellVariables): ScriptWord[] {
  const filled: ScriptWord[] = [];
  let hasProgram = false;
  for (const [index, word] of words.entries()) {
    const isProgram: boolean = !hasProgram && !isAssignment(word.text);
    const own: ScriptWord[] = filled.length > MAX_WORDS ? [word] : filledWord(word, variables, isProgram);
    // A command that is all unknown is not thereby harmless.
    filled.push(...(isProgram && own.length === 0 && index === words.length - 1 ? [word] : own));
    hasProgram ||= isProgram && own.length > 0;
  }
  return filled;
}

/** `variables` after these `NAME=value` words. With `mayNotRun`, a value that is known already stays. */
export function withAssignments(
  variables: ShellVariables,
  words: readonly string[],
  mayNotRun = false,
): ShellVariables {
  const assigned = words.flatMap((word): [string, string][] => {
    const [, name, value = ''] = /^(\w+)=([^]*)$/.exec(word) ?? [];
    return name && !(mayNotRun && variables.has(name)) ? [[name, value]] : [];
  });
  return assigned.length > 0 ? new Map([...variables, ...assigned].slice(-MAX_VARIABLES)) : variables;
}
