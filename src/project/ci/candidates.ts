// Sorts the commands of a job into installs, preparation and checks, and says how plain each check is.
import { purposeOfName } from '../../programs/purpose.js';
import { installOf } from '../ecosystems/index.js';
import type { DetectOptions, Install, RepositoryFiles, Role, Toolchain } from '../project.js';
import { roleOfAction } from './actions.js';
import {
  compares,
  findingsOf,
  isFileWork,
  isHousekeeping,
  mainRole,
  needsNetwork,
  onlyRewrites,
  roleOfName,
  spaced,
  toolchainOf,
  type Finding,
} from './classify.js';
import { commandsOf, scriptOf, type CiCommand } from './commands.js';
import { everyCall, type Call } from './expand.js';
import { offline } from './offline.js';
import { LESS_PLAIN_FROM, oddnessOf, specialKind } from './plainness.js';
import type { CiJob } from './workflows.js';

export interface Candidate {
  job: CiJob;
  command: CiCommand;
  /**
   * - `install`: runs in set-up, if a later command of its job is taken.
   * - `prepare`: a generator or a migration. It runs with the checks, on the same condition.
   * - `check`: competes with the others of its role.
   * - `unknown`: may be any of these.
   */
  kind: 'install' | 'prepare' | 'check' | 'unknown';
  role?: Role;
  findings: Finding[];
  toolchain?: Toolchain;
  /** The folder that it concerns, from the root. */
  folder: string;
  /** What to run as the check. */
  script: string;
  setup: Install[];
  /** The lowest is the plainest. */
  oddness: number;
  /** Why it cannot be taken. */
  reason?: string;
}

export const NEEDS_CONTAINERS = 'it needs the containers that its job starts with Docker';

const FETCHES = /\b(install|download|fetch|bootstrap|setup|deps|dependencies|restore|init|submodules?)\b/;
/** What a job does to try the project in some other shape than it was committed in. */
const ALTERS =
  /^(sed -i|(pnpm|yarn|bun|poetry|uv|cargo) (add|remove|update|up|upgrade)\b(?!.* (-g|--global))|composer (require|remove))/;
/** Test runners that CI gets from an action, and that no manifest names. */
const BROUGHT_BY_ACTION = /^(?:(just|task|mise|gotestsum|bazel|deno)|cargo (nextest|llvm-cov|tarpaulin|hack))\b/;
const PREPARES =
  /\b(prepare|prestart|gen|generate|codegen|migrate|sync|db|collectstatic|compilemessages|typegen|autogen)\b/;

/** "Run the tests" says what a step is. "Upload the test results" and "Add a library to test with" do not. */
export const roleOfStep = (name: string): Role | undefined =>
  /report|merge|upload|cover|result/i.test(name)
    ? undefined
    : roleOfName(
        name
          .replace(/^run (the )?/i, '')
          .split(' ')
          .slice(0, 2)
          .join(' '),
      );

/** For a task whose name does not say so, such as `make requirements`. */
function onlyFetches(calls: Call[]): boolean {
  const work = everyCall(calls).filter((call) => call.inner.length === 0 && !isHousekeeping(call) && !isFileWork(call));
  return work.length > 0 && work.every(({ words }) => FETCHES.test(words.slice(0, 3).join(' ')));
}

function missingRunner({ calls }: CiCommand, job: CiJob, options: DetectOptions): string | undefined {
  const [, program, plugin] = BROUGHT_BY_ACTION.exec(calls[0]?.words.join(' ') ?? '') ?? [];
  const name = program ?? (plugin && `cargo-${plugin}`);
  if (!name || options.hasProgram(name)) return undefined;
  const isInstalled = job.steps.some(({ run }) =>
    run.split('\n').some((line) => line.includes('install') && line.includes(name)),
  );
  return isInstalled ? undefined : `${name} is not installed here`;
}

function whyNotTaken(command: CiCommand, job: CiJob, options: DetectOptions): string | undefined {
  const { calls, text } = command;
  const special = specialKind(command, options.directory);
  if (special) return `it is a special kind of check (${special})`;
  const missing = missingRunner(command, job, options);
  if (missing) return missing;
  if (needsNetwork(calls)) return 'it needs the network';
  if (onlyRewrites(calls)) return 'it rewrites files and checks nothing';
  if (/(?<!&)&$/.test(text)) return 'it runs in the background';
  return /\|\|\s*(true|:|exit 0|echo\b.*)$/.test(text) ? 'CI ignores its result' : undefined;
}

