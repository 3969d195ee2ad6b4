// Accounts for every job and step of CI: it ran, or it did not and why.
import { oneLine, takeWithin } from '../text/clip.js';
import { defuseInline, withoutClosingKeywords } from '../text/defuse.js';
import { count, paragraphs } from '../text/format.js';
import { bullets, details } from '../text/markdown.js';
import type { Evidence, StepAccount } from '../verify/evidence.js';
import { listed, span } from './test-failures.js';

const WHOLE_JOB = 'the whole job';
const MAX_FOLD_LENGTH = 16_000;

const OUTCOMES: Record<StepAccount['outcome'], string> = {
  passed: 'Passed',
  failed: 'Failed',
  ignored: 'Failed, which CI ignores (`continue-on-error`)',
  kept: 'Only fetches, so the result from the base was kept',
  cannot_work: 'Cannot work here',
  not_run: 'Not run',
};

function because(reason = ''): string {
  const parts = oneLine(reason, 260).split(/`([^`]+)`/);
  return reason && `, because ${parts.map((part, index) => (index % 2 ? span(part) : defuseInline(part))).join('')}`;
}

/** `ci.yml, job test` for a job of a workflow. */
const shortSource = (source: string): string => source.replace('.github/workflows/', '');

function grouped(
  steps: readonly StepAccount[],
  keyOf: (step: StepAccount) => string,
): [StepAccount, ...StepAccount[]][] {
  const groups = new Map<string, [StepAccount, ...StepAccount[]]>();
  for (const step of steps) groups.set(keyOf(step), [...(groups.get(keyOf(step)) ?? []), step] as [StepAccount]);
  return [...groups.values()];
}

/** What CI may still hold against a change that the verdict accepts: a line for each job. */
export function checksNotRun({ steps = [], leftOut = [] }: Evidence): string | undefined {
  const lines = grouped(
    steps.filter(({ mayCheck }) => mayCheck),
    ({ source }) => source,
  ).map(([first, ...more]) => {
    const others = more.length > 0 ? ` Nor did ${count(more.length, 'more step')} of that job.` : '';
    const job = first.source === first.command ? '' : ` in ${span(shortSource(first.source))}`;
    return `${span(first.command, 80)}${job}${because(first.reason)}.${others}`;
  });
  const stored = leftOut.map(({ command, reason }) => `${span(command)}${because(reason)}.`);
  return listed("CI's checks that did not judge this change:", [...lines, ...stored]);
}

function describeJob(steps: [StepAccount, ...StepAccount[]], length: number): string {
  const lines = grouped(steps, ({ outcome, reason }) => `${outcome} ${reason}`).map((same) => {
    const commands = [
      ...new Set(same.map(({ command }) => (command === WHOLE_JOB ? command : span(command, length)))),
    ].join(', ');
    return `${OUTCOMES[same[0].outcome]}${because(same[0].reason)}: ${commands}`;
  });
  return `${span(shortSource(steps[0].source))}\n\n${bullets(lines)}`;
}

export function stepsFold({ steps = [] }: Evidence): string | undefined {
  if (
    steps.every(({ source }) => !source.startsWith('.')) &&
    steps.every(({ outcome }) => /^(passed|failed)$/.test(outcome))
  )
    return undefined;
  const jobs = grouped(steps, ({ source }) => source);
  const fits = (texts: string[]): boolean => texts.join('\n\n').length <= MAX_FOLD_LENGTH;
  const versions = [120, 40].map((length) => jobs.map((job) => describeJob(job, length)));
  const shown = takeWithin(versions.find(fits) ?? versions[1] ?? [], MAX_FOLD_LENGTH, ({ length }) => length);
  const ran = steps.filter(({ outcome }) => /^(passed|failed|ignored)$/.test(outcome)).length;
  const rest =
    jobs.length > shown.length &&
    `There is no room for ${count(jobs.length - shown.length, 'more job')}: see \`patchbay doctor\`.`;
  return details(
    `Every job and step: ${ran} of ${steps.length} ran with the change`,
    withoutClosingKeywords(paragraphs(...shown, rest)),
  );
}
