// Turns the steps of a job into commands that can each run alone, in a fresh shell.
import path from 'node:path';
import { quote } from '../../shell/grammar.js';
import { folderAt } from '../../shell/folders.js';
import { isAssignment } from '../../shell/words.js';
import type { RepositoryFiles } from '../project.js';
import { asScript } from './actions.js';
import { compares, isFileWork, isHousekeeping, refusal } from './classify.js';
import { expand, type Call } from './expand.js';
import { holdsSecret, isUnresolved } from './expressions.js';
import { oneEnvironmentEach, withEditableInstall } from './offline.js';
import { statementsOf, type Statement } from './script.js';
import type { CiJob, CiStep } from './workflows.js';

export interface CiCommand {
  text: string;
  isSimple: boolean;
  /** None for an action. */
  calls: Call[];
  step: CiStep;
  /** Where it runs, from the root. */
  directory: string;
  /** The statements that must come before it in the same shell, each with the folder that it runs in. */
  before: { text: string; directory: string }[];
  env: Record<string, string>;
  /** Why it cannot run here. */
  obstacle?: string;
}

interface ShellState {
  directory: string | undefined;
  /** `once` marks work on files, which only the next command takes with it. */
  before: (CiCommand['before'][number] & { once?: boolean })[];
  obstacle?: string;
}

export const NEEDS_SECRET = 'it needs a secret';

const MOST_COMMANDS = 200;
/** They tune the runner or its log, or would lead a tool out of the sandbox. */
const RUNNER_VARIABLE =
  /^(PATH|HOME|GITHUB_\w+|ACTIONS_\w+|\w*COLORS?|UV_(SYSTEM_)?PYTHON|UV_CACHE_DIR|UV_NO_EDITABLE|GOPROXY|RUSTC_WRAPPER|SCCACHE_\w+)$/;
