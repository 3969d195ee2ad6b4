// What the checks showed, in words.
import type { Proposal } from '../proposal/proposal.js';
import { oneLine, takeWithin } from '../text/clip.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { duration, paragraphs } from '../text/format.js';
import { code, details, table } from '../text/markdown.js';
import { hasFailed, lacksDependencies, verificationOf, type CheckResult, type Evidence } from '../verify/evidence.js';

import { outputBlock } from './output-block.js';

const OUTPUT_BUDGET = 9000;

export function isReady({ stop, evidence }: Proposal): boolean {
  return stop.reason === 'finished' && verificationOf(evidence) !== 'failed';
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
