// What the checks showed, in words.
import type { Proposal } from '../proposal/proposal.js';
import { oneLine, takeWithin } from '../text/clip.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { duration, paragraphs } from '../text/format.js';
import { code, details, table } from '../text/markdown.js';
import type { CheckRun, Evidence } from '../verify/evidence.js';
import { hasPassed, verdictOf } from '../verify/verdict.js';

import { outputBlock } from './output-block.js';

const OUTPUT_BUDGET = 9000;

const hasFailed = (run: CheckRun): boolean => !hasPassed(run);

export function isReady(proposal: Proposal): boolean {
  return proposal.stop.reason === 'finished' && verdictOf(proposal).isReady;
}

export function verdict(proposal: Proposal, wasRebased = false): string {
  const words = {
    fail_then_pass: "✅ The checks fail with only this change's tests applied, and pass with all of it.",
    passed: '✅ The checks pass.',
    no_new_failures: '⚠️ Some tests fail, as they do without this change.',
    failed: '❌ The checks fail.',
    inconclusive: '⚠️ The checks cannot tell whether this change works.',
    none: '⚠️ No checks were run, so this change is untested.',
  }[verdictOf(proposal).verification];
  return wasRebased ? `${words} They ran on a different tree from the one published: see below.` : words;
}

function cell(result: CheckRun | undefined): string {
  if (!result) return 'not run';
  const outcome = result.timedOut
    ? '❌ timed out'
    : hasFailed(result)
      ? `❌ failed (${result.exitCode === null ? 'killed' : `exit ${result.exitCode}`})`
      : '✅ passed';
  return `${outcome} in ${duration(result.ms)}`;
}

export function checksTable({ checks, change: { testFiles } }: Evidence): string {
  const after = checks.map(({ head }) => head);
  const before = checks.flatMap(({ base, withoutFix }) => withoutFix[0] ?? base ?? []);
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
