// Reads workflows into jobs, with local reusable workflows put in place.
import { entriesOf, valueAt } from '../../text/manifests.js';
import type { LeftOut, RepositoryFiles } from '../project.js';
import { Documents, workflowFiles } from './documents.js';
import {
  conditionHolds,
  githubContext,
  interpolate,
  isUnresolved,
  partlyKnown,
  pullRequestContexts,
  resolve,
  type Contexts,
} from './expressions.js';
import { matrixEntries, type MatrixEntry } from './matrix.js';
import { defaultsOf, localPath, stepTemplates, texts, type StepScope, type StepTemplate } from './steps.js';
import { triggerOf, type Trigger } from './triggers.js';

/** One entry of a job's matrix. */
export interface JobEntry {
  contexts: Contexts;
  /** With those of the jobs that called its workflow. */
  matrix: MatrixEntry;
}

export interface CiJob {
  file: string;
  /** Such as `.github/workflows/ci.yml, job test`. */
  source: string;
  /** Nothing for the workflow that prepares an agent's machine. */
  trigger?: Trigger;
  /** Those on Linux, the plainest first. */
  entries: [JobEntry, ...JobEntry[]];
  /** The image that its steps run in, if any. */
  container: string;
  /** As the workflow gives them, with expressions resolved. */
  services: Record<string, unknown>;
  steps: StepTemplate[];
}

export interface Workflows {
  jobs: CiJob[];
  leftOut: LeftOut[];
}

const MAX_ENTRIES = 64;
const MAX_ENTRIES_IN_ALL = 4096;
/** Of the entries after the first, in one job and in all together. */
const MAX_MATRIX_STEPS = 2000;
const MAX_MATRIX_STEPS_IN_ALL = 6000;
export const AGENT_SETUP = /^\.github\/workflows\/copilot-setup-steps\.ya?ml$/;
const OTHER_SYSTEM = /windows|macos|\bwin\b|\bmac\b|darwin|osx/i;
export const OTHER_CI =
  /^(\.circleci\/config\.yml|\.gitlab-ci\.yml|\.travis\.yml|Jenkinsfile|\.?azure-pipelines\.ya?ml|\.buildkite\/pipeline\.ya?ml|\.cirrus\.yml|\.drone\.yml|\.?appveyor\.yml|bitbucket-pipelines\.yml|\.woodpecker\.ya?ml|\.semaphore\/semaphore\.yml|\.bazelci\/presubmit\.yml|\.pre-commit-ci\.yaml)$/;

function entriesOfJob(job: unknown, outer: JobEntry, budget: { entries: number }): JobEntry[] {
  const written = resolve(valueAt(job, 'strategy.matrix'), outer.contexts);
  const isComputed = (value: unknown): boolean => typeof value === 'string' && isUnresolved(value);
  // What another job computes is not known. It must not read as nothing, or a loop over it would pass.
  const isOpen = isComputed(written) || isComputed(valueAt(written, 'include'));
  const computed = entriesOf(written).flatMap(([key, values]) => (isComputed(values) ? key : []));
  const unknown = Object.fromEntries(computed.map((key) => [key, undefined]));
  return matrixEntries(written, budget).map((matrix) => ({
    contexts: {
      ...outer.contexts,
      matrix:
        isOpen || computed.length > 0 ? partlyKnown({ ...matrix, ...unknown }, isOpen ? undefined : null) : matrix,
    },
    matrix: { ...outer.matrix, ...matrix },
  }));
}

const isOnLinux = (job: unknown, { contexts, matrix }: JobEntry): boolean =>
  !OTHER_SYSTEM.test(JSON.stringify(resolve(valueAt(job, 'runs-on') ?? matrix, contexts)));

