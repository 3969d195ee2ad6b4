// Turns a job of a workflow into steps that can run here, and says why the others cannot.
import path from 'node:path';
import { describeCalls, type Description } from '../../programs/describe.js';
import type { ShellCall } from '../../shell/expand.js';
import { quote } from '../../shell/grammar.js';
import type { ScriptReader } from '../files.js';
import type { CheckJob, DetectOptions, JobState, LeftOut, Step, StepResult } from '../project.js';
import { commandOf } from '../steps.js';
import { actionName, kindOfAction, scriptsOf, versionOf, type ActionKind } from './actions.js';
import { holdsSecret } from './expressions.js';
import { checkoutFolder, OUTER_WORKSPACE, PREVIEW, viewsOf, type JobView } from './job-view.js';
import type { CiStep, StepTemplate } from './steps.js';
import type { CiJob } from './workflows.js';

export interface PlannedJob extends CheckJob {
  ci: CiJob;
  /** The actions and scripts of its first entry, as far as they are known before a run. */
  written: CiStep[];
  /** What each step runs, also one that is left out. */
  calls: Map<Step | LeftOut, ShellCall[]>;
  leftOut: LeftOut[];
  /** An action that is not run may have brought its dependencies. */
  hasUnseenSetUp: boolean;
}

const MAX_ENTRIES_RUN = 20;
/** A check passes without these, which only lift a rate limit or send a report. */
const OPTIONAL_SECRET = /^(GITHUB|GH|CODECOV|COVERALLS|NPM|NODE_AUTH|TURBO|NX|SONAR|DEVELOCITY|GRADLE)_/;
const SKIPPED: StepResult = { outcome: 'skipped', outputs: {} };

const WHY_NOT_RUN: Record<Exclude<ActionKind, 'checkout'>, string> = {
  toolchain: 'the workflow that runs Patchbay sets up the toolchain',
  'brings files': 'there are no caches or artifacts here',
  reports: 'it only reports',
  unknown: 'it is an action or a workflow that only GitHub can run',
};

function whyUnresolved({ run, env, ownEnv, directory }: CiStep): string | undefined {
  const used = [...run.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => (Object.hasOwn(env, name) ? env[name] : ''));
  const given = ownEnv.filter((name) => !OPTIONAL_SECRET.test(name)).map((name) => env[name]);
  if (holdsSecret([run, ...used, ...given].join())) return 'it needs a secret';
  const unknown = /\$\{\{.*?\}\}/s.exec([run, directory, ...used].join())?.[0];
  return unknown && `only a run of CI knows ${unknown}`;
}

function whyLeftOut(step: CiStep, preview: CiStep, about: Description): string | undefined {
  if (preview.runs === false) return 'its `if` does not hold for a pull request on Linux';
  if (about.publishes) return 'it publishes, deploys or uploads';
  if (about.needs?.isCertain) return `it needs ${about.needs.what}`;
  if (about.programs.some((name) => /^(commitlint|gitlint)$/.test(name)))
    return 'the commit that it judges is made later';
  return whyUnresolved(step);
}

/** In the place of the checkout, where that has a `path`. */
function linkStep({ folder }: JobView, source: string): Step {
  const link = `${OUTER_WORKSPACE}/${folder}`;
  const text = `mkdir -p ${quote(path.posix.dirname(link))} && ln -sfn "$PWD" ${quote(link)}`;
  const script = { text, shell: 'bash', directory: '.', env: {} };
  const about = { ...describeCalls([]), isHousekeeping: true };
  return { command: `actions/checkout, in ${folder}`, source, about, origin: 'workflow', resolve: () => script };
}

/** What CI gives every step of the job, and this machine does not. */
function missingContainers({ container, services }: CiJob): string | undefined {
  if (container) return `its job runs in the image ${container}`;
  const names = Object.keys(services);
  return names.length > 0 ? `its job has the service containers ${names.join(', ')}` : undefined;
}

/** Takes the steps of one job in order, since what is left out bears on the steps after it. */
class JobPlanner {
  private readonly job: PlannedJob;
  /** The first thing that the steps from here on have in CI and lack here. */
  #lacks: string | undefined;
  /** The ids of steps that CI skips too. A later step may still ask for their outputs. */
  readonly #skipped = new Set<string | undefined>();
  /** The ref that CI has in the change's place, for the steps from here on. */
  #otherRef: string | undefined;
  readonly #usesArtifact: boolean;

  constructor(
    private readonly view: JobView,
    source: string,
    private readonly directory: string,
  ) {
    const { job: ci, written } = view;
    const steps = view.folder === '.' ? [] : [linkStep(view, source)];
    const runsFor = ci.trigger?.runsFor;
    this.job = { source, steps, runsFor, ci, written, calls: new Map(), leftOut: [], hasUnseenSetUp: false };
    this.#lacks = missingContainers(ci);
    // Else a job for an old runtime would seem to have passed on that runtime.
    if (ci.container)
      this.job.leftOut.push({
        command: `container: ${ci.container}`,
        source,
        reason: "its steps use this runner's programs",
      });
    const names = written.map(({ uses }) => actionName(uses));
    this.#usesArtifact = names.includes('actions/download-artifact') && !names.includes('actions/checkout');
  }

