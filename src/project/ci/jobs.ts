// Turns a job of a workflow into steps that can run here, and says why the others cannot.
import path from 'node:path';
import { describeCalls } from '../../programs/describe.js';
import { expandScript, type Call, type ScriptFiles } from '../../shell/expand.js';
import { quote } from '../../shell/grammar.js';
import type { CheckJob, DetectOptions, JobState, LeftOut, Script, Step } from '../project.js';
import { actionName, kindOfAction, scriptsOf, versionOf, type ActionKind } from './actions.js';
import { holdsSecret, isUnresolved, RUNNER_TEMP } from './expressions.js';
import { isUnusual } from './matrix.js';
import type { CiStep, Moment, StepTemplate } from './steps.js';
import { commandOf, isWithin } from '../steps.js';
import type { CiJob, Entry } from './workflows.js';

export interface PlannedJob extends CheckJob {
  ci: CiJob;
  /** The actions and scripts of its first entry, as far as they are known before a run. */
  written: CiStep[];
  /** What each step runs, also one that is left out. */
  calls: Map<Step | LeftOut, Call[]>;
  leftOut: LeftOut[];
  /** An action that is not run may have brought its dependencies. */
  hasUnseenSetUp: boolean;
}

const MAX_ENTRIES_RUN = 20;
/** Holds the repository, as a link, where the checkout has a `path`. */
const OUTER_WORKSPACE = '/tmp/workspace';
/** A check passes without these, which only lift a rate limit or send a report. */
const OPTIONAL_SECRET = /^(GITHUB|GH|CODECOV|COVERALLS|NPM|NODE_AUTH|TURBO|NX|SONAR|DEVELOCITY|GRADLE)_/;
const SHARD = /shard|split|partition|chunk/i;

const PREVIEW: JobState = {
  root: '/workspace',
  baseCommit: 'BASE',
  env: {},
  resultOf: () => undefined,
  isPreview: true,
};
/** As if every step had run and passed nothing on. What is unknown even then, only CI knows. */
const REHEARSAL: JobState = { ...PREVIEW, isPreview: false, resultOf: () => ({ outcome: 'success', outputs: {} }) };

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

/** The steps of a job for some entries of its matrix. Each step is that of the first entry that runs it. */
class JobView {
  /** Where the job checks this repository out, from its workspace. */
  readonly folder: string = '.';