async function candidateOf(
  command: CiCommand,
  job: CiJob,
  files: RepositoryFiles,
  options: DetectOptions,
): Promise<Candidate | undefined> {
  const { calls, step, text, directory, obstacle } = command;
  const script = (instead?: string): string => scriptOf(command, options.directory, instead);
  const base = {
    job,
    command,
    findings: [],
    folder: calls[0]?.directory ?? directory,
    script: script(),
    setup: [],
    oddness: 0,
    toolchain: toolchainOf(calls),
    reason: obstacle,
  };
  if (step.uses) {
    const role = roleOfAction(step);
    return role && { ...base, kind: 'check', role, reason: 'it is an action or a workflow that only GitHub can run' };
  }
  if (ALTERS.test(text))
    return {
      ...base,
      kind: 'install',
      reason: obstacle ?? 'it changes the files or the dependencies that were committed',
    };
  const inSetup = (line: string): Install[] => [{ command: script(line), source: job.source, leaves: [] }];
  const installs = command.isSimple ? await installOf(text, directory, files, options) : undefined;
  if (installs) {
    const inShell = (line: string): string =>
      scriptOf({ ...command, directory: options.directory }, options.directory, line);
    const setup = installs.map((install) => ({
      ...install,
      source: job.source,
      command: inShell(install.command),
      withoutScripts: install.withoutScripts && inShell(install.withoutScripts),
    }));
    return { ...base, kind: 'install', setup };
  }

  const own = spaced(
    calls
      .map(({ words, tasks }) =>
        (tasks.length > 0 ? tasks : words.slice(0, 3).filter((word) => !word.startsWith('-'))).join(' '),
      )
      .join(' '),
  );
  const findings = findingsOf(calls);
  const named = roleOfStep(step.name);
  const isSetUp = FETCHES.test(own)
    ? calls[0]?.tasks.length
      ? FETCHES.test(own.split(' ')[0] ?? '') || !roleOfName(own)
      : findings.length === 0
    : findings.length === 0 && onlyFetches(calls);
  if (isSetUp || calls.every((call) => isFileWork(call) || (isHousekeeping(call) && !compares(call))))
    return {
      ...base,
      kind: 'install',
      toolchain: FETCHES.test(own) && calls[0]?.tasks.length ? base.toolchain : undefined,
      setup: inSetup(text),
    };
  const generates =
    PREPARES.test(own) || calls.some(({ tasks }) => tasks.some((task) => purposeOfName(task) === 'edit'));
  if (findings.length === 0 && !generates && named && named !== 'build' && statementCount(step.run) === 1)
    findings.push({ role: named, tool: text });
  if (findings.length === 0 && everyCall(calls).some(compares)) findings.push({ role: 'lint', tool: text });
  const role = mainRole(findings);

  const manifests = await Promise.all(
    [directory, '.'].map((folder) => files.read(folder === '.' ? 'package.json' : `${folder}/package.json`)),
  );
  const isInstalled = (name: string): boolean =>
    manifests.some((json) => json?.includes(name === 'tsc' ? 'typescript' : name));
  const { check, prepare } = offline(command, calls, role, isInstalled);
  const reason =
    obstacle ?? whyNotTaken(command, job, options) ?? (check ? undefined : 'it installs the project as it runs');
  const kind = role ? 'check' : generates ? 'prepare' : 'unknown';
  return {
    ...base,
    kind,
    role,
    findings,
    reason,
    script: script(check),
    setup: prepare ? inSetup(prepare) : [],
    oddness: oddnessOf(command, job, role),
  };
}

const statementCount = (run: string): number => run.replaceAll('\\\n', '').trim().split('\n').length;

/** `sh gen.sh` and a `git diff --exit-code` after it are one check. */
function joinComparisons(commands: CiCommand[]): CiCommand[] {
  const joined: CiCommand[] = [];
  for (const command of commands) {
    const last = joined.at(-1);
    const writes =
      last &&
      last.calls.length > 0 &&
      (onlyRewrites(last.calls) || mainRole(findingsOf(last.calls)) !== 'test') &&
      !FETCHES.test(last.text);
    if (!writes || command.obstacle || !command.calls.some(compares)) joined.push(command);
    else
      joined.splice(-1, 1, {
        ...last,
        text: `${last.text} && ${command.text}`,
        isSimple: false,
        calls: [...last.calls, ...command.calls],
      });
  }
  return joined;
}

export async function candidatesOf(job: CiJob, files: RepositoryFiles, options: DetectOptions): Promise<Candidate[]> {
  const commands = joinComparisons(await commandsOf(job, files, options.baseBranch ?? 'main'));
  const found = await Promise.all(commands.map((command) => candidateOf(command, job, files, options)));
  let hasContainers = false;
  let isAltered = false;
  return found.flatMap((candidate) => {
    if (!candidate) return [];
    if (hasContainers && candidate.role === 'test') candidate.reason ??= NEEDS_CONTAINERS;
    if (isAltered) candidate.oddness += LESS_PLAIN_FROM;
    isAltered ||= ALTERS.test(candidate.command.text);
    hasContainers ||= /\bdocker\b.* (up|-d|--detach|start)\b/.test(candidate.command.text);
    return [candidate];
  });
}