/** GitHub skips a job with one that it `needs`, unless its `if` asks how that ended. */
const followsSkipped = (job: unknown, skipped: Set<unknown>): boolean =>
  [valueAt(job, 'needs')].flat().some((id) => skipped.has(id)) &&
  !/\b(always|cancelled|failure)\(/i.test(String(valueAt(job, 'if')));

function scopeOf(workflow: unknown, job: unknown): StepScope {
  return ({ contexts: outer, pull, state }) => {
    const base = { ...outer, github: githubContext(pull) };
    const workflowEnv = texts(valueAt(workflow, 'env'), base);
    const env = { ...workflowEnv, ...texts(valueAt(job, 'env'), { ...base, env: workflowEnv }) };
    const text = (key: string): string => interpolate(valueAt(job, key) ?? valueAt(workflow, key), { ...base, env });
    return {
      contexts: base,
      env: { ...env, ...state.env },
      directory: text('defaults.run.working-directory') || '.',
      shell: text('defaults.run.shell'),
      mayFail: text('continue-on-error') === 'true',
      runs: true,
    };
  };
}

class WorkflowReader {
  readonly jobs: CiJob[] = [];
  /** The files that have been read as workflows. */
  readonly seen = new Set<string>();
  readonly #budget = { entries: MAX_ENTRIES_IN_ALL, steps: MAX_MATRIX_STEPS_IN_ALL };

  constructor(private readonly documents: Documents) {}

  async read(file: string, trigger: Trigger | undefined, outer: JobEntry[], outerCallers: string[]): Promise<void> {
    const { documents } = this;
    const workflow = await documents.load(file);
    const callers = [...outerCallers, file];
    this.seen.add(file);
    const skipped = new Set<unknown>();
    for (const [id, job] of entriesOf(valueAt(workflow, 'jobs'))) {
      if (!documents.hasRoom()) return;
      const source = `${file}, job ${id}`;
      const isBlocked = followsSkipped(job, skipped);
      const wanted = outer.filter(
        ({ contexts }) => !isBlocked && conditionHolds(valueAt(job, 'if'), contexts) !== false,
      );
      if (wanted.length === 0) skipped.add(id);
      const linux = wanted
        .flatMap((entry) => entriesOfJob(job, entry, this.#budget))
        .filter((entry) => isOnLinux(job, entry));
      const [first] = linux;
      const called = localPath(valueAt(job, 'uses'));
      if (!first) {
        const whySkipped = isBlocked
          ? 'it needs a job that does not run on a pull request'
          : 'its `if` does not hold for a pull request';
        const reason = wanted.length > 0 ? 'it does not run on Linux' : whySkipped;
        documents.leftOut.push({ command: `job ${id}`, source, reason });
      } else if (called) {
        if (documents.mayCall(called, callers))
          await this.#call(called, job, trigger, this.#affordable(linux, 1, source), callers);
      } else {
        const contexts = { ...first.contexts, env: texts(valueAt(workflow, 'env'), first.contexts) };
        // Another repository's workflow is, for our purpose, one published action.
        const list = valueAt(job, 'uses') ? [{ uses: valueAt(job, 'uses') }] : valueAt(job, 'steps');
        const steps = await stepTemplates(list, { scope: scopeOf(workflow, job), callers, documents });
        this.jobs.push({
          file,
          source,
          trigger,
          entries: [first, ...this.#affordable(linux, steps.length, source).slice(1)],
          container: interpolate(valueAt(job, 'container.image') ?? valueAt(job, 'container'), contexts),
          services: Object.fromEntries(entriesOf(resolve(valueAt(job, 'services'), withJobEnv(job, contexts)))),
          steps,
        });
      }
    }
  }

  /** Every step is worked out for every entry, so a long job gets fewer entries. The first is always kept. */
  #affordable(entries: JobEntry[], steps: number, source: string): JobEntry[] {
    const cost = Math.max(steps, 1);
    const room = Math.min(MAX_MATRIX_STEPS, this.#budget.steps);
    const kept = entries.slice(0, Math.min(MAX_ENTRIES, 1 + Math.floor(room / cost)));
    this.#budget.steps -= (kept.length - 1) * cost;
    const reason = `only ${kept.length} of its ${entries.length} entries are read`;
    if (kept.length < entries.length)
      this.documents.leftOut.push({ command: 'the rest of its matrix', source, reason });
    return kept;
  }

  async #call(
    file: string,
    job: unknown,
    trigger: Trigger | undefined,
    entries: JobEntry[],
    callers: string[],
  ): Promise<void> {
    const declared = valueAt(await this.documents.load(file), 'on.workflow_call.inputs');
    const withInputs = entries.map(({ contexts, matrix }) => {
      const given = Object.fromEntries(entriesOf(resolve(valueAt(job, 'with'), contexts)));
      return { matrix, contexts: { ...contexts, inputs: { ...defaultsOf(declared, contexts), ...given } } };
    });
    await this.read(file, trigger, withInputs, callers);
  }
}

function withJobEnv(job: unknown, contexts: Contexts & { env: Record<string, string> }): Contexts {
  return { ...contexts, env: { ...contexts.env, ...texts(valueAt(job, 'env'), contexts) } };
}

/** Every Linux job that runs for a change to `baseBranch`, in the order of their files. */
export async function readWorkflows(files: RepositoryFiles, baseBranch: string): Promise<Workflows> {
  const documents = new Documents(files);
  const reader = new WorkflowReader(documents);
  const names = workflowFiles(files);
  const triggers = await Promise.all(names.map(async (file) => triggerOf(await documents.load(file), baseBranch)));
  const entry = { contexts: pullRequestContexts(baseBranch), matrix: {} };
  for (const [index, file] of names.entries()) {
    if (AGENT_SETUP.test(file)) await reader.read(file, undefined, [entry], []);
    else if (triggers[index]) await reader.read(file, triggers[index], [entry], []);
  }
  for (const file of names.filter((name) => !reader.seen.has(name))) {
    const leftOut = { command: file, source: file, reason: 'it does not run on a pull request' };
    if (valueAt(await documents.load(file), 'jobs')) documents.leftOut.push(leftOut);
  }
  const elsewhere = files.paths
    .filter((file) => OTHER_CI.test(file))
    .map((file) => ({ command: file, source: file, reason: 'Patchbay reads only GitHub Actions', mayCheck: true }));
  return { jobs: reader.jobs, leftOut: [...documents.leftOut, ...elsewhere] };
}