  constructor(
    readonly job: CiJob,
    readonly entries: readonly Entry[],
    private readonly options: DetectOptions,
  ) {
    const own = this.written.filter(
      ({ uses, with: inputs }) => kindOfAction(uses) === 'checkout' && !inputs.repository,
    );
    const folders = own.map((step) =>
      path.posix.relative(PREVIEW.root, path.posix.resolve(PREVIEW.root, step.with.path ?? '.')),
    );
    if (!folders.includes('') && !/^\.\.|\$\{\{/.test(folders[0] ?? '..')) this.folder = folders[0] ?? '.';
  }

  get written(): CiStep[] {
    return this.job.steps.map((template) => this.stepAt(template, REHEARSAL));
  }

  stepAt(template: StepTemplate, state: JobState): CiStep {
    const [first, ...others] = this.entries.map((entry) => this.#momentOf(entry, state)) as [Moment, ...Moment[]];
    const step = template.at(first);
    if (step.runs !== false) return step;
    return others.map((moment) => template.at(moment)).find(({ runs }) => runs !== false) ?? step;
  }

  scriptOf({ run, shell, directory, env }: CiStep, state: JobState): Script {
    const { pull, checkout } = this.#momentOf(this.job.entries[0], state);
    const absolute = path.posix.resolve(pull.workspace ?? '', directory);
    // sccache is brought by an action, and without it nothing would compile.
    const usable = Object.entries(env).filter(([, value]) => !isUnresolved(value) && value !== 'sccache');
    return {
      text: run,
      shell,
      directory: isWithin(absolute, checkout) ? path.posix.relative(checkout, absolute) || '.' : absolute,
      env: {
        GITHUB_ACTIONS: 'true',
        GITHUB_EVENT_NAME: 'pull_request',
        GITHUB_REF: 'refs/pull/1/merge',
        GITHUB_BASE_REF: pull.baseBranch,
        GITHUB_REPOSITORY: pull.repository ?? '',
        GITHUB_WORKSPACE: pull.workspace ?? '',
        RUNNER_OS: 'Linux',
        RUNNER_TEMP,
        ...Object.fromEntries(usable),
      },
    };
  }

  #momentOf({ contexts }: Entry, state: JobState): Moment {
    const { baseBranch = 'main', repository = 'owner/repository' } = this.options;
    const workspace = this.folder === '.' ? state.root : OUTER_WORKSPACE;
    const pull = { baseBranch, repository, workspace, baseCommit: state.baseCommit };
    return { contexts, state, pull, checkout: path.posix.join(workspace, this.folder) };
  }
}

function callsOf(view: JobView, step: CiStep, files: ScriptFiles): Call[] {
  const { text, shell, directory, env } = view.scriptOf(step, REHEARSAL);
  const start = path.posix.isAbsolute(directory) ? '.' : directory;
  return /^((ba)?sh\b|$)/.test(shell) ? expandScript(text, start, files, env) : [];
}

/** Equal for two entries that run the same tasks in the same folders, whatever their versions and options. */
function signatureOf(view: JobView, files: ScriptFiles): string {
  const isFolderOrFile = (word: string): boolean =>
    /^[\w.]/.test(word) && (files.paths ?? []).some((file) => isWithin(file, path.posix.join(word, '.')));
  const steps = view.written.flatMap(scriptsOf).flatMap((step) => [
    step.env.TOXENV,
    ...callsOf(view, step, files)
      .filter(({ words }) => !/^(\[\[?|test|echo)$/.test(words[0] ?? ''))
      .map(({ words: [program, ...args], tasks, directory }) => {
        const operands = args.filter((word) => !/^[-+]/.test(word));
        return [directory, program, tasks, operands[0], operands.filter(isFolderOrFile)];
      }),
  ]);
  const shards = Object.entries(view.entries[0]?.matrix ?? {}).filter(([key]) => SHARD.test(key));
  return JSON.stringify(steps).replace(/[\d.]+/g, '') + JSON.stringify(shards);
}

/** A matrix of versions is one job, and a matrix of folders, tasks or shards is one for each. */
function viewsOf(job: CiJob, files: ScriptFiles, options: DetectOptions): JobView[] {
  const groups = new Map<string, Entry[]>();
  for (const entry of job.entries) {
    const signature = job.entries.length > 1 ? signatureOf(new JobView(job, [entry], options), files) : '';
    if (groups.has(signature)) groups.get(signature)?.push(entry);
    else if (groups.size === 0 || !isUnusual(entry.matrix)) groups.set(signature, [entry]);
  }
  return [...groups.values()].map((entries) => new JobView(job, entries, options));
}

function whyLeftOut(step: CiStep, preview: CiStep, { about }: Step): string | undefined {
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

function planView(view: JobView, source: string, files: ScriptFiles, options: DetectOptions): PlannedJob {
  const { job: ci, written } = view;
  const job: PlannedJob = {
    source,
    steps: view.folder === '.' ? [] : [linkStep(view, source)],
    runsFor: ci.trigger?.runsFor,
    ci,
    written,
    calls: new Map(),
    leftOut: [],
    hasUnseenSetUp: false,
  };
  const names = written.map(({ uses }) => actionName(uses));
  const usesArtifact = names.includes('actions/download-artifact') && !names.includes('actions/checkout');
  let lacks = ci.container
    ? `its job runs in the image ${ci.container}`
    : Object.keys(ci.services).length > 0 &&
      `its job has the service containers ${Object.keys(ci.services).join(', ')}`;

  for (const [index, template] of ci.steps.entries()) {
    const [rehearsed, preview] = [written[index] as CiStep, view.stepAt(template, PREVIEW)];
    const scripts = scriptsOf(rehearsed);
    const kind = kindOfAction(rehearsed.uses);
    const isOtherCheckout = kind === 'checkout' && Boolean(rehearsed.with.repository);
    if (scripts.length === 0 && (kind !== 'checkout' || isOtherCheckout)) {
      const command = rehearsed.uses.replace(/@.*/s, '');
      const runs = preview.runs !== false;
      const reason = kind === 'checkout' ? `it checks out ${rehearsed.with.repository}` : WHY_NOT_RUN[kind];
      const mayCheck =
        runs && kind === 'unknown' && !/setup|install|cache|deploy|publish|release|upload|login/i.test(command);
      job.leftOut.push({ command, source, reason, mayCheck });
      if (runs && (kind === 'unknown' || kind === 'brings files')) job.hasUnseenSetUp = true;
      if (runs && kind !== 'reports' && kind !== 'toolchain' && !command.startsWith('actions/cache'))
        lacks ||= `${command} was not run before it`;
      if (runs && kind === 'toolchain' && /nightly|miri|beta/.test(versionOf(rehearsed)))
        lacks ||= `its job sets up the toolchain ${versionOf(rehearsed)}`;
    }
    for (const [part, script] of scripts.entries()) {
      const calls = callsOf(view, script, files);
      const step: Step = {
        command: commandOf(view.scriptOf(scriptsOf(preview)[part] ?? script, PREVIEW), options.directory),
        source,
        about: describeCalls(calls),
        origin: 'workflow',
        id: template.id,
        mayFail: script.mayFail,
        undecided: typeof script.runs === 'string' ? script.runs : undefined,
        lacks: lacks || undefined,
        resolve(state) {
          const now = scriptsOf(view.stepAt(template, state))[part];
          if (!now || now.runs === false) return { reason: 'its `if` did not hold', isSkipped: true };
          const reason = whyUnresolved(now);
          return reason ? { reason } : view.scriptOf(now, state);
        },
      };
      const reason = whyLeftOut(script, preview, step) ?? (usesArtifact && "it works on another job's artifact");
      const { command, about } = step;
      const matters = preview.runs !== false && !about.publishes && !about.isHousekeeping;
      const isSetUp = about.onlyInstalls || (about.needs?.what === 'sudo' && !about.role);
      const left = reason && { command, source, reason, role: about.role, mayCheck: matters && !isSetUp };
      if (left) job.leftOut.push(left);
      else job.steps.push(step);
      if (preview.runs !== false) job.calls.set(left || step, calls);
      if (left && matters) lacks ||= `an earlier step was left out, because ${reason}`;
    }
  }
  return job;
}

export function planJob(job: CiJob, files: ScriptFiles, options: DetectOptions): PlannedJob[] {
  const views = viewsOf(job, files, options);
  return views.map((view, index) => {
    const values = Object.values(view.entries[0]?.matrix ?? {}).filter((value) => typeof value !== 'object');
    const source = views.length > 1 ? `${job.source} (${values.join(', ') || index + 1})` : job.source;
    const planned = planView(view, source, files, options);
    if (index < MAX_ENTRIES_RUN) return planned;
    const reason = `only ${MAX_ENTRIES_RUN} entries of a matrix are run`;
    return { ...planned, steps: [], leftOut: [{ command: 'the whole job', source, reason, mayCheck: true }] };
  });
}
