// CI results and logs.
import { Readable } from 'node:stream';
import { unlessMissing, type GitHub } from './client.js';
import { rulesFor } from './rules.js';

/** A job of a workflow run, or a check run. */
export interface CiJobRun {
  id: number;
  name: string;
  status?: string;
  conclusion: string | null;
  html_url?: string | null;
  /** A job names its run, and a check run its suite. */
  run_id?: number;
  check_suite?: { id: number } | null;
  app?: { slug?: string } | null;
  output?: { title: string | null; summary: string | null };
}

/** A run of a workflow. */
export interface CiRun {
  id: number;
  /** The workflow's file. */
  path: string;
  name?: string | null;
  event: string;
  status?: string | null;
  conclusion: string | null;
  head_sha: string;
  head_repository?: { full_name: string } | null;
  html_url: string;
  check_suite_id?: number;
}

export interface CommitStatus {
  id?: number;
  target_url?: string | null;
  context: string;
  state: string;
  description: string | null;
}

const DOWNLOAD_LIMIT_MS = 60_000;

export function checkRuns({ api, repo }: GitHub, commit: string): Promise<CiJobRun[]> {
  return api.paginate(api.checks.listForRef, { ...repo, ref: commit, per_page: 100 });
}

export function workflowJobs({ api, repo }: GitHub, runId: number): Promise<CiJobRun[]> {
  return api.paginate(api.actions.listJobsForWorkflowRun, { ...repo, run_id: runId, per_page: 100 });
}

export function workflowRuns({ api, repo }: GitHub, commit: string): Promise<CiRun[]> {
  return api.paginate(api.actions.listWorkflowRunsForRepo, { ...repo, head_sha: commit, per_page: 100 });
}

/** The latest finished runs of one workflow for pushes and schedules, newest first. A fork may have such a branch too. */
export async function branchRuns(github: GitHub, branch: string, path: string, status: string): Promise<CiRun[]> {
  const workflow_id = path.replace(/@.*/, '').replace(/^.*\//, '');
  const query = { ...github.repo, workflow_id, branch, status: status as 'completed', per_page: 50 };
  const runs: CiRun[] = (await github.api.actions.listWorkflowRuns(query)).data.workflow_runs;
  return runs.filter(
    ({ event, head_repository }) =>
      (event === 'push' || event === 'schedule') && (head_repository?.full_name ?? github.fullName) === github.fullName,
  );
}

/** The names of the checks that a ruleset or the branch's protection asks for. */
export async function requiredChecks(github: GitHub, branch: string): Promise<string[]> {
  const [rules, found] = await Promise.all([
    rulesFor(github, branch).catch(() => []),
    unlessMissing(github.api.repos.getBranch({ ...github.repo, branch })),
  ]);
  return [
    ...rules.flatMap(({ parameters }) => parameters?.required_status_checks ?? []).map(({ context }) => context),
    ...(found?.protection?.required_status_checks?.contexts ?? []),
  ];
}

/** CI outside Actions often reports by commit status, which holds a line of text and no log. */
export async function commitStatuses({ api, repo }: GitHub, commit: string): Promise<CommitStatus[]> {
  const { data } = await api.repos.getCombinedStatusForRef({ ...repo, ref: commit, per_page: 100 });
  // Gitea gives null for none.
  const { statuses }: { statuses: CommitStatus[] | null } = data;
  return statuses ?? [];
}

/** The log itself is at a signed address, which must not be sent the token. */
export async function downloadJobLog(github: GitHub, jobId: number): Promise<Readable> {
  const request = { redirect: 'manual', parseSuccessResponseBody: false } as const;
  const answer = await github.api.actions.downloadJobLogsForWorkflowRun({ ...github.repo, job_id: jobId, request });
  const { location } = answer.headers;
  const response = location
    ? await github.fetch(location, { signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) })
    : undefined;
  if (response && !response.ok) throw new Error(`status ${response.status}`);
  return Readable.fromWeb((response?.body ?? answer.data) as Parameters<typeof Readable.fromWeb>[0]);
}
