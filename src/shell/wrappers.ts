// Programs that only start another one.
import { afterOptions, isAssignment, programName, type Words } from './words.js';

interface Wrapper {
  name: RegExp;
  /** Its options that take the next word as their value. */
  valued?: RegExp;
  /** Options with which the rest is no plain command in the same folder. */
  refused?: RegExp;
  /** It can fail a run of only some tests for what they do not cover. */
  isCoverage?: boolean;
}

const ELSEWHERE = /^(-[crwCF]|--(call|shell-mode|recursive|filter|workspaces?|ws|dir|cwd|prefix|directory|chdir))(=|$)/;
const NAMES_FOLDER = /^(-w|--(workspace|prefix|directory))(=|$)/;
const COVERAGE_VALUES =
  /^(-[rxneoi]|--(reporter|reports?-dir|temp-dir(ectory)?|include|exclude|extension|require|src|config|nycrc-path|lines|functions|branches|statements))$/;

const WRAPPERS: Wrapper[] = [
  { name: /^(npx|bunx|npm exec|pnpm exec|yarn exec|bun x)$/, valued: /^(-p|--package)$/, refused: ELSEWHERE },
  { name: /^(env|cross-env)$/, valued: /^(-u|--unset)$/, refused: /^(-[iCS]?|--(chdir|split-string|ignore-env).*)$/ },
  { name: /^(c8|nyc)$/, valued: COVERAGE_VALUES, isCoverage: true },
  {
    name: /^(uv|poetry|pipenv|pdm|hatch|rye|pixi) run$/,
    valued: /^(-[pe]|--(python|with|with-requirements|with-editable|extra|group|only-group|package|env-file|project))$/,
    refused: ELSEWHERE,
  },
  { name: /^xvfb-run$/, valued: /^(-[sneflpw]|--server-args|--server-num)$/ },
  { name: /^(dotenv|dotenvx run|env-cmd)$/, valued: /^(-[efvc]|--(file|env-file))$/ },
  { name: /^timeout \d+[smh]?$/ },
  { name: /^(bundle exec|corepack|time|nice)$/, valued: /^-n$/ },
];

/** These do more than start the rest: they fetch it, raise its rights or add arguments. So they are only looked through. */
const STARTERS: Wrapper[] = [
  { name: /^(uvx|uv tool run|pipx run|(pnpm|yarn) dlx|pnpx)$/, valued: /^(-p|--(from|with|spec|python|package))$/ },
  { name: /^(go tool|composer exec|exec|nohup)$/ },
  { name: /^sudo$/, valued: /^-[ug]$/ },
  { name: /^xargs$/, valued: /^-[nPILd]$/ },
];

const MAX_WRAPPERS = 32;
export const INTERPRETER = /^((ba|da|z)?sh|node|tsx|ts-node|python[\d.]*|ruby|php)$/;
const INTERPRETER_VALUES = /^(-[rWX]|-[a-z]*o|--(require|import|loader))$/;
const INLINE_CODE = /^(-[cep]|-pe|--(eval|print))$/;

/** How many of the first words belong to one wrapper or variable. With `inAnyFolder`, it may run the rest elsewhere. */
export function leadingWrapper(
  words: readonly string[],
  { inAnyFolder = false, among = WRAPPERS } = {},
): { length: number; isCoverage?: boolean } | undefined {
  if (isAssignment(words[0])) return { length: 1 };
  for (const { name, valued, refused, isCoverage } of among) {
    let length = [1, 2, 3].find((count) => name.test([programName(words[0]), ...words.slice(1, count)].join(' ')));
    if (!length) continue;
    for (let option = words[length]; option?.startsWith('-'); option = words[length]) {
      const isElsewhere = inAnyFolder && refused === ELSEWHERE && NAMES_FOLDER.test(option);
      if (refused?.test(option) && !isElsewhere) return undefined;
      length += valued?.test(option) || (isElsewhere && !option.includes('=')) ? 2 : 1;
      if (option === '--') break;
    }
    return length < words.length ? { length, isCoverage } : undefined;
  }
  return undefined;
}

/** How many words of `coverage run -m pytest` stand for `python`. */
export function pythonStandIn(words: readonly string[]): number | undefined {
  const module = words.indexOf('-m', words.indexOf('run'));
  const start = [programName(words[0]), ...words.slice(1, 4)].join(' ');
  return module > 0 && /^(python[\d.]* -m )?coverage3? run\b/.test(start) ? module : undefined;
}

/** The script of `sh -c`. */
export function inlineScript([program, ...args]: Words): string | undefined {
  if (!/^(ba|da|z)?sh$/.test(programName(program))) return undefined;
  const script = args.length - afterOptions(args, INTERPRETER_VALUES).length;
  return /^-\w*c$/.test(args[script - 1] ?? '') ? args[script] : undefined;
}

/** What the first program starts, if that is all that it does. */
function startedBy(words: Words): Words | undefined {
  // `corepack enable` is a command of Corepack's own.
  if (programName(words[0]) === 'corepack' && !/^(p?np[mx]|yarn)/.test(words[1] ?? '')) return undefined;
  const length =
    leadingWrapper(words, { inAnyFolder: true })?.length ??
    leadingWrapper(words, { among: STARTERS })?.length ??
    pythonStandIn(words);
  const [program, args] = [programName(words[0]), words.slice(1)];
  if (length) return afterOptions(words.slice(length), INTERPRETER_VALUES);
  if (program === 'go' && args[0] === 'run' && args[1]?.includes('@')) return args.slice(1);
  if (
    !INTERPRETER.test(program) ||
    inlineScript(words) ||
    (/^(node|tsx)$/.test(program) && args.some((arg) => /^--(test|run)$/.test(arg)))
  )
    return undefined;
  // Code on the command line is no file, whatever names are in it.
  const hasCode =
    !/sh$/.test(program) && args[0]?.startsWith('-') && args.slice(0, 2).some((arg) => INLINE_CODE.test(arg));
  const script = hasCode ? [] : afterOptions(args, INTERPRETER_VALUES);
  return script.length > 0 ? script : undefined;
}

/** `uv run python -m pytest` has the wrappers `uv run` and `python -m`, and the words `pytest`. */
export function splitWrappers(written: Words): { wrappers: Words[]; words: Words } {
  const wrappers: Words[] = [];
  let words = written;
  for (let count = 0; count < MAX_WRAPPERS; count++) {
    const variables = words.findIndex((word) => !isAssignment(word));
    words = variables < 0 ? [] : words.slice(variables);
    const rest = startedBy(words);
    if (!rest?.length) break;
    wrappers.push(words.slice(0, -rest.length));
    words = rest;
  }
  const [program, ...args] = words;
  if (program === undefined || wrappers.length === 0) return { wrappers, words };
  // `ruff@1`, `ruff==1` and `example.com/cmd/lint/v2@latest`.
  return { wrappers, words: [program.replace(/(?<=\w)((\/v\d+)?@|==)[^/]*$/, ''), ...args] };
}

/** `CI=1 npx jest a` is `jest a`, `python -m pytest` is `pytest`, and `sh build.sh` is `build.sh`. */
export const unwrapped = (written: Words): Words => splitWrappers(written).words;
