// How a commit stands with CI. GitHub has no word for that: it lists jobs, runs and statuses, with replaced ones and
// Patchbay's own among them.
import {
  checkRuns,
  commitStatuses,
  workflowJobs,
  workflowRuns,
  type CiJobRun,
  type CiRun,
  type CommitStatus,
} from '../github/checks.js';
import { statusOf, type GitHub } from '../github/client.js';
import { readTextFile } from '../github/repository.js';
import { isFailedConclusion, type CiSource } from './ci-events.js';
import { isOwnJob, type OwnJob } from './own-jobs.js';

/** A job, a status, or a run that has no job yet. */
export interface CiResult {
  /** Differs each time that it is run. */
  key: string;
  name: string;
  state: 'passed' | 'failed' | 'skipped' | 'held' | 'unfinished';
  url?: string;
  job?: CiJobRun;
  /** Only in Actions. */
  run?: CiRun;
  /** What another service says of it. */
  text?: string;
}

export interface CiState {
  results: CiResult[];
  /** The lists that could not be read, by the permission that each takes. */
  unread: Map<'actions' | 'checks' | 'statuses', unknown>;
  /** A workflow's file on the default branch. */
  workflowText: (path: string) => Promise<string>;
}

export interface CiReader {
  github: GitHub;
  pinned: { commit: string };
  ownJob?: OwnJob;
}

/** A later job that ended like this says nothing against an earlier failure. */
const SHOWS_NOTHING = ['skipped', 'cancelled'];

export const isInActions = ({ app }: CiJobRun): boolean => (app?.slug ?? 'github-actions') === 'github-actions';
export const failuresOf = ({ results }: CiState): CiResult[] => results.filter(({ state }) => state === 'failed');

/** Names a result's workflow, or else its check, and stays the same when that is run again. */
export const originOf = ({ run, name }: CiResult): string => run?.path ?? name;

export function hasPassedWhole({ results }: CiState, origin?: string): boolean {
  const states = results.filter((result) => !origin || originOf(result) === origin).map(({ state }) => state);
  return states.includes('passed') && states.every((state) => state === 'passed' || state === 'skipped');
}

function stateOf({ status, conclusion }: Pick<CiRun, 'status' | 'conclusion'>): CiResult['state'] {
  if (isFailedConclusion(conclusion) || conclusion === 'startup_failure') return 'failed';
  if ([status, conclusion].includes('action_required') || status === 'waiting') return 'held';
  if (conclusion === 'success') return 'passed';
  return conclusion === 'skipped' || conclusion === 'neutral' ? 'skipped' : 'unfinished';
}

function runOf({ run_id, check_suite }: CiJobRun, runs: CiRun[]): CiRun | undefined {
  return runs.find(({ id, check_suite_id }) => (check_suite ? check_suite_id === check_suite.id : id === run_id));
}

/** A run for a push tests the branch and one for a pull request the merge, so neither replaces the other. */
const isLaterRun = (later: CiRun, run: CiRun): boolean =>
  later.id > run.id && later.path === run.path && later.event === run.event;

function replaces(later: CiJobRun, job: CiJobRun, runs: CiRun[]): boolean {
  if (later.name !== job.name || later.app?.slug !== job.app?.slug) return false;
  if (SHOWS_NOTHING.includes(later.conclusion ?? '') && isFailedConclusion(job.conclusion)) return false;
  if (!isInActions(job)) return later.id > job.id;
  // Many workflows have a job named `test`, so without their runs nothing is known.
  const [laterRun, run] = [runOf(later, runs), runOf(job, runs)];
  return (
    laterRun !== undefined && run !== undefined && (laterRun === run ? later.id > job.id : isLaterRun(laterRun, run))
  );
}

function ofJob(job: CiJobRun, run: CiRun | undefined): CiResult {
  // A run passes with a job that has `continue-on-error`, and running it again changes the run's own conclusion.
  const state = isFailedConclusion(job.conclusion) && run?.conclusion === 'success' ? 'skipped' : stateOf(job);
  const text = [job.output?.title, job.output?.summary].filter(Boolean).join('\n\n');
  return { key: `job:${job.id}`, name: job.name, state, url: job.html_url ?? run?.html_url, job, run, text };
}

function ofStatus({ id, context, state, description, target_url }: CommitStatus): CiResult {
  return {
    key: `status:${id ?? context}`,
    name: context,
    state: state === 'success' ? 'passed' : state === 'pending' ? 'unfinished' : 'failed',
    url: target_url ?? undefined,
    text: description ?? undefined,
  };
}

/** `source` is the event that told of the commit, whose run can be read where the lists cannot. */
export async function readCiState(
  { github, pinned, ownJob = {} }: CiReader,
  commit: string,
  source?: CiSource,
): Promise<CiState> {
  const unread: CiState['unread'] = new Map();
  const listed = <Item>(permission: 'actions' | 'checks' | 'statuses', list: Promise<Item[]>): Promise<Item[]> =>
    list.catch((error: unknown) => (unread.set(permission, error), []));
  const [runs, checks, statuses] = await Promise.all([
    listed('actions', workflowRuns(github, commit)),
    listed('checks', checkRuns(github, commit)),
    listed('statuses', commitStatuses(github, commit)),
  ]);
  // A server that has no such list has no such CI.
  for (const permission of ['checks', 'statuses'] as const)
    if (statusOf(unread.get(permission)) === 404) unread.delete(permission);
  const ids = new Set([...runs.map(({ id }) => id), ...(source?.run ? [source.run.id] : [])]);
  const jobs =
    checks.length > 0
      ? checks
      : (await Promise.all([...ids].map((id) => listed('actions', workflowJobs(github, id))))).flat();

  const texts = new Map<string, Promise<string>>();
  // From the pinned commit, so that a pull request cannot pass its CI off as ours.
  const workflowText = (path: string): Promise<string> => {
    const text =
      texts.get(path) ??
      readTextFile(github, pinned.commit, path).then(
        (found) => found ?? '',
        () => '',
      );
    return (texts.set(path, text), text);
  };
  const current = jobs.filter((job) => !jobs.some((later) => replaces(later, job, runs)));
  const ofJobs = current.map((job) => ofJob(job, runOf(job, runs)));
  // A job that waits for another is not listed yet, and a held run has none.
  const ofRuns = runs
    .filter((run) => !runs.some((later) => isLaterRun(later, run)))
    .filter(
      (run) => !ofJobs.some((result) => result.run === run && result.state !== 'passed' && result.state !== 'skipped'),
    )
    .filter((run) => stateOf(run) !== 'passed' && stateOf(run) !== 'skipped')
    .map((run): CiResult => ({
      key: `run:${run.id}`,
      name: run.name ?? run.path,
      state: stateOf(run),
      url: run.html_url,
      run,
    }));

  const results: CiResult[] = [];
  for (const result of [...ofJobs, ...ofRuns]) {
    const { name, job, run } = result;
    if (!run || !isOwnJob(job ? name : '', { path: run.path, text: await workflowText(run.path) }, ownJob))
      results.push(result);
  }
  results.push(...statuses.map(ofStatus));
  // Where little can be read, the event's word stands.
  if (
    source?.hasFailed &&
    unread.size > 0 &&
    !runs.some(({ id }) => id === source.run?.id) &&
    !results.some(({ state }) => state === 'failed')
  )
    results.push({ key: `run:${source.run?.id}`, name: 'CI', state: 'failed', url: source.url });
  return { results, unread, workflowText };
}
