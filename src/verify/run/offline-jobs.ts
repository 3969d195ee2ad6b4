// Runs a job on any tree without the network, over what the trial kept for it.
import fs from 'node:fs';
import path from 'node:path';
import { buildsFromCache, hasConfiguredInstall, type CheckJob, type Plan, type Step } from '../../project/project.js';
import { plainStep } from '../../project/steps.js';
import type { Variables } from '../../sandbox/environment.js';
import { stacked, type Layers } from '../../sandbox/linux/layout.js';
import { realPathOf, statOf } from '../../sandbox/paths.js';
import { filesOnDisk } from '../../shell/disk-files.js';
import type { WithCleanState } from '../../workspace/clean-state.js';
import type { CheckRun } from '../evidence.js';
import { hasPassed } from '../verdict/runs.js';
import { silenceLimitAfter } from './hangs.js';
import { cacheOnlyVariables, packageManagerVariables } from './package-variables.js';
import { StepRunner, type RunContext, type StepRun } from './step-runner.js';
import type { Trial } from './trial.js';

/** How a tree differs from the one that was tried. */
export interface TreeFacts {
  /** It names other dependencies. Those that are `installable` have been downloaded, or else `mayFetch`. */
  dependencies: 'same' | 'other' | 'installable';
  /** Installs reach a registry, through `allowed_domains`. */
  mayFetch?: boolean;
  /** Where a pull request's own dependencies were installed. */
  layers?: Layers;
  added: readonly string[];
  /** It removes a file, or changes how the build is configured. */
  outdatesObjects: boolean;
}

export interface OfflineJobsOptions extends RunContext {
  plan: Plan;
  /** The real workspace. */
  root: string;
  withCleanState: WithCleanState;
  /** Nothing without a sandbox, or where nothing is to be run. */
  trial?: Trial;
  /** Where packages come from. A cache is filed under those addresses. */
  registries: Variables;
  factsOf(tree: string): Promise<TreeFacts>;
  onFailedInstall(tree: string, run: CheckRun): void;
}

/** A string says why the step was not run. `text` is run in the place of its script. */
export type RunStep = (step: Step, purpose: string, text?: string) => Promise<StepRun | string>;

export const KEPT = 'it only fetches, so its result on the base was kept';
const NATIVE_CODE = /\.(so|node|a)$/;

/** A step that only fetches has failed, and may have taken what it had installed with it. */
class Restart extends Error {
  constructor(readonly step: Step) {
    super('The job must start again.');
  }
}

export class OfflineJobs {
  /** Of the steps that only fetch, whether each passes on the base without the network. */
  readonly #worksOffline = new Map<Step, boolean>();
  /** For commands that belong to no job. */
  readonly #bareJob: CheckJob = { source: '', steps: [], borrowsSetUp: true };

  constructor(readonly options: OfflineJobsOptions) {}

  /** Every step in order, up to `last`. One that fails does not stop the later ones. */
  whole(job: CheckJob, tree: string, purpose: string, last?: Step): Promise<Map<Step, StepRun | string>> {
    const steps = last ? job.steps.slice(0, job.steps.indexOf(last) + 1) : job.steps;
    return this.inJob(job, tree, { installsAgain: true }, async (run) => {
      const runs = new Map<Step, StepRun | string>();
      for (const step of steps) runs.set(step, await run(step, purpose));
      return runs;
    });
  }

  /** Runs commands of the maintainer's or the model's, with the dependencies. */
  inCleanState<Result>(
    tree: string,
    use: (run: (command: string, purpose: string) => Promise<CheckRun>) => Promise<Result>,
  ): Promise<Result> {
    const { root, directory } = this.options;
    return this.inJob(this.#bareJob, tree, {}, (run) =>
      use(async (command, purpose) => {
        const step = plainStep({ command, source: '' }, 'settings', filesOnDisk(root), directory);
        return ((await run(step, purpose)) as StepRun).run;
      }),
    );
  }

  /** Whether the step was left out of a run for want of the network, though what it does depends on the source. */
  isStale(step: Step): boolean {
    return this.#worksOffline.get(step) === false && step.about.readsSource;
  }

  /** `use` is called again if the job has to start again. Without `installsAgain`, plain installs are not repeated. */
  async inJob<Result>(
    job: CheckJob,
    tree: string,
    { installsAgain = false }: { installsAgain?: boolean },
    use: (run: RunStep) => Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      try {
        return await this.#attempt(job, tree, installsAgain, use);
      } catch (error) {
        if (!(error instanceof Restart)) throw error;
        const { step } = error;
        const tried = this.options.trial?.options.tree ?? tree;
        if (tree === tried) this.#worksOffline.set(step, false);
        else await this.whole(job, tried, 'Check on the base, offline', step);
        if (!this.#worksOffline.has(step)) this.#worksOffline.set(step, true);
      }
    }
  }

