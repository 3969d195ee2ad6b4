// Puts together what is run: CI's jobs, the manifests' commands and the settings.
import type { ScriptFiles } from '../shell/expand.js';
import { without } from './ci/choose.js';
import type { PlannedJob } from './ci/jobs.js';
import type { Manifests } from './ecosystems/index.js';
import { distinctCommands, isPreparation, isTest } from './project.js';
import type { CheckJob, Command, LeftOut, Plan, Step, Toolchain } from './project.js';
import { plainStep } from './steps.js';

export interface PlanOptions {
  directory: string;
  /** The setting, if it is given. */
  verify?: readonly string[];
  /** Likewise. */
  install?: readonly string[];
  /** Why no step that only installs is run, if none is. */
  whyNoInstall?: string;
  /** An earlier step of the workflow has installed for these. */
  installed?: readonly Toolchain[];
  isUnsandboxed?: boolean;
}

interface Sources {
  files: ScriptFiles;
  /** In the order in which they run. */
  jobs: PlannedJob[];
  /** From `copilot-setup-steps.yml`. */
  agentSetUp: PlannedJob[];
  manifests: Manifests;
  leftOut: LeftOut[];
}

export const INSTALLED_EARLIER = 'its packages are installed here already';

const installsAnything = ({ about }: Step): boolean => about.installs.length + about.installsAsItRuns.length > 0;

const isTested = (jobs: CheckJob[]): boolean =>
  jobs.some(({ steps }) => steps.some((step) => isTest(step) && !step.mayFail));

function whyNotWanted(
  { about }: Step,
  { whyNoInstall, installed = [], isUnsandboxed }: PlanOptions,
): string | undefined {
  if (isUnsandboxed && (!about.role || about.installs.length > 0 || about.downloads))
    return 'without a sandbox, only what is known to be a check or a build is run';
  if (!about.onlyInstalls) return undefined;
  const isInstalled = about.installs.length > 0 && about.installs.every((toolchain) => installed.includes(toolchain));
  return whyNoInstall ?? (isInstalled ? INSTALLED_EARLIER : undefined);
}

/** The steps before its first check, as far as the last that installs the project's dependencies. */
function installingStart(steps: Step[]): Step[] {
  // What tox and its like install is in environments of their own, where the model's commands would not find it.
  if (steps.some((step) => isTest(step) && step.about.programs.some((name) => /^(tox|nox|hatch)$/.test(name))))
    return [];
  const end = steps.findIndex(({ about }) => about.role && about.role !== 'build');
  const before = steps.slice(0, end < 0 ? undefined : end);
  return before.slice(0, before.findLastIndex(({ about }) => about.onlyInstalls && about.installs.length > 0) + 1);
}

interface SetUp {
  steps: Step[];
  /** It begins as the first job does, so it is that job's and no other's. */
  isFromJob: boolean;
  /** It lacks an install of the manifests', for a toolchain that CI does not use. */
  isPartial: boolean;
}

class Planner {
  /** Of the manifests' commands. */
  readonly leftOut: LeftOut[] = [];

  constructor(
    private readonly sources: Sources,
    private readonly options: PlanOptions,
  ) {}

  checkJob(planned: PlannedJob): PlannedJob {
    const wanted = without(
      planned,
      (step) => whyNotWanted(step, this.options),
      (step) => !isPreparation(step),
    );
    return wanted.steps.every(isPreparation)
      ? without(wanted, () => 'its job has nothing to check here')
      : this.#withManagers(wanted);
  }

  /** All of it is set-up, so all of it yields to the setting. */
  agentJob(planned: PlannedJob): PlannedJob {
    const { options } = this;
    const whyNot = (step: Step): string | undefined =>
      whyNotWanted(step, options) ?? options.whyNoInstall ?? (isTest(step) ? 'tests are no part of set-up' : undefined);
    return this.#withManagers(without(planned, whyNot));
  }

