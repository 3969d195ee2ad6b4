// Puts together what is run: CI's jobs, the manifests' commands and the settings.
import type { ScriptFiles } from '../shell/expand.js';
import { without } from './ci/choose.js';
import type { PlannedJob } from './ci/jobs.js';
import type { Manifests } from './ecosystems/index.js';
import { isPreparation, isTest } from './project.js';
import type { CheckJob, Command, LeftOut, Plan, Step, Toolchain } from './project.js';
import { plainStep } from './steps.js';

export interface PlanOptions {
  directory: string;
  /** The setting, if it is given. */
  verify?: readonly string[];
  /** Why no step that only installs is run, if none is. */
  whyNoInstall?: string;
  /** An earlier step of the workflow has installed for these. */
  installed?: readonly Toolchain[];
  isUnsandboxed?: boolean;
}

export interface Sources {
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

class Planner {
  readonly leftOut: LeftOut[] = [];

  constructor(
    private readonly sources: Sources,
    private readonly options: PlanOptions,
  ) {}

  /** A package manager that the machine lacks is installed first, as the job's setup action would have done. */
  taken(planned: PlannedJob): PlannedJob {
    const job = without(planned, (step) => whyNotWanted(step, this.options));
    const programs = new Set(job.steps.flatMap(({ about }) => about.programs));
    const managers = [...programs].flatMap((name) => this.sources.manifests.managers.get(name) ?? []);
    return { ...job, steps: [...this.installs([...new Set(managers)]), ...job.steps] };
  }

  installs(commands: readonly (Command & { toolchain?: Toolchain })[]): Step[] {
    return commands.flatMap(({ toolchain, command, source }) => {
      const plain = plainStep({ command, source }, 'manifest', this.sources.files, this.options.directory);
      const installs = toolchain ? [toolchain] : [];
      const step = { ...plain, about: { ...plain.about, role: undefined, onlyInstalls: true, installs } };
      const reason = whyNotWanted(step, this.options);
      if (reason && !this.leftOut.some((left) => left.command === command))
        this.leftOut.push({ command, source, reason });
      return reason ? [] : step;
    });
  }

  checks(commands: readonly Command[], origin: Step['origin']): Step[] {
    return commands.flatMap((check) => {
      const step = plainStep(check, origin, this.sources.files, this.options.directory);
      const { publishes, needs } = step.about;
      const reason = publishes ? 'it publishes, deploys or uploads' : needs?.isCertain && `it needs ${needs.what}`;
      if (origin === 'settings' || !reason) return step;
      this.leftOut.push({ ...check, reason, mayCheck: true });
      return [];
    });
  }

  /** The maintainers' own steps for an agent, or else the start of the job that tests. The manifests fill the gaps. */
  setUp(first: PlannedJob | undefined, agent: Step[], used: Set<Toolchain>): { steps: Step[]; isFromJob: boolean } {
    const steps = first?.steps ?? [];
    const end = steps.findIndex(({ about }) => about.role && about.role !== 'build');
    const before = steps.slice(0, end < 0 ? undefined : end);
    const start = before.slice(
      0,
      before.findLastIndex(({ about }) => about.onlyInstalls && about.installs.length > 0) + 1,
    );
    // What tox and its like install is in environments of their own, where the model's commands would not find it.
    const isUseful = !steps
      .filter(isTest)
      .some(({ about }) => about.programs.some((name) => /^(tox|nox|hatch)$/.test(name)));
    const own = agent.length > 0 ? agent : isUseful ? start : [];
    const covered = new Set(own.flatMap(({ about }) => about.installs));
    const missing = this.sources.manifests.installs.filter(
      ({ toolchain }) => !covered.has(toolchain) && (used.size === 0 || used.has(toolchain)),
    );
    return { steps: [...own, ...this.installs(missing)], isFromJob: own.length > 0 && agent.length === 0 };
  }
}

export function planOf(sources: Sources, options: PlanOptions): Plan {
  const planner = new Planner(sources, options);
  const { manifests } = sources;
  const { verify } = options;
  const agent = sources.agentSetUp.map((job) => planner.taken(job));
  const all = sources.jobs.map((job) => {
    const taken = planner.taken(job);
    return taken.steps.every(isPreparation) ? without(taken, () => 'its job has nothing to check here') : taken;
  });
  const ci = all.filter(({ steps }) => steps.length > 0);

  const hasTests = ci.some(({ steps }) => steps.some((step) => isTest(step) && !step.mayFail));
  const used = new Set(
    hasTests && !verify ? ci.flatMap(({ steps }) => steps.flatMap(({ about }) => about.toolchains)) : [],
  );
  const agentSteps = agent.flatMap(({ steps }) => steps.filter((step) => !isTest(step)));
  const { steps: setUp, isFromJob } = planner.setUp(ci[0], agentSteps, used);

  const jobs = ci.map(({ source, steps, runsFor, hasUnseenSetUp }): CheckJob => {
    const borrowsSetUp = !steps.some(installsAnything) && (!isFromJob || hasUnseenSetUp);
    return { source, steps, runsFor, borrowsSetUp };
  });
  const whole = (source: string, steps: Step[], borrowsSetUp = true): CheckJob[] =>
    steps.length > 0 ? [{ source, steps, borrowsSetUp }] : [];
  const accounted = (from: PlannedJob[]): LeftOut[] => from.flatMap(({ leftOut }) => leftOut);
  if (verify) {
    const source = 'the setting verify';
    const steps = planner.checks(
      verify.map((command) => ({ command, source })),
      'settings',
    );
    return { setUp, jobs: whole(source, steps).map((job) => ({ ...job, isOffline: true })), leftOut: planner.leftOut };
  }

  // Beside CI's own linters, the manifests give only the tests and what they need.
  const wanted = manifests.checks.filter(({ role }) => jobs.length === 0 || role === 'test' || role === 'build');
  const checks = planner.checks(wanted, 'manifest');
  const isOwn =
    checks.length > 0 &&
    (isFromJob || manifests.installs.some(({ toolchain }) => used.size > 0 && !used.has(toolchain)));
  const [fallback] = whole(
    'the manifests',
    [...(isOwn ? planner.installs(manifests.installs) : []), ...checks],
    !isOwn,
  );
  const leftOut = [...sources.leftOut, ...accounted([...agent, ...all]), ...planner.leftOut];
  return { setUp, jobs, fallback, leftOut };
}
