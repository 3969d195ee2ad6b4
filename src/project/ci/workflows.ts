// Reads the workflows that run on a pull request into flat jobs, with local actions and workflows put in place.
import path from 'node:path';
import { parse as parseYaml } from 'yaml';
import { globMatcher } from '../../text/glob.js';
import { entriesOf, valueAt } from '../manifests.js';
import type { LeftOut, RepositoryFiles } from '../project.js';
import { holds, interpolate, partlyKnown, pullRequestContexts, resolve, type Contexts } from './expressions.js';
import { distinctEntries, matrixEntries, type MatrixEntry } from './matrix.js';

/** In all of its texts, an expression that only a real run can resolve is still written `${{ … }}`. */
export interface CiStep {
  name: string;
  /** Empty for an action. */
  run: string;
  /** Empty for a script. A local composite action is replaced by its steps. */
  uses: string;
  with: Record<string, string>;
  /** Of the workflow, the job and the step together. */
  env: Record<string, string>;
  /** The names in `env` that the step itself sets. */
  ownEnv: string[];
  /** `working-directory` as it is written, or `.`. */
  directory: string;
  shell: string;
  /** `continue-on-error` is set. */
  mayFail: boolean;
  /** Its `if:`, where only a real run can decide that. */
  undecided?: string;
}

export interface CiJob {
  file: string;
  id: string;
  name: string;
  /** Such as `.github/workflows/ci.yml, job test`. */
  source: string;
  isLinux: boolean;
  /** The image that its steps run in, if any. */
  container: string;
  /** As the workflow gives them, with expressions resolved. */
  services: Record<string, unknown>;
  matrix: MatrixEntry;
  steps: CiStep[];
}

export interface Workflows {
  jobs: CiJob[];
  /** Files and jobs that could not be read. */
  leftOut: LeftOut[];
}

interface Reading extends Workflows {
  files: RepositoryFiles;
  documents: Map<string, Promise<unknown>>;
  stepsLeft: number;
}

/** What a step takes over from the job or the action around it. */
interface Scope {
  contexts: Contexts;
  inherited: Pick<CiStep, 'env' | 'directory' | 'shell' | 'mayFail' | 'undecided'>;
  /** The local files that led here. */
  callers: string[];
}

const LARGEST_FILE = 512 * 1024;
const DEEPEST_CALL = 10;
const MOST_JOBS = 300;
const MOST_STEPS = 5000;
const OTHER_SYSTEM = /windows|macos|\bwin\b|\bmac\b|darwin|osx/i;
/** A filter on the changed files passes for some pull request, so what it guards is a check. */
const CHANGE_FILTER = /\bneeds\.|chang|filter|github\.repository|\.full_name|hashFiles/i;

function load(file: string, reading: Reading): Promise<unknown> {
  const read = async (): Promise<unknown> => {
    const text = await reading.files.read(file);
    try {
      if (text === undefined || text.length > LARGEST_FILE) throw new Error('it is missing or too large');
      // An alias may refer to the node that holds it. JSON refuses that.
      return JSON.parse(JSON.stringify(parseYaml(text, { merge: true, logLevel: 'error' }) ?? null)) as unknown;
    } catch (error) {
      const cause = (error as Error).message.split('\n')[0]?.replace(/:$/, '');
      reading.leftOut.push({ command: file, source: file, reason: `it could not be read: ${cause}` });
      return undefined;
    }
  };
  if (!reading.documents.has(file)) reading.documents.set(file, read());
  return reading.documents.get(file) as Promise<unknown>;
}

const listOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

const texts = (map: unknown, contexts: Contexts): Record<string, string> =>
  Object.fromEntries(entriesOf(map).map(([key, value]) => [key, interpolate(value, contexts)]));

const defaultsOf = (inputs: unknown, contexts: Contexts): Contexts =>
  Object.fromEntries(entriesOf(inputs).map(([name, input]) => [name, resolve(valueAt(input, 'default'), contexts)]));

