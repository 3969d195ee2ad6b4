// Commands that only look, and the options that would make them write or start another program.
import type { SimpleCommand } from '../shell/grammar.js';
import { UserError } from '../text/errors.js';

interface Dangers {
  /** Long options, which git and GNU tools also accept cut short. */
  long?: string[];
  /** Any argument of this shape. */
  pattern?: RegExp;
  /** Further operands name a file to write. */
  mostOperands?: number;
}

const GIT_DIFF: Dangers = { long: ['output', 'ext-diff', 'textconv', 'show-signature', 'help'] };

const COMMANDS: Record<string, Dangers> = {
  ls: {},
  cat: {},
  head: {},
  tail: {},
  grep: {},
  wc: {},
  cut: {},
  tr: {},
  nl: {},
  diff: {},
  stat: {},
  echo: {},
  pwd: {},
  true: {},
  sort: { long: ['output', 'compress-program', 'temporary-directory'], pattern: /^-[^-]*[oT]/ },
  uniq: { mostOperands: 1 },
  find: { pattern: /^-(exec|execdir|ok|okdir|delete|fls|fprint|fprint0|fprintf)$/ },
  'git diff': GIT_DIFF,
  'git log': GIT_DIFF,
  'git show': GIT_DIFF,
  'git blame': GIT_DIFF,
  'git status': { long: ['help'] },
  'git ls-files': { long: ['help'] },
  'git grep': { long: ['open-files-in-pager', 'textconv', 'help'], pattern: /^-[^-]*O/ },
};

/** After any other option, `--` may be that option's value, as in `git grep -e --`, and so not end the options. */
const TAKES_NO_VALUE = /^[^-]|^--[\w-]+=|^-(\d+|[pnilw])$|^--(stat|oneline|cached|staged|name-only|name-status)$/;
const TAKES_NUMBER = /^-[a-zA-Z]*[fsw]$|^--(skip-fields|skip-chars|check-chars)$/;

export const READ_ONLY_COMMANDS = Object.keys(COMMANDS);

export const isReadOnlyCommand = (command: string): boolean =>
  READ_ONLY_COMMANDS.some((name) => `${command} `.startsWith(`${name} `));

/** Throws if one of the read-only commands is given something that makes it more than that. */
export function refuseWritingOptions({ words }: SimpleCommand): void {
  const length = words[0]?.text === 'git' ? 2 : 1;
  const name = words
    .slice(0, length)
    .map(({ text }) => text)
    .join(' ');
  if (!Object.hasOwn(COMMANDS, name)) return;
  const { long = [], pattern, mostOperands = Infinity } = COMMANDS[name] ?? {};
  const args = words.slice(length);
  const before = (index: number): string => args[index - 1]?.text ?? name;
  const endOfOptions = args.findIndex(({ text }, index) => text === '--' && TAKES_NO_VALUE.test(before(index)));

  for (const [index, { text, isGlob }] of args.entries()) {
    const option = /^--([^=]+)/.exec(text)?.[1];
    const isLong = option && option !== 'text' && long.some((dangerous) => dangerous.startsWith(option));
    if (isLong || pattern?.test(text)) {
      throw new UserError(
        `${name} is allowed only for reading, and ${text} could write or run something. Leave it out.`,
      );
    }
    // A glob could expand to a file that is named like an option.
    const isPastOptions = name !== 'find' && endOfOptions >= 0 && index > endOfOptions;
    if (isGlob && (long.length > 0 || pattern) && /^[-*?[{]/.test(text) && !isPastOptions) {
      throw new UserError(`Quote ${text}, or begin it with ./, so that it cannot expand to an option of ${name}.`);
    }
  }
  const firstOperand = args.findIndex(
    ({ text }, index) => !/^-(?!-?$)/.test(text) && !(/^\d+$/.test(text) && TAKES_NUMBER.test(before(index))),
  );
  const isTooMany = firstOperand >= 0 && args.length - firstOperand > mostOperands;
  if (isTooMany || (mostOperands < Infinity && args.some(({ isGlob }) => isGlob))) {
    throw new UserError(`${name} writes to a second file name. Give it one file, or pipe into it.`);
  }
}
