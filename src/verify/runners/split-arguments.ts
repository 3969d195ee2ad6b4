/** Each pattern matches an option's whole name, with its dashes. */
export interface OptionTable {
  withValue: RegExp;
  withoutValue: RegExp;
}

export interface SplitArguments {
  /** Each with its value, in one word or two. */
  options: string[][];
  operands: string[];
}

export const optionName = ([word = '']: readonly string[]): string => word.replace(/=.*/s, '');

/** Nothing if a word could be either an operand or the value of an unknown option. */
export function splitArguments(args: readonly string[], table: OptionTable): SplitArguments | undefined {
  const split: SplitArguments = { options: [], operands: [] };
  for (let index = 0; index < args.length; index++) {
    const [word = '', next] = args.slice(index, index + 2);
    if (word === '--') return undefined;
    if (!word.startsWith('-')) split.operands.push(word);
    else if (word.includes('=') || next === undefined || next.startsWith('-')) split.options.push([word]);
    else if (table.withValue.test(word)) split.options.push(args.slice(index, ++index + 1));
    else if (table.withoutValue.test(word)) split.options.push([word]);
    else return undefined;
  }
  return split;
}
