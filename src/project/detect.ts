// Works out how a project is installed and checked: from its CI first, and from its manifests where CI says nothing.
import path from 'node:path';
import { candidatesOf, NEEDS_CONTAINERS, type Candidate } from './ci/candidates.js';
import { choose, leftOutOf } from './ci/choose.js';
import { needsBrowser, refusal, toolchainOf } from './ci/classify.js';
import { NEEDS_SECRET } from './ci/commands.js';
import { expand } from './ci/expand.js';
import { LESS_PLAIN_FROM } from './ci/plainness.js';
import { statementsOf } from './ci/script.js';
import { readWorkflows } from './ci/workflows.js';
import { fromManifests } from './ecosystems/index.js';
import {
  distinctSteps,
  type Check,
  type DetectOptions,
  type Install,
  type Project,
  type RepositoryFiles,
  type Step,
  type Toolchain,
} from './project.js';

type Described<T> = { step: T; toolchain?: Toolchain; refused?: string; needsBrowser: boolean };

const ONLY_TOOLS =
  /\bpipx\b| -g\b|--global|(go|cargo|gem|playwright|tool) install|install( -\S+| (pip|setuptools|wheel|uv|poetry|pdm)\S*)+$(?<=\bpip.*)/;

function describe<T extends Step>(steps: T[], files: RepositoryFiles, directory: string): Promise<Described<T>[]> {
  return Promise.all(
    steps.map(async (step) => {
      const commands = statementsOf(step.command).flatMap((statement) => statement.commands);
      const calls = await expand(commands, directory, files);
      return { step, toolchain: toolchainOf(calls), refused: refusal(calls), needsBrowser: needsBrowser(calls) };
    }),
  );
}

/** The manifests' checks that stand in for those that CI does not give. */
function standIns(offered: Described<Check>[], all: Candidate[], taken: Candidate[]): Described<Check>[] {
  const tests = (among: Candidate[], toolchain?: Toolchain): Candidate[] =>
    among.filter((each) => each.role === 'test' && (!toolchain || !each.toolchain || each.toolchain === toolchain));
  const isBarred = ({ reason, oddness, command }: Candidate): boolean =>
    reason === NEEDS_CONTAINERS ||
    (reason === NEEDS_SECRET && oddness < LESS_PLAIN_FROM && !/test[:_-]/.test(command.text));
  return offered.filter(({ step: { role }, toolchain, needsBrowser }) => {
    if (needsBrowser && tests(all).length > 0) return false;
    if (role !== 'test' && role !== 'build') return taken.length === 0;
    if (tests(taken, toolchain).length > 0 || tests(all, toolchain).some(isBarred)) return false;
    if (role === 'build' && taken.some((each) => each.role === 'build' && each.toolchain === toolchain)) return false;
    return tests(taken).length === 0 || tests(all, toolchain).some((each) => each.toolchain);
  });
}

/** Where two jobs install the same packages in different ways, the second would undo the first. */
function installsOf(taken: Candidate[]): Install[] {
  const isWhole = ({ kind, command }: Candidate): boolean =>
    kind === 'install' &&
    /^((npm|pnpm|yarn|bun|composer|bundle)( ci| i| install| update)?)( --?\S+)*$/.test(command.text);
  const runsTests = ({ job }: Candidate): boolean => taken.some((each) => each.job === job && each.role === 'test');
  const best = (install: Candidate): Candidate | undefined => {
    const rivals = taken.filter(
      (each) => isWhole(each) && each.toolchain === install.toolchain && each.folder === install.folder,
    );
    return rivals.find(runsTests) ?? rivals[0];
  };
  const kept = taken.filter((each) => !isWhole(each) || best(each)?.job === each.job);
  return [...kept.filter(({ kind }) => kind === 'install'), ...kept.filter(({ kind }) => kind !== 'install')].flatMap(
    ({ setup }) => setup,
  );
}

const BUILDS = /\b(build|compile|tsc|tshy|tsup|unbuild|rollup|webpack|babel)\b/;

/** In CI the install runs `prepare` on the change. Here it ran on the base, whose build the tests must not find. */
async function prepareScript(files: RepositoryFiles, directory: string): Promise<Check[]> {
  const source = path.posix.join(directory, 'package.json');
  const script = /"prepare"\s*:\s*"((?:[^"\\]|\\.)*)"/.exec((await files.read(source)) ?? '')?.[1] ?? '';
  return BUILDS.test(script) ? [{ command: 'npm run prepare', source, role: 'build' }] : [];
}

/** Nothing in the repository is run in order to find out. */
export async function detectProject(files: RepositoryFiles, options: DetectOptions): Promise<Project> {
  const { directory } = options;
  const [manifests, workflows, prepare] = await Promise.all([
    fromManifests(files, options),
    readWorkflows(files, options.baseBranch),
    prepareScript(files, directory),
  ]);
  const [offeredChecks, offeredSetup, ...byJob] = await Promise.all([
    describe(manifests.checks, files, directory),
    describe(manifests.setup, files, directory),
    ...workflows.jobs.map((job) => candidatesOf(job, files, options)),
  ]);
  const all = byJob.flat();
  const taken = choose(all, directory);
  const added = standIns(offeredChecks, all, taken);

  const running = taken.filter(({ kind }) => kind !== 'install');
  const isInstalled = (toolchain?: Toolchain): boolean =>
    taken.some(
      (each) =>
        each.toolchain === toolchain &&
        (each.kind === 'install' ? !ONLY_TOOLS.test(each.command.text) : toolchain === 'jvm'),
    );
  const isWanted = (toolchain?: Toolchain): boolean =>
    running.length === 0 ||
    added.some((each) => each.toolchain === toolchain && (toolchain === 'python' || !isInstalled(toolchain))) ||
    (!isInstalled(toolchain) && running.some((each) => !toolchain || !each.toolchain || each.toolchain === toolchain));
  const found = distinctSteps([
    ...running.map(({ script, job, role, kind }): Check => ({
      command: script,
      source: job.source,
      role: role ?? (kind === 'prepare' ? 'build' : 'lint'),
    })),
    ...added.flatMap(({ step, refused }) => (refused ? [] : [step])),
  ]);
  const isBuilt = found.length === 0 || found.some(({ role }) => role === 'build');
  const checks = isBuilt ? found : [...prepare, ...found];
  const refused = added.flatMap(({ step, refused: reason }) => (reason ? [{ ...step, reason }] : []));
  const leftOut = distinctSteps([...workflows.leftOut, ...leftOutOf(all, taken, directory), ...refused]);
  return {
    toolchains: [
      ...new Set([
        ...manifests.toolchains,
        ...running.flatMap(({ toolchain }) =>
          toolchain === 'node' && manifests.toolchains.includes('bun') ? [] : (toolchain ?? []),
        ),
      ]),
    ],
    setup: distinctSteps([
      ...offeredSetup.filter(({ toolchain }) => isWanted(toolchain)).map(({ step }) => step),
      ...installsOf(taken),
    ]),
    checks,
    leftOut: leftOut.filter((left) => !checks.some(({ command }) => command === left.command)),
    commands: manifests.commands,
  };
}