/** How surely a workflow runs for a change to `branch`: 0 is never. */
function triggerRank(workflow: unknown, branch: string): number {
  const on = valueAt(workflow, 'on');
  const events = new Map(listOf(on).length > 0 ? listOf(on).map((name) => [name, null]) : entriesOf(on));
  const fires = (event: string): boolean => {
    const list = (key: string): string[] => listOf(valueAt(events.get(event), key));
    const names = (pattern: string): boolean => pattern !== '' && globMatcher(pattern.replace(/^!/, ''))(branch);
    if (!events.has(event) || list('branches-ignore').some(names)) return false;
    if (list('types').length > 0 && !list('types').some((type) => /^(opened|synchronize)$/.test(type))) return false;
    if (list('branches').length === 0) return list('tags').length === 0;
    return list('branches').findLast(names)?.startsWith('!') === false;
  };
  if (fires('pull_request') || fires('merge_group')) return 3;
  if (fires('push')) return 2;
  return valueAt(events.get('pull_request'), 'branches') ? 1 : 0;
}

function mayCall(file: string, { callers }: Scope, reading: Reading): boolean {
  if (!callers.includes(file) && callers.length < DEEPEST_CALL) return true;
  reading.leftOut.push({
    command: file,
    source: callers[0] ?? file,
    reason: 'it calls itself or is nested too deeply',
  });
  return false;
}

async function stepsOf(list: unknown, scope: Scope, reading: Reading): Promise<CiStep[]> {
  const steps: CiStep[] = [];
  for (const [, raw] of entriesOf(list)) {
    if (reading.stepsLeft-- <= 0) break;
    const { inherited } = scope;
    const own = texts(valueAt(raw, 'env'), { ...scope.contexts, env: inherited.env });
    const env = { ...inherited.env, ...own };
    const contexts = { ...scope.contexts, env };
    const text = (key: string): string => interpolate(valueAt(raw, key), contexts);
    const condition = valueAt(raw, 'if');
    const runs = holds(condition, contexts);
    if (runs === false) continue;
    const step: CiStep = {
      name: text('name'),
      run: text('run'),
      uses: text('uses'),
      with: texts(valueAt(raw, 'with'), contexts),
      env,
      ownEnv: Object.keys(own),
      directory: text('working-directory') || inherited.directory,
      shell: text('shell') || inherited.shell,
      mayFail: inherited.mayFail || text('continue-on-error') === 'true',
      undecided: runs || CHANGE_FILTER.test(String(condition)) ? inherited.undecided : String(condition),
    };
    steps.push(...((await compositeSteps(step, { ...scope, contexts }, reading)) ?? [step]));
  }
  return steps;
}

async function compositeSteps(step: CiStep, scope: Scope, reading: Reading): Promise<CiStep[] | undefined> {
  if (!step.uses.startsWith('./')) return undefined;
  const folder = path.posix.join(step.uses, '.');
  const names = ['action.yml', 'action.yaml'].map((name) => path.posix.join(folder, name));
  const file = names.find((name) => reading.files.paths.includes(name));
  if (!file) return undefined;
  if (!mayCall(file, scope, reading)) return [];
  const action = await load(file, reading);
  if (valueAt(action, 'runs.using') !== 'composite') return undefined;
  const inputs = { ...texts(defaultsOf(valueAt(action, 'inputs'), scope.contexts), {}), ...step.with };
  const inherited = { ...step, directory: '.', shell: '' };
  const inner = { contexts: { ...scope.contexts, inputs }, inherited, callers: [...scope.callers, file] };
  const actionPath = /\$\{\{\s*github\.action_path\s*\}\}|\$\{GITHUB_ACTION_PATH\}|\$GITHUB_ACTION_PATH\b/g;
  return (await stepsOf(valueAt(action, 'runs.steps'), inner, reading)).map((each) => ({
    ...each,
    run: each.run.replace(actionPath, () => `$GITHUB_WORKSPACE/${folder}`),
  }));
}

