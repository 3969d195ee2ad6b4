// The runs behind a verdict as a table, with their logs folded.
import { oneLine, takeWithin } from '../text/clip.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { count, duration, grouped, paragraphs } from '../text/format.js';
import { details, table } from '../text/markdown.js';
import type { CheckEvidence, CheckRun, Evidence } from '../verify/evidence.js';
import { hasPassed } from '../verify/verdict/runs.js';
import { commandSpan, span, withoutFix } from './test-failures.js';
import { outputBlock } from './output-block.js';
import { stepsFold } from './steps.js';

const OUTPUT_BUDGET = 9000;
const MAX_TABLE = 6000;
const MAX_LOGS = 3;

interface Column {
  heading: string;
  /** Ends the words "Output …". */
  where: string;
  runOf: (check: CheckEvidence) => CheckRun | undefined;
}

function outcome(run: CheckRun): string {
  if (run.timedOut) return 'timed out';
  if (hasPassed(run)) return 'passed';
  return `failed (${run.exitCode === null ? 'killed' : `exit ${run.exitCode}`})`;
}

function cell(run: CheckRun | undefined, head: CheckRun): string {
  if (!run) return 'not run';
  const { passed = 0, failed = 0, skipped = 0 } = run.counts ?? {};
  const tests = [
    count(passed + failed + skipped, 'test'),
    failed > 0 && `${grouped(failed)} failing`,
    skipped > 0 && `${grouped(skipped)} skipped`,
  ];
  const part = run.command === head.command ? '' : 'a selection ';
  return `${part}${outcome(run)} in ${duration(run.ms)}${run.counts ? `: ${tests.filter(Boolean).join(', ')}` : ''}`;
}

/** The failures with the change explain a verdict best, then those that it fixes. */
function logs({ checks }: Evidence, columns: Column[]): string[] {
  const failures = columns.map(({ where, runOf }) =>
    checks.flatMap((check) => runOf(check) ?? []).flatMap((run) => (hasPassed(run) ? [] : { where, run })),
  );
  const shown = failures.flat().slice(0, MAX_LOGS);
  return shown.map(({ where, run }) =>
    details(
      `Output ${where}`,
      outputBlock(`$ ${oneLine(run.command, 200)}\n${run.output}`, OUTPUT_BUDGET / Math.max(2, shown.length)),
    ),
  );
}

export function checksTable(evidence: Evidence): string {
  const { checks, change } = evidence;
  if (checks.length === 0) return stepsFold(evidence) ?? '';
  const base: Column = { heading: 'On the base', where: 'on the base', runOf: (check) => check.base };
  const proof: Column = {
    heading: 'Without the fix',
    where: withoutFix(change),
    runOf: (check) => check.withoutFix[0],
  };
  const head: Column = { heading: 'With the change', where: 'with the change', runOf: (check) => check.head };
  const retry: Column = { heading: 'Once more', where: 'of the second run', runOf: (check) => check.retry };
  const old: Column = {
    heading: "The base's tests on the change",
    where: "of the base's tests on the change",
    runOf: (check) => check.oldTests,
  };
  const columns = [base, proof, head, retry, old].filter(({ runOf }) => checks.some(runOf));
  const hasJobs = new Set(checks.map(({ source }) => source)).size > 1;
  const jobOf = ({ source = '' }: CheckEvidence): string =>
    hasJobs ? ` in ${span(source.replace(/^.*, job /, ''), 40)}` : '';
  const rows = checks.map((check) => [
    withoutClosingKeywords(commandSpan(check.head) + jobOf(check)),
    ...columns.map(({ runOf }) => cell(runOf(check), check.head)),
  ]);
  const shown = takeWithin(rows, MAX_TABLE, (row) => row.join().length);
  return paragraphs(
    table(['Check', ...columns.map(({ heading }) => heading)], shown),
    shown.length < rows.length && `${count(rows.length - shown.length, 'more check')} ran.`,
    ...logs(evidence, [head, old, proof]),
    stepsFold(evidence),
  );
}
