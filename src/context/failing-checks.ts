import { quotation, type Section } from '../engine/prompt/prompt-context.js';
import { workflowJobs } from '../github/checks.js';
import { statusOf, type GitHub } from '../github/client.js';
import type { Journal } from '../journal/journal.js';
import { ciUnreadable } from '../report/missing-context.js';
import type { RequestContext } from '../task/assignment.js';
import { isFailedConclusion } from '../task/ci-events.js';
import { extractFailures, logLines } from '../task/ci-log.js';
import { failuresOf, isInActions, readCiState, type CiResult } from '../task/ci-state.js';
import { oneLine } from '../text/clip.js';
import { cutOutput } from '../text/cut-output.js';
import { messageOf } from '../text/errors.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';

const NO_LOG = '(No log could be read.)';
const MAX_JOBS = 4;
const MAX_LOG = 24_000;
const LISTS = { actions: 'CI results and logs', checks: 'CI results and logs', statuses: 'Commit statuses' };

/** The token may lack `checks: read`, `actions: read` or `statuses: read`. That is said, and the run goes on. */
async function logSection(
  github: GitHub,
  failed: readonly Pick<CiResult, 'name' | 'job' | 'text'>[],
  journal: Journal,
  { weight, unread = [] }: { weight: number; unread?: string[] },
): Promise<Section> {
  const logs = await Promise.all(
    failed.slice(0, MAX_JOBS).map(async ({ name, job, text }) => {
      const read = (id: number): Promise<string | undefined> =>
        extractFailures(logLines(github, id), (log) => journal.redactor.redact(log)).catch((error: unknown) => {
          unread.push(noteUnread(journal, 'A CI log', 'actions', error));
          return undefined;
        });
      // The check of another app has a summary, and no log here.
      return { name, text: (job && isInActions(job) ? await read(job.id) : undefined) ?? (text || NO_LOG) };
    }),
  );
  const leftOut = failed.length - logs.length;
  return {
    weight,
    render(characters) {
      const each = Math.max(500, Math.min(MAX_LOG, characters / logs.length - 100));
      return paragraphs(
        ...logs.map(({ name, text }) =>
          quotation('log', { failed_check: name }, cutOutput(withoutInvisibleCharacters(text), each)),
        ),
        ...new Set(unread),
        leftOut > 0 && `[Left out: ${count(leftOut, 'more failed check')}.]`,
      );
    },
  };
}

function noteUnread(
  journal: Journal,
  what: string,
  permission: string,
  error: unknown,
  type: 'notice' | 'detail' = 'notice',
): string {
  // GitHub answers 404 as well for what a token may not see.
  const mayBeDenied = statusOf(error) === 403 || statusOf(error) === 404;
  const text = ciUnreadable(what, oneLine(messageOf(error), 200), mayBeDenied ? permission : undefined);
  journal.emit({ type, text });
  return `[${text}]`;
}

export async function failingChecks(context: RequestContext, commit: string, journal: Journal): Promise<Section> {
  const { source } = context.request;
  const isRepair = source.kind === 'ci';
  const state = await readCiState(context, commit, isRepair ? source : undefined);
  // The other lists may well hold nothing, so their lack is only logged.
  const needed = isRepair && source.run ? 'actions' : 'checks';
  const unread = [...state.unread].flatMap(([list, error]) => {
    const text = noteUnread(journal, LISTS[list], list, error, list === needed ? 'notice' : 'detail');
    return list === needed ? text : [];
  });
  return logSection(context.github, failuresOf(state), journal, { weight: isRepair ? 8 : 2, unread });
}

/** For a link to a run, or to one job of it. */
export async function linkedRun(
  github: GitHub,
  link: { run: number; job?: number },
  journal: Journal,
): Promise<Section[]> {
  const jobs = await workflowJobs(github, link.run);
  // A run lists only its latest attempt, and a link may be to an earlier one.
  const linked = link.job
    ? [jobs.find(({ id }) => id === link.job) ?? { id: link.job, name: 'the linked job', conclusion: 'failure' }]
    : jobs;
  const failed = linked
    .filter(({ conclusion }) => isFailedConclusion(conclusion))
    .map((job) => ({ name: job.name, job }));
  if (failed.length === 0)
    return [{ weight: 1, render: () => `[Nothing that the link to run ${link.run} names has failed.]` }];
  return [await logSection(github, failed, journal, { weight: 1 })];
}
