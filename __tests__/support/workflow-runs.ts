// The repository's own CI: finished runs, their jobs and their logs.
import type { Forge, Pull } from '../../src/demo/github/forge.js';
import { repositoryResource, type Resource, userResource } from '../../src/demo/github/resources.js';
import { type Call, found, paginate, type Routes } from '../../src/demo/github/routing.js';
import type { Interceptor } from '../../src/demo/github/server.js';
import { json } from '../../src/demo/http.js';

type Conclusion = 'success' | 'failure' | 'cancelled' | 'skipped' | 'action_required';

export interface CiStep {
  name: string;
  conclusion: Conclusion;
  log: string[];
}

export interface CiJob {
  id: number;
  name: string;
  steps: CiStep[];
}

export interface WorkflowRun {
  id: number;
  name: string;
  /** Nothing for a push to `branch`. */
  pull?: Pull;
  branch: string;
  status: 'completed' | 'in_progress';
  sha: string | undefined;
  actor: string;
  event: string;
  conclusion: Conclusion;
  createdAt: string;
  jobs: CiJob[];
}

export interface NewWorkflowRun extends Partial<
  Pick<WorkflowRun, 'name' | 'sha' | 'actor' | 'event' | 'conclusion' | 'status'>
> {
  /** What the only step of the only job printed. */
  log?: string[];
  /** Or, in full: steps by the name of their job. */
  jobs?: Record<string, CiStep[]>;
}

export class WorkflowRuns {
  readonly all: WorkflowRun[] = [];
  /** Of every commit. */
  readonly statuses: { id: number; context: string; state: string; description: string; target_url: string }[] = [];

  constructor(private readonly forge: Forge) {}

  /** A run that has ended at the head of a pull request or a branch; in failure, unless given. */
  add(on: Pull | string, { log = [], jobs, conclusion = 'failure', ...fields }: NewWorkflowRun = {}): WorkflowRun {
    const { forge } = this;
    const pull = typeof on === 'string' ? undefined : on;
    const branch = pull?.head ?? `${on as string}`;
    const stepsByJob = jobs ?? { test: [{ name: 'npm test', conclusion, log }] };
    const run: WorkflowRun = {
      id: forge.nextId(),
      name: 'CI',
      event: pull ? 'pull_request' : 'push',
      status: 'completed',
      pull,
      branch,
      sha: pull ? forge.headSha(pull) : forge.repository.sha(branch),
      actor: pull?.author ?? 'ghost',
      conclusion,
      createdAt: forge.now(),
      jobs: Object.entries(stepsByJob).map(([name, steps]) => ({ id: forge.nextId(), name, steps })),
      ...fields,
    };
    this.all.push(run);
    return run;
  }

  resource(run: WorkflowRun): Resource {
    const { pull } = run;
    const link = pull && { number: pull.number, head: { ref: pull.head, sha: run.sha }, base: { ref: pull.base } };
    return {
      id: run.id,
      name: run.name,
      path: `.github/workflows/${run.name.toLowerCase()}.yml`,
      check_suite_id: run.id,
      event: run.event,
      status: run.status,
      conclusion: run.status === 'completed' ? run.conclusion : null,
      run_attempt: 1,
      html_url: `${this.forge.webUrl}/actions/runs/${run.id}`,
      created_at: run.createdAt,
      updated_at: run.createdAt,
      actor: userResource(run.actor),
      triggering_actor: userResource(run.actor),
      head_branch: run.branch,
      head_sha: run.sha,
      repository: repositoryResource(this.forge),
      head_repository: repositoryResource(this.forge, pull?.fork),
      // GitHub leaves this empty for a fork.
      pull_requests: !pull || pull.fork ? [] : [link],
    };
  }

