import readline from 'node:readline';
import { quotation, type Section } from '../engine/prompt-context.js';
import { checkRuns, commitStatuses, downloadJobLog, workflowJobs, type Job } from '../github/checks.js';
import type { GitHub } from '../github/client.js';
import type { Source } from '../task/request.js';
import { cutOutput } from '../text/cut-output.js';
import { messageOf } from '../text/errors.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/visible.js';
import { extractFailures } from './ci-log.js';

interface Failure {
  name: string;
  text: string;
}

const NO_LOG = '(No log could be read.)';
const MOST_JOBS = 4;
const LONGEST_LOG = 24_000;

async function failedStatuses(github: GitHub, commit: string): Promise<Failure[]> {
  return (await commitStatuses(github, commit))
    .filter(({ state }) => state === 'failure' || state === 'error')
    .map(({ context, description }) => ({ name: context, text: description || NO_LOG }));
}

async function logOf(github: GitHub, job: Job, redact: (text: string) => string): Promise<string> {
  const input = await downloadJobLog(github, job.id);
  return extractFailures(readline.createInterface({ input, crlfDelay: Infinity }), redact);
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
    (source.kind === 'ci' ? workflowJobs(github, source.id) : checkRuns(github, commit)).catch(missing),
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
          quotation('log', { failed_check: name }, cutOutput(withoutInvisibleCharacters(text), each)),
        ),
        leftOut > 0 && `[Left out: ${count(leftOut, 'more failed check')}.]`,
      );
    },
  };
}
