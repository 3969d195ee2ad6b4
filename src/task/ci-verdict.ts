// What CI's results for the head of a pull request amount to.
import { requiredChecks } from '../github/checks.js';
import type { CiRecord, PullRecord } from '../github/markers.js';
import type { Pull } from '../github/pulls.js';
import { areAllOfBase } from './base-failures.js';
import type { CiSource } from './ci-events.js';
import {
  failuresOf,
  hasPassedWhole,
  originOf,
  readCiState,
  type CiReader,
  type CiResult,
  type CiState,
} from './ci-state.js';
import { mayShowAs } from './own-jobs.js';

export interface CiVerdict {
  record: CiRecord;
  failures: CiResult[];
}

const MAX_LINKS = 5;
const MAX_REMEMBERED = 20;
/** A bot's status, such as that of a licence agreement, must not pass for the service that tests. */
const SERVICE = /circleci|gitlab|travis|jenkins|azure|buildkite|cirrus|drone|appveyor|bitbucket|woodpecker|semaphore/;
const WORKFLOW_JOB = /^(\.github\/workflows\/[^,]+), job ([\w-]+)/;

function linksOf(results: readonly CiResult[]): CiRecord['links'] {
  const links = results.map(({ name, url, run }) => ({
    name: (run?.name ?? name).slice(0, 100),
    url: run?.html_url ?? url,
  }));
  return [...new Map(links.map((link) => [link.url ?? link.name, link])).values()].slice(0, MAX_LINKS);
}

/** `source` is a job of a workflow, or the file of another service. A skipped job has shown nothing. */
async function wasSeenToPass(source: string, { results, workflowText }: CiState): Promise<boolean> {
  const [, file, id = ''] = WORKFLOW_JOB.exec(source) ?? [];
  if (!file && source.startsWith('.github/'))
    return results.some(({ run, state }) => run?.path === source && state === 'passed');
  const service = SERVICE.exec(source.toLowerCase())?.[0] ?? '';
  const isOfService = ({ name, url, job }: CiResult): boolean =>
    `${name} ${url} ${job?.app?.slug}`.toLowerCase().includes(service);
  if (!file) return results.some((result) => !result.run && result.state === 'passed' && isOfService(result));
  const text = await workflowText(file);
  const shown = results.filter(
    ({ run, name }) => run && (run.path === file || name.includes(' / ')) && mayShowAs(text, id, name),
  );
  return shown.some(({ state }) => state === 'passed');
}

export async function judgeCi(
  reader: CiReader,
  pull: Pull,
  source: CiSource,
  { standing, ci: earlier }: Pick<PullRecord, 'standing' | 'ci'> = {},
): Promise<CiVerdict> {
  const { github } = reader;
  const [commit, base] = [pull.head.sha, pull.base.ref];
  const state = await readCiState(reader, commit, source);
  const failures = failuresOf(state);
  const having = (wanted: CiResult['state']): CiResult[] => state.results.filter((result) => result.state === wanted);
  const verdict = (result: CiRecord['result'], linked: CiResult[], missing?: string[]): CiVerdict => ({
    record: {
      commit,
      result,
      links: linksOf(linked),
      base,
      missing,
      failed: [...new Set(failures.map(originOf))].slice(0, MAX_REMEMBERED),
    },
    failures,
  });
  if (failures.length > 0)
    return verdict((await areAllOfBase(github, base, failures)) ? 'red on the base' : 'red', failures);
  // A second run that is under way, or was cancelled, has made nothing good.
  if (
    earlier?.commit === commit &&
    earlier.failed?.some(
      (origin) => state.results.some((result) => originOf(result) === origin) && !hasPassedWhole(state, origin),
    )
  )
    return { record: earlier, failures };
  if (having('held').length > 0) return verdict('held', having('held'));

  const passed = having('passed');
  const isOver = passed.length > 0 && having('unfinished').length === 0 && state.unread.size === 0;
  const names = new Set(state.results.map(({ name }) => name));
  if (!isOver || !(await requiredChecks(github, base)).every((name) => names.has(name)))
    return verdict('unfinished', []);
  // Where it is not known which jobs test, any that was skipped may be the one.
  const missing =
    standing?.awaits?.length === 0
      ? having('skipped')
          .slice(0, MAX_LINKS)
          .map(({ name }) => name)
      : [];
  for (const job of standing?.awaits ?? []) if (!(await wasSeenToPass(job, state))) missing.push(job);
  return verdict('passed', passed, missing);
}