/** A check passes without these, which only lift a rate limit or send a report. */
const OPTIONAL_SECRET = /^(GITHUB|GH|CODECOV|COVERALLS|NPM|NODE_AUTH|TURBO|NX|SONAR|DEVELOCITY|GRADLE)_/;
const RUN_VARIABLE = /\$\{?(GITHUB_(?!WORKSPACE|STEP_SUMMARY)\w+|RUNNER_\w+)/;

function folderFrom(directory: string | undefined, to: string): string | undefined {
  const fromRoot = to.replace(/^\$\{?GITHUB_WORKSPACE\}?/, '.');
  if (fromRoot.includes('$')) return undefined;
  const start = fromRoot === to ? directory : '.';
  return start && folderAt(start, fromRoot)?.replace(/(?<=.)\/$/, '');
}

function obstacleOf(text: string, step: CiStep, env: Record<string, string>): string | undefined {
  const used = [...text.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => (Object.hasOwn(env, name) ? env[name] : ''));
  const given = step.ownEnv.filter((name) => !OPTIONAL_SECRET.test(name)).map((name) => env[name] ?? '');
  if (holdsSecret([text, ...used, ...given].join())) return NEEDS_SECRET;
  const unknown = /\$\{\{.*?\}\}/s.exec([text, ...used].join())?.[0] ?? RUN_VARIABLE.exec(text)?.[1];
  if (unknown) return `only a run of CI knows ${unknown}`;
  if (step.undecided) return `only a run of CI can decide "if: ${step.undecided.trim()}"`;
  return /^((ba)?sh\b|$)/.test(step.shell) ? undefined : `it is written for ${step.shell}`;
}

/** The folder of the workspace that holds this repository, if the job checks it out at all. */
function ownFolder({ steps }: CiJob): string {
  const own = steps.filter((step) => step.uses.startsWith('actions/checkout@') && !step.with.repository);
  return own.some((step) => !step.with.path) ? '.' : (own[0]?.with.path ?? '.');
}

export async function commandsOf(job: CiJob, files: RepositoryFiles, baseBranch: string): Promise<CiCommand[]> {
  const commands: CiCommand[] = [];
  const exported: Record<string, string> = {};
  const root = ownFolder(job);
  const others = job.steps.flatMap(({ uses, with: { path: at } }) =>
    uses.startsWith('actions/checkout@') && at && at !== root ? [path.posix.join(at, '.')] : [],
  );

  const read = async (statement: Statement, step: CiStep, shell: ShellState): Promise<void> => {
    const { text, isSimple } = statement;
    const env = { ...step.env, ...exported };
    const [first = [], second] = statement.commands;
    const inRoot =
      shell.directory && !others.includes(shell.directory) ? path.posix.relative(root, shell.directory) || '.' : '..';
    const directory = inRoot.startsWith('..') ? '.' : inRoot;
    if (/^\([^]*\)$/.test(text) && statementsOf(text.slice(1, -1)).length > 1) {
      const inner = { ...shell, before: [...shell.before] };
      for (const each of statementsOf(text.slice(1, -1))) await read(each, step, inner);
    } else if (/>>\s*"?\$\{?GITHUB_ENV/.test(text)) {
      const [, name, value = ''] = /^(\w+)=(.*)/.exec(first[1] ?? '') ?? [];
      if (name) exported[name] = second || /[$`]/.test(value) ? `\${{ env.${name} }}` : value;
    } else if (isSimple && /^(cd|pushd|popd)$/.test(first[0] ?? '')) {
      shell.directory =
        first[0] === 'popd' ? folderFrom('.', step.directory) : folderFrom(shell.directory, first[1] ?? '/');
    } else if (/^(source|\.) \S*activate$/.test(first.join(' ')) || /^\S*python\S* -m venv |^uv venv/.test(text)) {
      // Set-up makes the virtualenv, and it is on PATH.
    } else if (
      /^(export|source|\.|unset|shopt)$/.test(first[0] ?? '') ||
      (isSimple && first.every(isAssignment)) ||
      /^\w+\s*\(\)/.test(text)
    ) {
      shell.obstacle ??=
        obstacleOf(text, step, env) ?? (/\b(sudo|docker)\b/.test(text) ? 'it needs sudo or Docker' : undefined);
      shell.before.push({ text, directory });
    } else {
      const filled = statement.commands.map((words) =>
        words.flatMap((word) =>
          /^\$\{?\w+\}?$/.test(word) ? (env[word.replace(/\W/g, '')]?.split(' ') ?? word) : word,
        ),
      );
      const calls = await expand(filled, directory, files);
      const outside = inRoot.startsWith('..') ? 'it runs outside the repository' : undefined;
      const refused = refusal(calls);
      const obstacle = refused ?? obstacleOf(text, step, env) ?? shell.obstacle ?? outside;
      if (
        !refused &&
        calls.every(isHousekeeping) &&
        !calls.some(compares) &&
        !/^(echo|printf|cat)\b.*>\s*[\w.]/.test(text)
      )
        return;
      if (!obstacle && !calls.some(compares) && calls.every((call) => isFileWork(call) || isHousekeeping(call))) {
        shell.before.push({ text: text.replace(/^mkdir (?!-p)/, 'mkdir -p '), directory, once: true });
        return;
      }
      commands.push({ text, isSimple, calls, step, directory, before: shell.before, env, obstacle });
      shell.before = shell.before.filter(({ once }) => !once);
    }
  };

  for (const step of job.steps.map(asScript)) {
    const bare = { isSimple: false, step, before: [], env: {} };
    if (step.uses) commands.push({ ...bare, text: step.uses.replace(/@.*/, ''), calls: [], directory: '.' });
    const shell: ShellState = { directory: folderFrom('.', step.directory), before: [] };
    const script = step.run
      .replace(/\$\{GITHUB_BASE_REF\}|\$GITHUB_BASE_REF\b/g, () => quote(baseBranch))
      .replace(/\$\{RUNNER_TEMP\}|\$RUNNER_TEMP\b/g, '/tmp');
    const statements = statementsOf(script).flatMap(({ text }) =>
      oneEnvironmentEach(withEditableInstall(text)).flatMap(statementsOf),
    );
    for (const statement of statements.slice(0, MOST_COMMANDS)) await read(statement, step, shell);
    for (const { text, directory } of shell.before.filter(({ once }) => once)) {
      const calls = await expand(statementsOf(text)[0]?.commands ?? [], directory, files);
      commands.push({ ...bare, text, calls, directory, before: shell.before.filter(({ once }) => !once) });
    }
  }
  return commands;
}

/** The variables that a command takes with it, as assignments. */
function assignmentsOf({ env }: CiCommand): string[] {
  const isTaken = ([name, value]: [string, string]): boolean =>
    isAssignment(`${name}=`) &&
    /^\w+$/.test(name) &&
    !RUNNER_VARIABLE.test(name) &&
    value !== '' &&
    !isUnresolved(value) &&
    `${name}=${value}` !== 'CI=true';
  const quoted = (value: string): string =>
    value
      .split('$GITHUB_WORKSPACE')
      .map((part) => part && quote(part))
      .join('"$GITHUB_WORKSPACE"');
  return Object.entries(env)
    .filter(isTaken)
    .map(([name, value]) => `${name}=${quoted(value)}`);
}

/** A script that starts in `from` and runs `text` in the place of the command. */
export function scriptOf(command: CiCommand, from: string, text = command.text): string {
  const assignments = assignmentsOf(command).join(' ');
  const isSimple = statementsOf(text)[0]?.isSimple === true && !text.includes('&&');
  const asPrefix = isSimple && command.before.length === 0 && !text.includes('$');
  const parts = assignments && !asPrefix ? [`export ${assignments}`] : [];
  let here = from;
  const last = { text: asPrefix ? `${assignments} ${text}`.trim() : text, directory: command.directory };
  for (const part of [...command.before, last]) {
    if (part.directory !== here) parts.push(`cd ${quote(path.posix.relative(here, part.directory))}`);
    here = part.directory;
    parts.push(part.text);
  }
  // `a && b || c` would run `c` when `a` fails.
  const guarded = (part: string): string =>
    part.includes('\n') ? `{ ${part}\n}` : /\|\||&$/.test(part) ? `{ ${part}; }` : part;
  return parts.length === 1 ? (parts[0] ?? '') : parts.map(guarded).join(' && ');
}
