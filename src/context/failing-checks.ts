import readline from 'node:readline';
import { quotation, type Section } from '../engine/prompt-context.js';
import { checkRuns, commitStatuses, downloadJobLog, workflowJobs, type CheckJob } from '../github/checks.js';
import { statusOf, type GitHub } from '../github/client.js';
import type { Journal } from '../journal/journal.js';
import { ciUnreadable } from '../report/missing-context.js';
import type { RequestContext } from '../task/assignment.js';
import { standingFailures } from '../task/ci-failures.js';
import { oneLine } from '../text/clip.js';
import { cutOutput } from '../text/cut-output.js';
import { messageOf } from '../text/errors.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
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

async function logOf(github: GitHub, job: CheckJob, redact: (text: string) => string): Promise<string> {
  const input = await downloadJobLog(github, job.id);
  return extractFailures(readline.createInterface({ input, crlfDelay: Infinity }), redact);
}

/** The token may lack `checks: read`, `actions: read` or `statuses: read`. That is said, and the run goes on. */
export async function failingChecks(context: RequestContext, commit: string, journal: Journal): Promise<Section> {
  const { github } = context;
  const { source } = context.request;
  const isRepair = source.kind === 'ci';
  const unread = new Set<string>();
  /** `matters` is false where there may be nothing to read, which is then only logged. */
  const missing = (what: string, permission: string, error: unknown, matters: boolean): undefined => {
    // GitHub answers 404 as well for what a token may not see.
    const mayBeDenied = statusOf(error) === 403 || statusOf(error) === 404;
    const text = ciUnreadable(what, oneLine(messageOf(error), 200), mayBeDenied ? permission : undefined);
    journal.emit({ type: matters ? 'notice' : 'detail', text });
    if (matters) unread.add(`[${text}]`);
  };
  const [jobs = [], statuses = []] = await Promise.all([
    (isRepair ? workflowJobs(github, source.id) : checkRuns(github, commit)).catch((error: unknown) =>
      missing('CI results and logs', isRepair ? 'actions' : 'checks', error, isRepair || statusOf(error) !== 404),
    ),
    isRepair
      ? []
      : failedStatuses(github, commit).catch((error: unknown) => missing('Commit statuses', 'statuses', error, false)),
  ]);
  const failed = await standingFailures(context, commit, jobs);
  const fromJobs = await Promise.all(
    failed.slice(0, MOST_JOBS).map(async (job): Promise<Failure> => {
      // The check of another app has a summary, and no log here.
      const hasLog = (job.app?.slug ?? 'github-actions') === 'github-actions';
      const log = await logOf(github, job, (text) => journal.redactor.redact(text)).catch((error: unknown) =>
        missing('A CI log', 'actions', error, hasLog),
      );
      return {
        name: job.name,
        text: log ?? (paragraphs(job.output?.title ?? '', job.output?.summary ?? '') || NO_LOG),
      };
    }),
  );
  const logs = [...fromJobs, ...statuses].slice(0, MOST_JOBS);
  const leftOut = failed.length + statuses.length - logs.length;
  return {
    weight: isRepair ? 8 : 2,
    render(characters) {
      const each = Math.max(500, Math.min(LONGEST_LOG, characters / logs.length - 100));
      return paragraphs(
        ...logs.map(({ name, text }) =>
          quotation('log', { failed_check: name }, cutOutput(withoutInvisibleCharacters(text), each)),
        ),
        ...unread,
        leftOut > 0 && `[Left out: ${count(leftOut, 'more failed check')}.]`,
      );
    },
  };
}
