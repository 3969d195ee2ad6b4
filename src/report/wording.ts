// The parts that the pull request, the comment and the job summary have in common.
import type { Todo } from '../journal/events.js';
import type { RunSummary } from '../journal/summary.js';
import { promptSize } from '../model/catalog.js';
import { keepEnds, oneLine, takeWithin } from '../text/clip.js';
import { defuseInline, defusePlain, quoted, withoutClosingKeywords } from '../text/defuse.js';
import { count, dollars, duration, grouped, paragraphs } from '../text/format.js';
import { bullets, code, codeList, details, fenced, table } from '../text/markdown.js';
import { hasFailed, lacksDependencies, verificationOf, type CheckResult, type Evidence } from '../verify/evidence.js';
import { dropsTests, isCheckConfiguration, isTestFile } from '../verify/file-kinds.js';
import type { ChangedFile } from '../proposal/inspect.js';
import type { Proposal } from '../proposal/proposal.js';

export const LONGEST_BODY = 65_000;
const OUTPUT_BUDGET = 9000;

export function isReady({ stop, evidence }: Proposal): boolean {
  return stop.reason === 'finished' && verificationOf(evidence) !== 'failed';
}

export function titleOf(proposal: Proposal): string {
  return oneLine(defusePlain(oneLine(proposal.title, 200)), 240) || 'Changes by Patchbay';
}

/** Text from a program or a server, as a block that cannot act or break out. */
export function outputBlock(output: string, limit: number): string {
  return fenced(withoutClosingKeywords(keepEnds(output.trim(), limit)) || '(no output)');
}

export function verdict(proposal: Proposal, wasRebased = false): string {
  const { evidence, withheld } = proposal;
  const isOtherTree = evidence.after.length > 0 && (wasRebased || withheld.length > 0);
  const neverRan = [evidence.before, evidence.after].every((results) => results.some(lacksDependencies));
  return [
    outcomeOfChecks(proposal),
    isOtherTree && 'They ran on a different tree from the one published: see below.',
    neverRan &&
      'It looks as if dependencies are missing: install them in an earlier step of the workflow, or in `setup`.',
  ]
    .filter(Boolean)
    .join(' ');
}

function outcomeOfChecks({ evidence, stop }: Proposal): string {
  const wasFailing = evidence.testFiles.length === 0 && evidence.before.some(hasFailed);
  switch (verificationOf(evidence)) {
    case 'fail_then_pass':
      return wasFailing
        ? '✅ The checks were failing before this change, and pass with it.'
        : "✅ The checks fail with only this change's tests applied, and pass with all of it.";
    case 'passed':
      return evidence.before.length > 0
        ? '✅ The checks pass. They also pass without the change, so they do not show that it fixes anything.'
        : '✅ The checks pass.';
    case 'failed':
      return `❌ The checks fail.${wasFailing ? ' They were already failing before this change.' : ''}`;
    case 'none':
      return `⚠️ No checks were run, so this change is untested.${stop.reason === 'finished' ? ' Name them in the `verify` setting.' : ''}`;
  }
}

export function whyStopped({ stop, files }: Proposal): string | undefined {
  if (stop.reason === 'finished') return undefined;
  const [first = '', ...rest] = stop.detail.split('\n');
  return paragraphs(
    stop.reason === 'error' && files.length === 0 ? '❌ **The run failed.**' : '⚠️ **The run stopped early.**',
    quoted(first, 1500),
    rest.length > 0 && outputBlock(rest.join('\n'), 3000),
  );
}

function cell(result: CheckResult | undefined): string {
  if (!result) return 'not run';
  const outcome = result.timedOut
    ? '❌ timed out'
    : hasFailed(result)
      ? `❌ failed (${result.exitCode === null ? 'killed' : `exit ${result.exitCode}`})`
      : '✅ passed';
  return `${outcome} in ${duration(result.ms)}`;
}

export function checksTable({ before, after, testFiles }: Evidence): string {
  if (after.length === 0) return '';
  const heading = testFiles.length > 0 ? 'Before, with only the new tests' : 'Before';
  const rows = after.map((result, index) => [
    withoutClosingKeywords(code(result.command, 160)),
    cell(before[index]),
    cell(result),
  ]);
  const failing = after.filter(hasFailed);
  const shown = (failing.length > 0 ? failing : before.filter(hasFailed)).slice(0, 3);
  const outputs = shown.map(({ command, output }) => {
    const block = outputBlock(
      `$ ${oneLine(command, 200)}\n${output}`,
      OUTPUT_BUDGET / (failing.length > 0 ? shown.length : 3),
    );
    return failing.length > 0 ? block : details('The failure before the change', block);
  });
  return paragraphs(
    table(
      ['Check', heading, 'After'],
      takeWithin(rows, 6000, (row) => row.join().length),
    ),
    ...outputs,
  );
}

export function fileList(files: readonly ChangedFile[]): string {
  const describe = ({ path, before, after, renamedFrom }: ChangedFile): string => {
    if (renamedFrom) return `${code(path, 120)} (moved from ${code(renamedFrom, 120)})`;
    const kind = !before ? 'new' : !after ? 'deleted' : before.mode !== after.mode ? 'mode changed' : '';
    return code(path, 120) + (kind && ` (${kind})`);
  };
  return withoutClosingKeywords(bullets(files.filter(({ renamedTo }) => !renamedTo).map(describe), 20));
}

/** What a reviewer might miss in the diff, or could not know from it. */
export function secondLook(proposal: Proposal, files: readonly ChangedFile[], wasRebased: boolean): string {
  const { evidence, withheld, notes } = proposal;
  const checks = evidence.after.map(({ command }) => command);
  const about = (text: string, test: (file: ChangedFile) => unknown): string[] => {
    const paths = files.filter(test).map(({ path }) => path);
    return paths.length > 0 ? [`${text}: ${codeList(paths, 6)}.`] : [];
  };
  const cause = wasRebased
    ? 'the branch moved and the change was rebased onto it'
    : withheld.length > 0 && 'files were withheld';
  const isDifferent = cause && checks.length > 0 && files.length > 0;
  const items = [
    ...withheld
      .slice(0, 12)
      .map(({ path, reason }) => `**Withheld** ${code(path, 120)}: ${defuseInline(oneLine(reason, 150))}.`),
    ...(withheld.length > 12 ? [`${count(withheld.length - 12, 'more file')} withheld.`] : []),
    ...(isDifferent
      ? [`**The tree published is not the tree checked**, because ${cause}. The checks were not run again.`]
      : []),
    ...about('**Tests deleted**', (file) => isTestFile(file.path) && !file.after && !isTestFile(file.renamedTo ?? '')),
    ...about(
      '**Tests removed or skipped** in',
      (file) => file.before && file.after && dropsTests(file.oldText, file.newText),
    ),
    ...about('**Check configuration changed**', (file) => isCheckConfiguration(file.path, checks)),
    ...about('Symbolic links added or changed', (file) => file.after?.mode === '120000'),
    ...about('Binary files added or changed', (file) => file.newText.slice(0, 8000).includes('\0')),
    ...notes.notices.slice(0, 8).map((notice) => defuseInline(oneLine(notice, 400))),
    ...(notes.sandboxed ? [] : ['Commands and checks ran **unsandboxed** (`sandbox: none`).']),
  ];
  return withoutClosingKeywords(bullets(items));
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

export const CI_WAITS =
  'This was pushed with `GITHUB_TOKEN`, so CI waits until someone with write access approves its runs ' +
  '(on Enterprise Server they do not start). Pass a GitHub App token as `github_token` to start CI at once.';
