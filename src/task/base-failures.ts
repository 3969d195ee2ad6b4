// Whether the base's own run of CI fails as a pull request's does. A job's name says nothing of why it is red.
import { branchRuns, workflowJobs } from '../github/checks.js';
import type { GitHub } from '../github/client.js';
import { kindOf } from '../text/output-lines.js';
import { isFailedConclusion } from './ci-events.js';
import { lineOfLog, logLines } from './ci-log.js';
import type { CiResult } from './ci-state.js';

const MAX_LINES = 5000;
const MAX_JOBS = 8;
const ENDED = /^##\[error\]Process completed/;

/** Without what differs between two runs of one failure: a test's place in the run, times, lines and addresses. */
const comparable = (line: string): string =>
  line
    .trim()
    .slice(0, 1000)
    .replace(/^(not ok |\d+\/\d+ Test +#)\d+|^\d+\)/, '$1')
    .replace(/[\d.]+ ?(ms|s|sec|seconds)\b|\[ *\d+%\]|\d{4}-\d\d-\d\d[T ][\d:._]+|0x[\da-f]+|[:(]\d+([:,]\d+)?/g, '')
    .replace(/\s+/g, ' ');

/**
 * What the failing steps of a log say has failed: their failing tests and errors, or all their lines where no
 * failure is named. Nothing if that is too much to compare.
 */
export async function failureLines(log: AsyncIterable<string> | Iterable<string>): Promise<string[] | undefined> {
  const found: string[] = [];
  let step = { telling: [] as string[], all: [] as string[], hasFailed: false, hasNames: false };
  const endStep = (): void => {
    if (step.hasFailed) found.push(...(step.hasNames ? [step.all[0] ?? '', ...step.telling] : step.all));
    step = { telling: [], all: [], hasFailed: false, hasNames: false };
  };
  for await (const raw of log) {
    const line = lineOfLog(raw);
    if (line.startsWith('##[group]Run ') || line === 'Post job cleanup.') endStep();
    step.hasFailed ||= line.startsWith('##[error]');
    if (ENDED.test(line) || line === '##[endgroup]') continue;
    const kind = kindOf(line);
    const isTelling = kind === 'failure' || kind === 'error';
    step.hasNames ||= kind === 'failure';
    if (isTelling && step.telling.length <= MAX_LINES) step.telling.push(comparable(line));
    if (step.all.length <= MAX_LINES) step.all.push(comparable(line));
  }
  endStep();
  return found.length > 0 && found.length <= MAX_LINES ? found : undefined;
}

/** Counts too, since a linter may report one thing in more places. */
export function addsNothingTo(base: readonly string[], head: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const line of base) left.set(line, (left.get(line) ?? 0) + 1);
  return head.every((line) => (left.set(line, (left.get(line) ?? 0) - 1).get(line) ?? 0) >= 0);
}

async function failsOnBase(github: GitHub, base: string, { job, run }: CiResult): Promise<boolean> {
  if (!job || !run) return false;
  const runs = await branchRuns(github, base, run.path, 'completed');
  const latest = runs.find(({ conclusion }) => conclusion === 'success' || isFailedConclusion(conclusion));
  const jobs = isFailedConclusion(latest?.conclusion) && latest ? await workflowJobs(github, latest.id) : [];
  const twin = jobs.find(({ name, conclusion }) => name === job.name && isFailedConclusion(conclusion));
  if (!twin) return false;
  const [before, after] = await Promise.all([twin, job].map(({ id }) => failureLines(logLines(github, id))));
  return before !== undefined && after !== undefined && addsNothingTo(before, after);
}

/** In doubt a failure is the pull request's, and is repaired. */
export async function areAllOfBase(github: GitHub, base: string, failures: readonly CiResult[]): Promise<boolean> {
  if (failures.length === 0 || failures.length > MAX_JOBS) return false;
  for (const failure of failures) if (!(await failsOnBase(github, base, failure).catch(() => false))) return false;
  return true;
}
