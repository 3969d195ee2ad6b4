// CI results and logs.
import { Readable } from 'node:stream';
import type { GitHub } from './client.js';

/** A job of a workflow run, or a check run. */
export interface CheckJob {
  id: number;
  name: string;
  conclusion: string | null;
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
  event: string;
  conclusion: string | null;
  check_suite_id?: number;
}

interface CommitStatus {
  context: string;
  state: string;
  description: string | null;
}

const DOWNLOAD_LIMIT_MS = 60_000;

export function checkRuns({ api, repo }: GitHub, commit: string): Promise<CheckJob[]> {
  return api.paginate(api.checks.listForRef, { ...repo, ref: commit, per_page: 100 });
}

export function workflowJobs({ api, repo }: GitHub, runId: number): Promise<CheckJob[]> {
  return api.paginate(api.actions.listJobsForWorkflowRun, { ...repo, run_id: runId, per_page: 100 });
}

export function workflowRuns({ api, repo }: GitHub, commit: string): Promise<CiRun[]> {
  return api.paginate(api.actions.listWorkflowRunsForRepo, { ...repo, head_sha: commit, per_page: 100 });
}

/** CI outside Actions often reports by commit status, which holds a line of text and no log. */
export async function commitStatuses({ api, repo }: GitHub, commit: string): Promise<CommitStatus[]> {
  return (await api.repos.getCombinedStatusForRef({ ...repo, ref: commit, per_page: 100 })).data.statuses;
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
