// Commands that suit any project, each with the arguments that keep it harmless.
import type { Word } from '../../shell/grammar.js';
import { isReadOnlyCommand, refuseWritingOptions } from '../../workspace/read-only-commands.js';

type Test = (args: readonly string[]) => boolean;

const without =
  (option: RegExp): Test =>
  (args) =>
    !args.some((arg) => option.test(arg));

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\$|/(?:[^/\\\n[]|\\.|\[[^\]/\n\\]*\])*/I?)`;
const PRINT = new RegExp(
  String.raw` *(?:${ADDRESS}(?:, *(?:${ADDRESS}|\+\d+))?)? *!? *(?:[pql=]|\{(?: *[pql=] *;?)+ *\}) *(?:;|$)`,
  'gy',
);

/** Every script must be made of addresses and commands that print, so `w`, `e` and `s///w` have no place. */
function sedOnlyPrints(args: readonly string[]): boolean {
  const isScriptOption = (arg = ''): boolean => /^-[nEr]*e$/.test(arg);
  const given = args.filter((_, index) => isScriptOption(args[index - 1]));
  const rest = args.filter((_, index) => !isScriptOption(args[index - 1]));
  const options = rest.filter((arg) => arg.startsWith('-'));
  const scripts = given.length > 0 ? given : rest.filter((arg) => !arg.startsWith('-')).slice(0, 1);
  return (
    options.every((option) => /^-[nEr]*[nEre]$|^--(quiet|silent)$/.test(option)) &&
    options.some((option) => /^-\w*n|^--/.test(option)) &&
    scripts.length > 0 &&
    scripts.every((script) => script.replace(PRINT, '') === '')
  );
}

const LISTS_ONLY: Test = (args) => args.every((arg) => /^(-[arvl]+|--(list|all|show-current))$/.test(arg));
const ANY: Test = () => true;

const GIT = new Map<string, Test>([
  ...'restore rev-parse rev-list describe merge-base ls-tree cat-file show-ref check-ignore check-attr shortlog'
    .split(' ')
    .map((verb) => [verb, without(/^--(output|textconv|filters|help)/)] as const),
  ['checkout', (args) => args[0] === '--' || (args[0] === 'HEAD' && args[1] === '--')],
  ['branch', LISTS_ONLY],
  ['tag', LISTS_ONLY],
  ['remote', LISTS_ONLY],
]);

const COMMANDS = new Map<string, Test>([
  ...`which type od hexdump strings cmp comm tac rev paste column seq printf basename dirname realpath readlink du df
    uname nproc whoami id printenv md5sum sha1sum sha256sum base64 jq egrep fgrep test false sleep mkdir`
    .split(/\s+/)
    .map((name) => [name, ANY] as const),
  ['sed', sedOnlyPrints],
  ['date', without(/^-[uR]*s|^--s|^\d{8}/)],
  ['chmod', ([mode = '', ...files]) => /^([ugoa]*[+-]x|0?(755|644))$/.test(mode) && without(/^-/)(files)],
  ['file', without(/^-[^-]*C|^--co/)],
  ['tree', without(/^-[^-]*[oR]/)],
  ['rg', without(/^--(pre|hostname-bin)(=|$)/)],
  // A second file would be written.
  [
    'xxd',
    (args) => args.filter((arg, index) => !/^-./.test(arg) && !/^-[cglos]$/.test(args[index - 1] ?? '')).length < 2,
  ],
  ['command', ([option]) => option === '-v'],
  ['env', (args) => args.length === 0],
]);

function onlyReads(words: readonly Word[]): boolean {
  try {
    refuseWritingOptions({ words: [...words], redirections: [] });
    return true;
  } catch {
    return false;
  }
}

/** `git -C lib --no-pager log` is `git log`. Any other option of git's own stays, and so is refused. */
function withoutGitOptions([git, ...args]: readonly Word[]): Word[] {
  const start = args.findIndex(
    ({ text }, index) => !/^(-C|-P|--no-pager|--no-optional-locks)$/.test(text) && args[index - 1]?.text !== '-C',
  );
  return git ? [git, ...args.slice(Math.max(start, 0))] : [];
}

/** Whether it is allowed, or nothing if `program` is none of these. */
export function everydayVerdict(program: string, command: readonly Word[]): boolean | undefined {
  const named = [{ text: program, source: program, isGlob: false }, ...command.slice(1)];
  const words = program === 'git' ? withoutGitOptions(named) : named;
  const texts = words.map(({ text }) => text);
  if (isReadOnlyCommand(texts.slice(0, 2).join(' '))) return onlyReads(words);
  if (program === 'git') return GIT.get(texts[1] ?? '')?.(texts.slice(2)) ?? false;
  const test = COMMANDS.get(program);
  // A glob could expand to a file that is named like an option, or to a second file.
  const isOpen = words.some(({ text, isGlob }) => isGlob && (program === 'xxd' || /^[-*?[{]/.test(text)));
  if (isOpen && /^(sed|xxd|rg|tree)$/.test(program)) return false;
  return test?.(texts.slice(1));
}
