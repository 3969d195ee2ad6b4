// Which jobs of a workflow are Patchbay's own. A review can be one job among those of a project's CI.
import { parse } from 'yaml';
import * as z from 'zod';
import type { Environment } from '../git/git.js';

/** The job that this run is a step of. */
export interface OwnJob {
  workflowPath?: string;
  /** As in `uses`, without the version. A copy of Patchbay may have any name. */
  action?: string;
}

const jobSchema = z.object({
  name: z.coerce.string().optional(),
  uses: z.string().optional(),
  steps: z.array(z.object({ uses: z.string().optional() })).default([]),
});
type Job = z.infer<typeof jobSchema> & { id: string; name: string };

export function ownJobFrom({ GITHUB_WORKFLOW_REF, GITHUB_ACTION_REPOSITORY }: Environment): OwnJob {
  const workflowPath = /^[^/]+\/[^/]+\/(.+?\.ya?ml)@/.exec(GITHUB_WORKFLOW_REF ?? '')?.[1];
  return { workflowPath, action: GITHUB_ACTION_REPOSITORY || undefined };
}

function jobsIn(text: string): Job[] {
  try {
    const { jobs } = z.object({ jobs: z.record(z.string(), jobSchema) }).parse(parse(text, { logLevel: 'error' }));
    return Object.entries(jobs).map(([id, job]) => ({ ...job, id, name: job.name ?? id }));
  } catch {
    return [];
  }
}

function usesPatchbay({ steps }: Job, { action }: OwnJob): boolean {
  return steps.some(({ uses = '' }) => {
    const name = uses.replace(/@.*/, '').toLowerCase();
    return name.endsWith('/patchbay') || name === action?.toLowerCase();
  });
}

/** GitHub adds a matrix's values in brackets, and a called workflow's job after a slash. */
function mayBeNamed({ name }: Job, shown: string): boolean {
  const [start = '', ...afterExpressions] = name.split('${{');
  if (afterExpressions.length > 0) return shown.startsWith(start);
  return shown === name || shown.startsWith(`${name} (`) || shown.startsWith(`${name} / `);
}

/** Whether GitHub may show the job `id` of this workflow as `shown`. A called workflow's job comes after its caller's name. */
export function mayShowAs(text: string, id: string, shown: string): boolean {
  const job = jobsIn(text).find((each) => each.id === id);
  const others = jobsIn(text).filter((each) => each.id !== id && !each.name.includes('${{'));
  const names = [shown, shown.replace(/^.* \/ /, '')].filter(
    (name) => !others.some((other) => mayBeNamed(other, name)),
  );
  return job !== undefined && names.some((name) => mayBeNamed(job, name));
}

/** `shown` is the job's name on GitHub. One that could also be a job of the project's counts as the project's. */
export function isOwnJob(shown: string, workflow: { path: string; text: string }, own: OwnJob): boolean {
  const jobs = jobsIn(workflow.text);
  let ours = jobs.filter((job) => usesPatchbay(job, own));
  if (ours.length === 0) {
    if (workflow.path !== own.workflowPath) return false;
    // This very run is in there, so it is in a called workflow, or under a name that says nothing.
    ours = jobs.filter(({ uses }) => uses);
    if (ours.length === 0) return true;
  }
  const candidates = jobs.filter((job) => mayBeNamed(job, shown));
  return (candidates.length > 0 ? candidates : jobs).every((job) => ours.includes(job));
}