async function readJobs(file: string, outer: Contexts, callers: string[], reading: Reading): Promise<void> {
  const workflow = await load(file, reading);
  const workflowEnv = texts(valueAt(workflow, 'env'), outer);

  const readJob = async (
    id: string,
    job: unknown,
    matrix: MatrixEntry | undefined,
    isLinux: boolean,
  ): Promise<void> => {
    // Of a matrix that another job computes, no member is known.
    const contexts = { ...outer, env: workflowEnv, matrix: matrix ?? partlyKnown({}) };
    const text = (key: string): string => interpolate(valueAt(job, key), contexts);
    const runDefault = (key: string): string =>
      text(`defaults.run.${key}`) || interpolate(valueAt(workflow, `defaults.run.${key}`), contexts);
    const inherited = {
      env: { ...workflowEnv, ...texts(valueAt(job, 'env'), contexts) },
      directory: runDefault('working-directory') || '.',
      shell: runDefault('shell'),
      mayFail: text('continue-on-error') === 'true',
    };
    const scope = { contexts, inherited, callers: [...callers, file] };

    const called = text('uses');
    if (called.startsWith('./')) {
      const target = path.posix.normalize(called);
      if (!mayCall(target, scope, reading)) return;
      const defaults = defaultsOf(valueAt(await load(target, reading), 'on.workflow_call.inputs'), outer);
      const inputs = { ...defaults, ...Object.fromEntries(entriesOf(resolve(valueAt(job, 'with'), contexts))) };
      return readJobs(target, { ...outer, inputs }, scope.callers, reading);
    }
    reading.jobs.push({
      file,
      id,
      name: text('name') || id,
      source: `${file}, job ${id}`,
      isLinux,
      container: text('container') || text('container.image'),
      services: Object.fromEntries(entriesOf(resolve(valueAt(job, 'services'), { ...contexts, env: inherited.env }))),
      matrix: matrix ?? {},
      // Another repository's workflow is, for our purpose, one published action.
      steps: await stepsOf(called ? [{ uses: called, name: id }] : valueAt(job, 'steps'), scope, reading),
    });
  };

  for (const [id, job] of entriesOf(valueAt(workflow, 'jobs'))) {
    if (holds(valueAt(job, 'if'), outer) === false) continue;
    const onLinux = (matrix: MatrixEntry): boolean =>
      !OTHER_SYSTEM.test(JSON.stringify(resolve(valueAt(job, 'runs-on') ?? matrix, { ...outer, matrix })));
    const written = resolve(valueAt(job, 'strategy.matrix'), outer);
    const entries = matrixEntries(written);
    const linux = distinctEntries(entries.filter(onLinux), reading.files.paths);
    for (const entry of linux.length > 0 ? linux : entries.slice(0, 1)) {
      if (reading.stepsLeft-- <= 0 || reading.jobs.length >= MOST_JOBS) return;
      await readJob(id, job, typeof written === 'string' ? undefined : entry, linux.length > 0);
    }
  }
}

/** The jobs that run on a pull request to `baseBranch`, or else on a push to it, in the order of their files. */
export async function readWorkflows(files: RepositoryFiles, baseBranch = 'main'): Promise<Workflows> {
  const reading: Reading = { files, documents: new Map(), jobs: [], leftOut: [], stepsLeft: MOST_STEPS };
  const names = files.paths.filter((file) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(file));
  const ranks = await Promise.all(names.map(async (file) => triggerRank(await load(file, reading), baseBranch)));
  const contexts = pullRequestContexts(baseBranch);
  for (const rank of [3, 2, 1]) {
    // A pull request workflow that only labels or scans is not the repository's CI.
    if (reading.jobs.some(({ steps }) => steps.some(({ run }) => /test|check|lint|build|verify/.test(run)))) break;
    for (const file of names.filter((_, index) => ranks[index] === rank)) await readJobs(file, contexts, [], reading);
  }
  if (reading.stepsLeft < 0 || reading.jobs.length >= MOST_JOBS) {
    const reason = `only the first ${MOST_JOBS} jobs and ${MOST_STEPS} steps are read`;
    reading.leftOut.push({ command: 'the remaining jobs', source: '.github/workflows', reason, role: 'test' });
  }
  return { jobs: reading.jobs, leftOut: reading.leftOut };
}