  async plan(reader: ScriptReader): Promise<PlannedJob> {
    const { view } = this;
    const callsOf = (step: CiStep): Promise<ShellCall[][]> =>
      Promise.all(scriptsOf(step).map((script) => view.callsOf(script, reader)));
    const calls = await Promise.all(view.written.map(callsOf));
    const entries = view.job.steps.map((template) => view.entryFor(template));
    const checks = (index: number): boolean => {
      const about = describeCalls(calls[index]?.flat() ?? []);
      return !about.isHousekeeping && !about.onlyInstalls;
    };
    for (const [index, template] of view.job.steps.entries()) {
      const [written, preview] = [view.written[index] as CiStep, view.stepAt(template, PREVIEW)];
      const scripts = scriptsOf(written);
      if (preview.runs === false) this.#skipped.add(template.id);
      if (scripts.length === 0) this.#leaveOutAction(written, preview.runs !== false);
      // A variable or a package for another version of the toolchain could break this one's checks.
      const entry = entries[index] ?? 0;
      const isForOther = entry > 0 && !entries.some((other, at) => at >= index && other === entry && checks(at));
      for (const [part, script] of scripts.entries()) {
        if (isForOther) {
          const command = commandOf(view.scriptOf(script, PREVIEW), this.directory);
          this.job.leftOut.push({
            command,
            source: this.job.source,
            reason: 'it only prepares another entry of its matrix',
          });
          this.#skipped.add(template.id);
          continue;
        }
        const resolve: Step['resolve'] = (state) => this.#resolve(template, part, state);
        this.#addScript(script, scriptsOf(preview)[part] ?? script, calls[index]?.[part] ?? [], {
          id: template.id,
          resolve,
          lacks: entry > 0 ? 'CI runs it for another entry of its matrix' : this.#lacks,
        });
      }
    }
    return this.job;
  }

  #leaveOutAction(action: CiStep, runs: boolean): void {
    const { job } = this;
    const kind = kindOfAction(action.uses);
    const other = kind === 'checkout' ? this.view.otherSourceOf(action) : undefined;
    if (kind === 'checkout' && runs && !action.with.repository && (checkoutFolder(action) || '.') === this.view.folder)
      this.#otherRef = other;
    if (kind === 'checkout' && !other) return;
    const command = action.uses.replace(/@.*/s, '');
    const reason = kind === 'checkout' ? `it checks out ${other}` : WHY_NOT_RUN[kind];
    const mayCheck =
      runs && kind === 'unknown' && !/setup|install|cache|deploy|publish|release|upload|login/i.test(command);
    job.leftOut.push({ command, source: job.source, reason, mayCheck });
    if (!runs || kind === 'reports') return;
    if (kind === 'unknown' || kind === 'brings files') job.hasUnseenSetUp = true;
    if (kind !== 'toolchain' && !command.startsWith('actions/cache'))
      this.#lacks ??= other ? `${other} was not checked out before it` : `${command} was not run before it`;
    if (kind === 'toolchain' && /nightly|miri|beta/.test(versionOf(action)))
      this.#lacks ??= `its job sets up the toolchain ${versionOf(action)}`;
  }

  #addScript(
    script: CiStep,
    preview: CiStep,
    calls: ShellCall[],
    { id, resolve, lacks }: Pick<Step, 'id' | 'resolve' | 'lacks'>,
  ): void {
    const { job, view } = this;
    const [command, about] = [commandOf(view.scriptOf(preview, PREVIEW), this.directory), describeCalls(calls)];
    const reason =
      whyLeftOut(script, preview, about) ??
      // Run on the change, a comparison with the base would compare the change with itself, and pass.
      (this.#otherRef && `CI runs it on ${this.#otherRef}, not on the change`) ??
      (this.#usesArtifact && "it works on another job's artifact");
    if (!reason) {
      const undecided = typeof script.runs === 'string' ? script.runs : undefined;
      const step: Step = {
        command,
        source: job.source,
        about,
        origin: 'workflow',
        id,
        mayFail: script.mayFail,
        undecided,
        lacks,
        resolve,
      };
      job.steps.push(step);
      job.calls.set(step, calls);
      return;
    }
    const matters = preview.runs !== false && !about.publishes && !about.isHousekeeping;
    const isSetUp = about.onlyInstalls || (about.needs?.what === 'sudo' && !about.role);
    const left = { command, source: job.source, reason, role: about.role, mayCheck: matters && !isSetUp };
    job.leftOut.push(left);
    if (preview.runs !== false) job.calls.set(left, calls);
    if (matters) this.#lacks ??= `an earlier step was left out, because ${reason}`;
  }

  #resolve(template: StepTemplate, part: number, state: JobState): ReturnType<Step['resolve']> {
    const resultOf: JobState['resultOf'] = (id) => (this.#skipped.has(id) ? SKIPPED : state.resultOf(id));
    const now = scriptsOf(this.view.stepAt(template, { ...state, resultOf }))[part];
    if (!now || now.runs === false) return { reason: 'its `if` did not hold', isSkipped: true };
    const reason = whyUnresolved(now);
    return reason ? { reason } : this.view.scriptOf(now, state);
  }
}

export async function planJob(ci: CiJob, reader: ScriptReader, options: DetectOptions): Promise<PlannedJob[]> {
  const views = await viewsOf(ci, reader, options);
  const run = views.filter(({ isVariant }) => !isVariant).map(({ view }) => view);
  const jobs = views.map(async ({ view, isVariant }, index): Promise<PlannedJob> => {
    const values = Object.values(view.entries[0]?.matrix ?? {}).filter((value) => typeof value !== 'object');
    const source = run.length > 1 || isVariant ? `${ci.source} (${values.join(', ') || index + 1})` : ci.source;
    if (!isVariant && run.indexOf(view) < MAX_ENTRIES_RUN)
      return new JobPlanner(view, source, options.directory).plan(reader);
    const reason = isVariant
      ? 'a plainer entry of its matrix is run'
      : `only ${MAX_ENTRIES_RUN} entries of a matrix are run`;
    const leftOut = [{ command: 'the whole job', source, reason, mayCheck: !isVariant }];
    return { source, steps: [], ci, written: [], calls: new Map(), leftOut, hasUnseenSetUp: false };
  });
  return Promise.all(jobs);
}
