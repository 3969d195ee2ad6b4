// Which failures on a commit say something about its code. GitHub also lists Patchbay's own jobs, and replaced ones.
import { workflowJobs, workflowRuns, type CheckJob, type CiRun } from '../github/checks.js';
import { readTextFile } from '../github/repository.js';
import type { RequestContext } from './assignment.js';
import { isOwnJob } from './own-jobs.js';

/** A later job that ended like this says nothing against an earlier failure. */
const SHOWS_NOTHING = ['skipped', 'cancelled'];

const hasFailed = ({ conclusion }: CheckJob): boolean => conclusion === 'failure' || conclusion === 'timed_out';

function runOf({ run_id, check_suite }: CheckJob, runs: CiRun[]): CiRun | undefined {
  return runs.find(({ id, check_suite_id }) => (check_suite ? check_suite_id === check_suite.id : id === run_id));
}

/** A run for a push tests the branch and one for a pull request the merge, so neither replaces the other. */
function isLaterRun(later: CiRun, run: CiRun): boolean {
  return later.id > run.id && later.path === run.path && later.event === run.event;
}

function replaces(later: CheckJob, job: CheckJob, runs: CiRun[]): boolean {
  if (later.name !== job.name || later.app?.slug !== job.app?.slug) return false;
  if (SHOWS_NOTHING.includes(later.conclusion ?? '')) return false;
  if (job.app && job.app.slug !== 'github-actions') return later.id > job.id;
  // Many workflows have a job named `test`, so without their runs nothing is known.
  const [laterRun, run] = [runOf(later, runs), runOf(job, runs)];
  return laterRun !== undefined && run !== undefined && isLaterRun(laterRun, run);
}

/** The failures among the jobs of a commit, without those that were replaced and those of Patchbay itself. */
export async function standingFailures(
  { github, pinned, ownJob = {} }: RequestContext,
  commit: string,
  jobs: CheckJob[],
): Promise<CheckJob[]> {
  if (!jobs.some(hasFailed)) return [];
  // This takes `actions: read`, as the logs do, and it is for them that the lack is reported.
  const runs = await workflowRuns(github, commit).catch(() => []);
  const texts = new Map<string, string>();
  const standing: CheckJob[] = [];
  for (const job of jobs.filter(hasFailed)) {
    if (jobs.some((later) => replaces(later, job, runs))) continue;
    const path = runOf(job, runs)?.path;
    if (path) {
      // From the pinned commit, so that a pull request cannot pass its CI off as ours.
      const text = texts.get(path) ?? (await readTextFile(github, pinned.commit, path).catch(() => '')) ?? '';
      texts.set(path, text);
      if (isOwnJob(job.name, { path, text }, ownJob)) continue;
    }
    standing.push(job);
  }
  return standing;
}

/** Whether a run that was reported as failed is known to leave nothing to repair. */
export async function needsNoRepair(context: RequestContext, id: number, commit: string): Promise<boolean> {
  const { github } = context;
  const [runs, jobs] = await Promise.all([
    workflowRuns(github, commit).catch(() => []),
    workflowJobs(github, id).catch(() => []),
  ]);
  const run = runs.find((each) => each.id === id);
  // Running it again changes the conclusion of the run itself.
  if (run && runs.some((other) => other.conclusion === 'success' && (other === run || isLaterRun(other, run))))
    return true;
  return jobs.some(hasFailed) && (await standingFailures(context, commit, jobs)).length === 0;
}
