// The command lines of runners that are written in JavaScript.
import path from 'node:path';

/** How many words start the program, by its name or as a script that is given to `node`. */
export function wordsThatStart(words: readonly string[], name: RegExp): number | undefined {
  const isProgram = (word: string): boolean => name.test(path.posix.basename(word).replace(/\.[cm]?js$/, ''));
  if (isProgram(words[0] ?? '')) return 1;
  if (!/^(node|tsx)$/.test(path.posix.basename(words[0] ?? ''))) return undefined;
  return words.findIndex((word) => word.includes('node_modules/') && isProgram(word)) + 1 || undefined;
}

export interface OptionKinds {
  /** These take no value, unless after `=`. */
  flags: RegExp;
  /** These take one. */
  valued: RegExp;
  /** These take every word up to the next option. */
  lists?: RegExp;
}

interface Arguments {
  /** Each with its values. */
  options: { name: string; words: string[] }[];
  positionals: string[];
}

/** Nothing if a word could be either an unknown option's value or a selection of tests. */
export function splitNodeArguments(
  args: readonly string[],
  { flags, valued, lists }: OptionKinds,
): Arguments | undefined {
  const split: Arguments = { options: [], positionals: [] };
  const rest = [...args];
  const isValueNext = (): boolean => rest[0]?.startsWith('-') === false;
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') return undefined;
    if (!word.startsWith('-')) {
      split.positionals.push(word);
      continue;
    }
    const [name = ''] = word.split('=');
    const words = [word];
    if (lists?.test(name)) while (isValueNext()) words.push(...rest.splice(0, 1));
    else if (name === word && (valued.test(name) || /^(true|false)$/.test(rest[0] ?? '')))
      words.push(...rest.splice(0, 1));
    else if (name === word && !flags.test(name) && !name.startsWith('--no-') && isValueNext()) return undefined;
    split.options.push({ name, words });
  }
  return split;
}

export const optionsWithout = ({ options }: Arguments, unwanted: RegExp): string[] =>
  options.flatMap(({ name, words }) => (unwanted.test(name) ? [] : words));
