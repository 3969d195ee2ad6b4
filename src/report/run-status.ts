// How a run went: the parts that its comment and its pull request share.
import type { Todo } from '../journal/events.js';
import type { RunSummary } from '../journal/summary.js';
import { promptSize } from '../model/catalog.js';
import type { Proposal } from '../proposal/proposal.js';
import { oneLine } from '../text/clip.js';
import { defuseInline, quoted } from '../text/defuse.js';
import { count, dollars, grouped, paragraphs } from '../text/format.js';
import { bullets, code } from '../text/markdown.js';
import { outputBlock } from './output-block.js';

/** GitHub refuses a comment or description of more than 65,536 characters. */
export const MAX_BODY = 65_000;

export function whyStopped({ stop, files }: Proposal): string | undefined {
  if (stop.reason === 'finished') return undefined;
  const [first = '', ...rest] = stop.detail.split('\n');
  return paragraphs(
    stop.reason === 'error' && files.length === 0 ? '❌ **The run failed.**' : '⚠️ **The run stopped early.**',
    quoted(first, 1500),
    rest.length > 0 && outputBlock(rest.join('\n'), 3000),
  );
}

export function checklist(todos: readonly Todo[]): string {
  const line = ({ text, status }: Todo): string =>
    `[${status === 'done' ? 'x' : ' '}] ${defuseInline(oneLine(text, 160))}${status === 'in_progress' ? ' (in progress)' : ''}`;
  return bullets(todos.map(line), 30);
}

export function footer({ model, costUsd, turns, tokens }: RunSummary, runUrl: string | undefined): string {
  const input = promptSize(tokens);
  const usage = `${count(input, 'token')} in (${Math.round((100 * tokens.cacheRead) / input)}% cached), ${grouped(tokens.output)} out`;
  const parts = [`Cost: ${dollars(costUsd)}`, ...(input > 0 ? [code(model, 80), count(turns, 'turn'), usage] : [])];
  return `<sub>${['Patchbay', ...parts, ...(runUrl ? [`[job log](${runUrl})`] : [])].join(' · ')}</sub>`;
}

export function totalFooter(costs: number[], runUrl: string | undefined): string {
  const total = costs.reduce((sum, cost) => sum + cost, 0);
  const cost = `Cost: ${dollars(total)} in total, for the ${costs.length} runs that wrote this description`;
  return `<sub>${['Patchbay', cost, ...(runUrl ? [`[latest job log](${runUrl})`] : [])].join(' · ')}</sub>`;
}

export const CI_WAITS =
  'This was pushed with `GITHUB_TOKEN`, so CI waits until someone with write access approves its runs ' +
  '(on Enterprise Server they do not start). Pass a GitHub App token as `github_token` to start CI at once.';

export const CI_DOES_NOT_START =
  'This was pushed with `GITHUB_TOKEN`, so workflows that run only on a push do not start. ' +
  'Pass a GitHub App token as `github_token` to start them.';
