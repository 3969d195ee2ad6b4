// Reads the words of one simple command.
import path from 'node:path';
import type { Word } from './grammar.js';

export type Words = readonly string[];

/** Options that take the next word as their value, in the programs that have subcommands or tasks. */
const OPTION_WITH_VALUE =
  /^(-[CfxPpZ]|-pl|-rf|--(manifest-path|color|config|package|projects?|project-dir|directory|working-dir|file|tests|exclude-task|prefix|filter|dir|cwd|workspace))$/;

export const textsOf = (words: readonly Word[]): string[] => words.map(({ text }) => text);

export const isAssignment = (word: string | undefined): boolean => /^[A-Za-z_]\w*=/.test(word ?? '');

/** `node_modules/.bin/jest` is `jest`. */
export const programName = (word: string | undefined): string => path.posix.basename(word ?? '');

/** The arguments that are neither options, their values nor variables. */
export function operandsOf([, ...args]: Words, takesValue = OPTION_WITH_VALUE): string[] {
  return args.filter((word, index) => !/^[-+]|=/.test(word) && !takesValue.test(args[index - 1] ?? ''));
}

/** The values of `--name value` and `--name=value`. */
export function optionValues(words: Words, name: RegExp): string[] {
  return words.flatMap((word, index) => {
    const [option = '', ...value] = word.split('=');
    if (!name.test(option)) return [];
    return value.length > 0 ? value.join('=') : (words[index + 1] ?? []);
  });
}

export const optionValue = (words: Words, name: RegExp): string | undefined => optionValues(words, name)[0];

/** From the first word that is no option. */
export function afterOptions(words: Words, takesValue: RegExp): Words {
  const start = words.findIndex(
    (word, index) => !word.startsWith('-') && !takesValue.test(word) && !takesValue.test(words[index - 1] ?? ''),
  );
  return start < 0 ? [] : words.slice(start);
}
