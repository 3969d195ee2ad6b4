// The events that tell of CI: a workflow's run, and the check suite or the status of another service.
import * as z from 'zod';
import type { TriggerSettings } from '../settings/load.js';

export interface CiSource {
  kind: 'ci';
  sha: string;
  /** Those of this repository whose head it may be. */
  branches: string[];
  hasFailed: boolean;
  /** Only in Actions. `path` is the workflow's file. */
  run?: { id: number; path?: string; event?: string };
  url?: string;
  /** Set if it is a run of a branch that `repair_branches` names, and not of a pull request. */
  watchedBranch?: string;
}

export interface CiEvent {
  key: string;
  at: string;
  source: CiSource;
}

export const isFailedConclusion = (conclusion: string | null | undefined): boolean =>
  conclusion === 'failure' || conclusion === 'timed_out';

/** A failure may be on a pull request with the label, which no event shows. */
export function mayMatter(source: CiSource, { branch_prefix }: TriggerSettings): boolean {
  const { hasFailed, watchedBranch, branches } = source;
  return hasFailed || watchedBranch !== undefined || branches.some((branch) => branch.startsWith(branch_prefix));
}

const named = z.object({ full_name: z.string() });

export const workflowRunSchema = z.object({
  action: z.literal('completed'),
  workflow_run: z.object({
    id: z.number(),
    run_attempt: z.number().default(1),
    conclusion: z.string().nullable(),
    event: z.string().optional(),
    path: z.string().optional(),
    html_url: z.string().optional(),
    head_branch: z.string(),
    head_sha: z.string(),
    head_repository: named,
    repository: named,
    updated_at: z.string(),
  }),
});

export function ofWorkflowRun(
  { workflow_run: run }: z.infer<typeof workflowRunSchema>,
  { repair_branches }: TriggerSettings,
): CiEvent | undefined {
  if (run.head_repository.full_name !== run.repository.full_name) return undefined;
  const { id, path, event, head_branch: branch } = run;
  const isWatched = repair_branches.includes(branch) && (event === 'push' || event === 'schedule');
  const source: CiSource = {
    kind: 'ci',
    sha: run.head_sha,
    branches: [branch],
    hasFailed: isFailedConclusion(run.conclusion),
    run: { id, path, event },
    url: run.html_url,
    watchedBranch: isWatched ? branch : undefined,
  };
  return { key: `ci:${id}:${run.run_attempt}`, at: run.updated_at, source };
}

export const checkSuiteSchema = z.object({
  action: z.literal('completed'),
  check_suite: z.object({
    id: z.number(),
    conclusion: z.string().nullable(),
    /** GitHub gives none for a fork's. */
    head_branch: z.string(),
    head_sha: z.string(),
    updated_at: z.string().optional(),
  }),
});

export function ofCheckSuite(
  { check_suite: suite }: z.infer<typeof checkSuiteSchema>,
  settings: TriggerSettings,
): CiEvent {
  const { id, head_sha, head_branch, conclusion, updated_at: at = new Date().toISOString() } = suite;
  const source = elsewhere(head_sha, [head_branch], isFailedConclusion(conclusion), settings);
  // A suite keeps its id when it is run again.
  return { key: `suite:${id}:${suite.updated_at}`, at, source };
}

export const statusSchema = z.object({
  id: z.number().optional(),
  sha: z.string(),
  state: z.enum(['success', 'failure', 'error']),
  target_url: z.string().nullish(),
  /** All that hold the commit, at their head or not. */
  branches: z.array(z.object({ name: z.string(), commit: z.object({ sha: z.string() }).optional() })),
  updated_at: z.string().optional(),
});

export function ofStatus(status: z.infer<typeof statusSchema>, settings: TriggerSettings): CiEvent {
  const { id, sha, state, updated_at: at = new Date().toISOString() } = status;
  const branches = status.branches.flatMap(({ name, commit }) => ((commit?.sha ?? sha) === sha ? name : []));
  const source = { ...elsewhere(sha, branches, state !== 'success', settings), url: status.target_url ?? undefined };
  return { key: `status:${id ?? sha}`, at, source };
}

function elsewhere(sha: string, branches: string[], hasFailed: boolean, settings: TriggerSettings): CiSource {
  const watchedBranch = branches.find((branch) => settings.repair_branches.includes(branch));
  return { kind: 'ci', sha, branches, hasFailed, watchedBranch };
}
