// What CI's results for the head of a pull request amount to.
import { requiredChecks } from '../github/checks.js';
import type { CiRecord, Standing } from '../github/markers.js';
import type { Pull } from '../github/pulls.js';
import { areAllOfBase } from './base-failures.js';
import type { CiSource } from './ci-events.js';
import { failuresOf, readCiState, type CiReader, type CiResult, type CiState } from './ci-state.js';
import { mayShowAs } from './own-jobs.js';

export interface CiVerdict {
  record: CiRecord;
  failures: CiResult[];
}

const MAX_LINKS = 5;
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
  if (!file) return results.some(({ run, state }) => !run && state === 'passed');
  const text = await workflowText(file);
  const shown = results.filter(
    ({ run, name }) => run && (run.path === file || name.includes(' / ')) && mayShowAs(text, id, name),
  );
  return shown.some(({ state }) => state === 'passed');
}

export async function judgeCi(reader: CiReader, pull: Pull, source: CiSource, standing?: Standing): Promise<CiVerdict> {
  const { github } = reader;
  const [commit, base] = [pull.head.sha, pull.base.ref];
  const state = await readCiState(reader, commit, source);
  const failures = failuresOf(state);
  const having = (wanted: CiResult['state']): CiResult[] => state.results.filter((result) => result.state === wanted);
  const verdict = (result: CiRecord['result'], linked: CiResult[], missing?: string[]): CiVerdict => ({
    record: { commit, result, links: linksOf(linked), base, missing },
    failures,
  });
  if (failures.length > 0)
    return verdict((await areAllOfBase(github, base, failures)) ? 'red on the base' : 'red', failures);
  if (having('held').length > 0) return verdict('held', having('held'));

  const passed = having('passed');
  const isOver = passed.length > 0 && having('unfinished').length === 0 && state.unread.size === 0;
  const names = new Set(state.results.map(({ name }) => name));
  if (!isOver || !(await requiredChecks(github, base)).every((name) => names.has(name)))
    return verdict('unfinished', []);
  const missing: string[] = [];
  for (const job of standing?.awaits ?? []) if (!(await wasSeenToPass(job, state))) missing.push(job);
  return verdict('passed', passed, missing);
}
