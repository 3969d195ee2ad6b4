// Which of CI's jobs and steps are taken, and which job comes first.
import type { ShellCall } from '../../shell/expand.js';
import { isPreparation, isTest, type LeftOut, type Step } from '../project.js';
import { isInFolder } from '../steps.js';
import { actionName, kindOfAction, versionOf } from './actions.js';
import type { PlannedJob } from './jobs.js';

const EVENTS = ['pull_request', 'push', 'other base'] as const;

/** Whether CI tests in it, be it in a step that is left out. */
export const hasTests = ({ steps, leftOut }: PlannedJob): boolean =>
  steps.some(isTest) || leftOut.some(({ role, mayCheck }) => role === 'test' && mayCheck);

const hasChecks = (job: PlannedJob): boolean => hasTests(job) || job.steps.some((step) => !isPreparation(step));

/** `mayCheck` says which of the steps that go CI may still hold against a change. */
export function without(
  job: PlannedJob,
  whyNot: (step: Step) => string | false | undefined,
  mayCheck?: (step: Step) => boolean,
): PlannedJob {
  const reasons = job.steps.map(whyNot);
  const leftOut = job.steps.flatMap((step, index): LeftOut | [] => {
    const { command, source, about } = step;
    const reason = reasons[index];
    return reason ? { command, source, reason, ...(mayCheck?.(step) && { role: about.role, mayCheck: true }) } : [];
  });
  return { ...job, steps: job.steps.filter((_, index) => !reasons[index]), leftOut: [...job.leftOut, ...leftOut] };
}

/** The jobs of a pull request. Those of a push serve where these check nothing, or lack the tests. */
export function forPullRequest(all: PlannedJob[]): PlannedJob[] {
  const taken = new Set<PlannedJob>();
  for (const event of EVENTS) {
    const [isChecked, isTested] = [[...taken].some(hasChecks), [...taken].some(hasTests)];
    const jobs = all.filter(({ ci }) => ci.trigger?.event === event);
    const testing = new Set(jobs.filter(hasTests).map(({ ci }) => ci.file));
    for (const job of jobs) if (!isChecked || (!isTested && testing.has(job.ci.file))) taken.add(job);
  }
  return all.map((job) => {
    const leftOut = [
      { command: 'the whole job', source: job.source, reason: 'it does not run on a pull request into this branch' },
    ];
    return taken.has(job) ? job : { ...job, steps: [], written: [], calls: new Map(), leftOut };
  });
}

/** With `working_directory`, only what runs in that folder or names it, and what prepares for that. */
export function forDirectory(job: PlannedJob, directory: string): PlannedJob {
  if (directory === '.') return job;
  const names = (word: string): boolean => isInFolder(word.replace(/^(.*=)?(\.\/)?|\/$/g, ''), directory);
  const anyCall = (step: Step | LeftOut, test: (call: ShellCall) => boolean): boolean =>
    (job.calls.get(step) ?? []).some(test);
  const concerns = (step: Step | LeftOut): boolean =>
    anyCall(step, (call) => isInFolder(call.directory, directory) || call.words.some(names));
  const last = job.steps.findLastIndex((step) => !isPreparation(step) && concerns(step));
  const prepares = (step: Step): boolean =>
    job.steps.indexOf(step) < last &&
    (step.about.role ?? 'build') === 'build' &&
    (!job.calls.has(step) || anyCall(step, (call) => isInFolder(directory, call.directory)));
  const leftOut = job.leftOut.map((left) => (concerns(left) ? left : { ...left, mayCheck: false }));
  return without(
    { ...job, leftOut },
    (step) => !(last >= 0 && concerns(step)) && !prepares(step) && `it is not for ${directory} alone`,
  );
}

/** The job that tests most plainly comes first. Its toolchain is the one that `init` sets up for all. */
export function inOrder(jobs: PlannedJob[]): PlannedJob[] {
  const rankOf = (job: PlannedJob): number[] => {
    const tests = job.steps.filter(isTest);
    return [
      tests.some(({ about }) => about.runsTests) ? 0 : tests.length > 0 ? 1 : hasTests(job) ? 2 : 3,
      Number(tests.every(({ mayFail }) => mayFail)),
      Number(Boolean(job.runsFor)),
      -job.ci.entries.length,
      Number(tests.every(({ lacks }) => lacks)),
    ];
  };
  const ranked = jobs.map((job) => ({ job, rank: rankOf(job) }));
  ranked.sort((a, b) => a.rank.map((value, index) => value - (b.rank[index] ?? 0)).find(Boolean) ?? 0);
  return ranked.map(({ job }) => job);
}

/** One machine serves every job, so a job that asks for another version than the first may fail for that alone. */
export function noteOtherVersions(jobs: readonly PlannedJob[]): void {
  const versions = new Map<string, string>();
  for (const job of jobs) {
    for (const action of job.written.filter((step) => kindOfAction(step.uses) === 'toolchain' && versionOf(step))) {
      const [name, version] = [actionName(action.uses), versionOf(action)];
      if (!versions.has(name)) versions.set(name, version);
      if (versions.get(name) !== version)
        for (const step of job.steps) step.lacks ??= `its job gives ${name} the version ${version}`;
    }
  }
}