  async #attempt<Result>(
    job: CheckJob,
    tree: string,
    installsAgain: boolean,
    use: (run: RunStep) => Promise<Result>,
  ): Promise<Result> {
    const { trial, plan, withCleanState } = this.options;
    const [setUp, tried] = [trial?.startsFromSetUp(job) ? await trial.setUp() : undefined, await trial?.tryJob(job)];
    const facts = await this.options.factsOf(tree);
    const whole = setUp && hasConfiguredInstall(plan) ? this.#withoutAdded(setUp.whole, facts) : undefined;
    const borrowed = trial && job.borrowsSetUp && !whole ? plan.setUp : [];
    const hasCopies = Boolean(setUp?.hasCopies || tried?.hasCopies);
    const kept = [...borrowed, ...job.steps].filter((step) =>
      this.#isKept(step, facts, hasCopies || (installsAgain && !borrowed.includes(step))),
    );
    const results = kept.toReversed().flatMap((step) => this.#resultFor(step, facts) ?? []);
    // `mkdir build` fails where the folder is there already.
    const mayReuse = !facts.outdatesObjects && !job.steps.some(({ command }) => /\bmkdir (?!-p)/.test(command));
    const own = [tried?.installed, mayReuse ? tried?.objects : undefined, whole ?? setUp?.installed];
    const beneath = (): Layers | undefined => trial && stacked([facts.layers, ...results, ...own, trial.caches]);

    return withCleanState(
      tree,
      async (state) => {
        const stepRunner = new StepRunner(state, this.options);
        const run: RunStep = async (step, purpose, text) => {
          const ended = trial?.endedSteps.get(step);
          if (ended) return ended;
          const passedOn = trial?.observations.get(step)?.passedOn;
          if (passedOn && kept.includes(step)) return (stepRunner.takeOver(step, passedOn), KEPT);
          const resolved = stepRunner.resolve(step);
          const env = this.#variablesFor(step, facts, {
            ...state.commands.variables,
            ...('env' in resolved && resolved.env),
          });
          const inTrial = trial?.observations.get(step.partOf ?? step)?.run;
          const stepRun = await stepRunner.run(step, {
            purpose,
            text,
            env,
            silenceMs: silenceLimitAfter(inTrial),
            usesSetUp: job.borrowsSetUp,
            failsWithNetwork: step.origin === 'workflow' && inTrial && !hasPassed(inTrial) && !inTrial.tests,
          });
          if (typeof stepRun !== 'string' && stepRun.run.exitCode !== 0)
            this.#onFailure(step, stepRun.run, tree, facts);
          return stepRun;
        };
        for (const step of borrowed) await run(step, 'Setup');
        return use(run);
      },
      { beneath },
    );
  }

  /** Whether the step is passed over, and what it left in the trial is used. */
  #isKept(step: Step, { dependencies, mayFetch }: TreeFacts, mustRepeat: boolean): boolean {
    const { result, run, fetched } = this.options.trial?.observations.get(step) ?? {};
    if (!result || run?.exitCode !== 0) return false;
    const { onlyInstalls, readsSource, downloads, installs } = step.about;
    if (dependencies === 'installable' && installs.length > 0)
      return !mayFetch && step.origin === 'manifest' && installs.every(buildsFromCache);
    // `curl … | sh` passes without the network, and does nothing.
    if (this.#worksOffline.get(step) === false || (onlyInstalls && downloads && fetched && !readsSource)) return true;
    if (dependencies === 'other' && installs.length > 0) return true;
    return onlyInstalls && !mustRepeat && !readsSource && !result.files.some((file) => NATIVE_CODE.test(file));
  }

  /** What was built from the base's source must not vouch for another tree, nor hide a file that the tree adds. */
  #resultFor(step: Step, facts: TreeFacts): Layers | undefined {
    const { root, trial } = this.options;
    const layers = trial?.observations.get(step)?.result?.layers;
    if (!layers) return undefined;
    if (step.about.readsSource)
      return { ...layers, folders: new Map([...layers.folders].filter(([at]) => at !== root)) };
    return this.#withoutAdded(layers, facts);
  }

  #withoutAdded(layers: Layers, { added }: TreeFacts): Layers {
    for (const folder of layers.folders.get(this.options.root) ?? [])
      for (const file of added) if (isPlainPath(folder, file)) fs.rmSync(path.join(folder, file), { recursive: true });
    return layers;
  }

  #variablesFor(step: Step, { mayFetch }: TreeFacts, env: Variables): Variables {
    const { trial, registries } = this.options;
    if (!trial || step.origin === 'settings') return {};
    const { onlyInstalls, installs, installsAsItRuns, asksRegistry } = step.about;
    const fetches =
      trial.observations.get(step.partOf ?? step)?.fetched ||
      onlyInstalls ||
      installs.length + installsAsItRuns.length > 0;
    const isOnlyQuestion = asksRegistry && installs.length === 0;
    const isCacheOnly = fetches && !isOnlyQuestion && !mayFetch;
    return {
      ...(fetches && registries),
      ...packageManagerVariables(step, env),
      ...(isCacheOnly && cacheOnlyVariables(env)),
    };
  }

  #onFailure(step: Step, run: CheckRun, tree: string, { dependencies }: TreeFacts): void {
    const observed = this.options.trial?.observations.get(step);
    if (observed?.run.exitCode !== 0 || !observed.result) return;
    if (dependencies === 'installable' && step.about.installs.length > 0)
      return this.options.onFailedInstall(tree, run);
    // One that left nothing is no set-up, but a check that needs the network.
    const isSetUp = step.about.onlyInstalls || observed.result.files.length > 0;
    if (isSetUp && !this.#worksOffline.has(step)) throw new Restart(step);
  }
}

/** It exists, and no link leads to it. */
function isPlainPath(root: string, file: string): boolean {
  const parent = path.dirname(path.join(root, file));
  return Boolean(statOf(path.join(root, file))) && realPathOf(parent) === parent;
}