  routes(): Routes {
    const runOf = (call: Call): WorkflowRun => found(this.all.find(({ id }) => `${id}` === call.param('id')));
    const listJobs = (call: Call) => {
      const run = runOf(call);
      const jobs = run.jobs.map((job) => this.#jobResource(run, job));
      return paginate(call, jobs, (page) => ({ total_count: jobs.length, jobs: page }));
    };
    const listRuns = (call: Call, file?: string) => {
      const { head_sha, branch, status } = Object.fromEntries(call.url.searchParams);
      const runs = this.all
        .filter((run) => (!head_sha || run.sha === head_sha) && (!branch || run.branch === branch))
        .filter(
          (run) =>
            (!status || status === run.status || status === run.conclusion) &&
            (!file || file === `${run.name.toLowerCase()}.yml`),
        )
        .map((run) => this.resource(run))
        .reverse();
      return paginate(call, runs, (page) => ({ total_count: runs.length, workflow_runs: page }));
    };
    return {
      'GET ~/actions/runs': (call) => listRuns(call),
      'GET ~/actions/workflows/{file}/runs': (call) => listRuns(call, call.param('file')),
      // A job of Actions is also a check run, with the same id.
      'GET ~/commits/{sha}/check-runs': (call) => {
        const runs = this.all.filter(({ sha }) => sha === call.param('sha'));
        const output = { title: null, summary: null };
        const checks = runs.flatMap((run) =>
          run.jobs.map((job) => ({ ...this.#jobResource(run, job), check_suite: { id: run.id }, output })),
        );
        return paginate(call, checks, (page) => ({ total_count: checks.length, check_runs: page }));
      },
      'GET ~/commits/{sha}/status': () => json(200, { state: 'pending', statuses: this.statuses }),
      'GET ~/actions/runs/{id}': (call) => json(200, this.resource(runOf(call))),
      'GET ~/actions/runs/{id}/jobs': listJobs,
      'GET ~/actions/runs/{id}/attempts/{attempt}/jobs': listJobs,
      'GET ~/actions/jobs/{id}/logs': (call) => {
        found(this.#log(call.param('id')));
        return { status: 302, headers: { location: `${this.forge.serverUrl}/log-storage/${call.param('id')}` } };
      },
    };
  }

  /** Where the redirect leads: a signed address, which needs no token. */
  readonly logStorage: Interceptor = async ({ path }, next) => {
    const body = this.#log(path.replace('/log-storage/', ''));
    return body ? { status: 200, headers: { 'content-type': 'text/plain; charset=utf-8' }, body } : next();
  };

  #jobResource(run: WorkflowRun, job: CiJob): Resource {
    const ended = job.steps.find(({ conclusion }) => conclusion !== 'success');
    return {
      id: job.id,
      run_id: run.id,
      name: job.name,
      head_sha: run.sha,
      status: run.status,
      conclusion: run.status === 'completed' ? (ended?.conclusion ?? 'success') : null,
      html_url: `${this.forge.webUrl}/actions/runs/${run.id}/job/${job.id}`,
      steps: job.steps.map(({ name, conclusion }, index) => ({
        number: index + 1,
        name,
        status: 'completed',
        conclusion,
        started_at: stepTime(run, index),
        completed_at: stepTime(run, index + 1),
      })),
    };
  }

  #log(jobId: string): string | undefined {
    for (const run of this.all) {
      const lines = run.jobs
        .find(({ id }) => `${id}` === jobId)
        ?.steps.flatMap(({ name, conclusion, log }, index) => {
          const end = conclusion === 'failure' ? ['##[error]Process completed with exit code 1.'] : [];
          const stamp = stepTime(run, index).replace('Z', '.5000000Z');
          return [`##[group]Run ${name}`, '##[endgroup]', ...log, ...end].map((line) => `${stamp} ${line}\n`);
        });
      if (lines) return `\uFEFF${lines.join('')}`;
    }
    return undefined;
  }
}

/** Each step takes a second, and the last one ends as the run does. */
function stepTime(run: WorkflowRun, index: number): string {
  const longest = Math.max(...run.jobs.map(({ steps }) => steps.length));
  return new Date(Date.parse(run.createdAt) + (index - longest) * 1000).toISOString().replace('.000', '');
}
