import readline from 'node:readline';
import { Readable } from 'node:stream';
import type { GitHub } from '../github/client.js';
import type { Source } from '../task/request.js';
import { keepEnds } from '../text/clip.js';
import { count, paragraphs } from '../text/format.js';
import { messageOf } from '../text/errors.js';
import { withoutInvisibleCharacters } from '../text/visible.js';
import { distil } from './ci-log.js';
import { quotation, type Section } from '../engine/prompt-context.js';

interface Job {
  id: number;
  name: string;
  conclusion: string | null;
  output?: { title: string | null; summary: string | null };
}

interface Failure {
  name: string;
  text: string;
}

const NO_LOG = '(No log could be read.)';
const MOST_JOBS = 4;
const LONGEST_LOG = 24_000;
const DOWNLOAD_LIMIT_MS = 60_000;

async function jobsOf(github: GitHub, source: Source, commit: string): Promise<Job[]> {
  const { api, repo } = github;
  if (source.kind !== 'ci') return api.paginate(api.checks.listForRef, { ...repo, ref: commit, per_page: 100 });
  return api.paginate(api.actions.listJobsForWorkflowRun, { ...repo, run_id: source.id, per_page: 100 });
}

/** CI outside Actions often reports by commit status, which holds a line of text and no log. */
async function failedStatuses({ api, repo }: GitHub, commit: string): Promise<Failure[]> {
  const { statuses } = (await api.repos.getCombinedStatusForRef({ ...repo, ref: commit, per_page: 100 })).data;
  return statuses
    .filter(({ state }) => state === 'failure' || state === 'error')
    .map(({ context, description }) => ({ name: context, text: description || NO_LOG }));
}

/** The log itself is at a signed address, which must not be sent the token. */
async function logOf(github: GitHub, job: Job, redact: (text: string) => string): Promise<string> {
  const request = { redirect: 'manual', parseSuccessResponseBody: false } as const;
  const answer = await github.api.actions.downloadJobLogsForWorkflowRun({ ...github.repo, job_id: job.id, request });
  const { location } = answer.headers;
  const response = location
    ? await github.fetch(location, { signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) })
    : undefined;
  if (response && !response.ok) throw new Error(`status ${response.status}`);
  const input = Readable.fromWeb((response?.body ?? answer.data) as Parameters<typeof Readable.fromWeb>[0]);
  return distil(readline.createInterface({ input, crlfDelay: Infinity }), redact);
}

/** The token may lack `checks: read`, `actions: read` or `statuses: read`. `onMissing` hears of that, and the run goes on. */
export async function failingChecks(
  github: GitHub,
  source: Source,
  commit: string,
  redact: (text: string) => string,
  onMissing: (why: string) => void,
): Promise<Section> {
  const missing = (error: unknown): undefined => void onMissing(messageOf(error));
  const [jobs = [], statuses = []] = await Promise.all([
    jobsOf(github, source, commit).catch(missing),
    source.kind === 'ci' ? [] : failedStatuses(github, commit).catch(missing),
  ]);
  const failed = jobs.filter(({ conclusion }) => conclusion === 'failure' || conclusion === 'timed_out');
  const fromJobs = await Promise.all(
    failed.slice(0, MOST_JOBS).map(async (job): Promise<Failure> => {
      const log = await logOf(github, job, redact).catch(missing);
      return {
        name: job.name,
        text: log ?? (paragraphs(job.output?.title ?? '', job.output?.summary ?? '') || NO_LOG),
      };
    }),
  );
  const logs = [...fromJobs, ...statuses].slice(0, MOST_JOBS);
  const leftOut = failed.length + statuses.length - logs.length;
  return {
    weight: source.kind === 'ci' ? 8 : 2,
    render(characters) {
      const each = Math.max(500, Math.min(LONGEST_LOG, characters / logs.length - 100));
      return paragraphs(
        ...logs.map(({ name, text }) =>
          quotation('log', { failed_check: name }, keepEnds(withoutInvisibleCharacters(text), each)),
        ),
        leftOut > 0 && `[Left out: ${count(leftOut, 'more failed check')}.]`,
      );
    },
  };
}