  /** The maintainers' own steps for an agent, or else the start of the job that tests. The manifests fill the gaps. */
  setUp(jobs: PlannedJob[], agent: Step[]): SetUp {
    const steps = jobs.flatMap((job) => job.steps);
    const own = agent.length > 0 ? agent : installingStart(jobs[0]?.steps ?? []);
    const covered = new Set(own.flatMap(({ about }) => about.installs));
    const used = new Set(isTested(jobs) && !this.options.verify ? steps.flatMap(({ about }) => about.toolchains) : []);
    const { installs } = this.sources.manifests;
    const needed = installs.filter(({ toolchain }) => used.size === 0 || used.has(toolchain));
    return {
      steps: [...own, ...this.#installs(needed.filter(({ toolchain }) => !covered.has(toolchain)))],
      isFromJob: own.length > 0 && agent.length === 0,
      isPartial: needed.length < installs.length,
    };
  }

  configuredSetUp(install: readonly string[]): SetUp {
    const source = 'the setting install';
    const steps = install.flatMap((command) => {
      if (this.options.isUnsandboxed) {
        this.leftOut.push({ command, source, reason: '`install` runs only in the sandbox. Use `setup` without one' });
        return [];
      }
      const step = this.#step({ command, source }, 'settings');
      return { ...step, about: { ...step.about, role: undefined, onlyInstalls: true } };
    });
    return { steps, isFromJob: false, isPartial: false };
  }

  configuredJobs(verify: readonly string[]): CheckJob[] {
    const source = 'the setting verify';
    const steps = verify.map((command) => this.#step({ command, source }, 'settings'));
    return steps.length > 0 ? [{ source, steps, borrowsSetUp: true, isOffline: true }] : [];
  }

  /** Beside CI's own linters, the manifests give only the tests and what they need. */
  fallback(jobs: PlannedJob[], { isFromJob, isPartial }: SetUp): CheckJob | undefined {
    const { checks, installs } = this.sources.manifests;
    const wanted = checks.filter(({ role }) => jobs.length === 0 || role === 'test' || role === 'build');
    const steps = wanted.flatMap((check) => {
      const step = this.#step(check, 'manifest');
      const { publishes, needs } = step.about;
      const reason = publishes ? 'it publishes, deploys or uploads' : needs?.isCertain && `it needs ${needs.what}`;
      if (reason) this.leftOut.push({ ...check, reason, mayCheck: !isTested(jobs) });
      return reason ? [] : step;
    });
    if (steps.length === 0) return undefined;
    const borrowsSetUp = !isFromJob && !isPartial;
    return {
      source: 'the manifests',
      steps: [...(borrowsSetUp ? [] : this.#installs(installs)), ...steps],
      borrowsSetUp,
    };
  }

  /** A package manager that the machine lacks is installed first, as the job's setup action would have done. */
  #withManagers(job: PlannedJob): PlannedJob {
    const programs = new Set(job.steps.flatMap(({ about }) => about.programs));
    const managers = [...programs].flatMap((name) => this.sources.manifests.managers.get(name) ?? []);
    return { ...job, steps: [...this.#installs(distinctCommands(managers)), ...job.steps] };
  }

  #installs(commands: readonly (Command & { toolchain?: Toolchain })[]): Step[] {
    return commands.flatMap(({ toolchain, command, source }) => {
      const plain = this.#step({ command, source }, 'manifest');
      const installs = toolchain ? [toolchain] : [];
      const step = { ...plain, about: { ...plain.about, role: undefined, onlyInstalls: true, installs } };
      const reason = whyNotWanted(step, this.options);
      if (reason && !this.leftOut.some((left) => left.command === command))
        this.leftOut.push({ command, source, reason });
      return reason ? [] : step;
    });
  }

  #step(command: Command, origin: Step['origin']): Step {
    return plainStep(command, origin, this.sources.files, this.options.directory);
  }
}

export function planOf(sources: Sources, options: PlanOptions): Plan {
  const planner = new Planner(sources, options);
  const agent = sources.agentSetUp.map((job) => planner.agentJob(job));
  const all = sources.jobs.map((job) => planner.checkJob(job));
  const ci = all.filter(({ steps }) => steps.length > 0);
  const agentSteps = agent.flatMap(({ steps }) => steps);
  const setUp = options.install ? planner.configuredSetUp(options.install) : planner.setUp(ci, agentSteps);
  if (options.verify)
    return { setUp: setUp.steps, jobs: planner.configuredJobs(options.verify), leftOut: planner.leftOut };

  const jobs = ci.map(({ source, steps, runsFor, hasUnseenSetUp }): CheckJob => {
    const borrowsSetUp =
      Boolean(options.install) || (!steps.some(installsAnything) && (!setUp.isFromJob || hasUnseenSetUp));
    return { source, steps, runsFor, borrowsSetUp };
  });
  const fallback = planner.fallback(ci, setUp);
  const leftOut = [...sources.leftOut, ...[...agent, ...all].flatMap((job) => job.leftOut), ...planner.leftOut];
  return { setUp: setUp.steps, jobs, fallback, leftOut };
}
