// Programs that only start another one.
import path from 'node:path';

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

export const isAssignment = (word: string | undefined): boolean => /^[A-Za-z_]\w*=/.test(word ?? '');

/** `node_modules/.bin/jest` is `jest`. */
export const programName = (word: string | undefined): string => path.posix.basename(word ?? '');

/** How many of the first words belong to one wrapper or variable. With `inAnyFolder`, it may run the rest elsewhere. */
export function leadingWrapper(
  words: readonly string[],
  { inAnyFolder = false } = {},
): { length: number; isCoverage?: boolean } | undefined {
  if (isAssignment(words[0])) return { length: 1 };
  for (const { name, valued, refused, isCoverage } of WRAPPERS) {
    let length = [1, 2].find((count) => name.test([programName(words[0]), ...words.slice(1, count)].join(' ')));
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
