// What the harness saw when it ran a test that was written to reproduce an issue.
import type { Proposal } from '../proposal/proposal.js';
import { paragraphs, shortSha } from '../text/format.js';
import { code, fenced, section } from '../text/markdown.js';
import type { Reproduction, WhyNotReproduced } from '../verify/verdict/reproduction.js';
import { hasPassed, isLint } from '../verify/verdict/runs.js';
import { commandSpan, listed, testNameText } from './test-failures.js';
import { outputBlock } from './output-block.js';

const MAX_OUTPUT = 4000;

const WHY_NOT: Record<WhyNotReproduced, string> = {
  not_checked: 'The test was not run, or not with what it depends on.',
  passes: 'The checks ran with the test, and it did not fail.',
  not_run: 'The checks did not run the test.',
  not_loaded: 'The test did not build, load or finish.',
  unsteady: 'The test failed once and passed once.',
  fails_anyway: 'The check fails without the test too, and does not say which tests fail.',
};

/** The test as a patch, or why it cannot be shown. Neither, if none was written. */
export interface ShownTest {
  patch?: string;
  problem?: string;
}

export function reproductionHeadline(
  { base }: Proposal,
  result: Reproduction,
  { patch, problem }: ShownTest,
  triggerPhrase: string,
): string {
  if (!result.isReproduced) {
    const why = patch || problem ? WHY_NOT[result.why] : 'No test was written.';
    return `**It could not be reproduced at ${shortSha(base)}.** ${why}`;
  }
  const names = result.failures.map(({ test, run }) =>
    test ? testNameText(test) : `${commandSpan(run)}, which passes without it`,
  );
  return paragraphs(
    listed(`**Reproduced at ${shortSha(base)}.** With the test below, this ran and failed:`, names),
    patch && `Nothing was pushed. To have it fixed, starting from this test, comment ${code(`${triggerPhrase} fix`)}.`,
  );
}

export function testAndOutput({ evidence }: Proposal, result: Reproduction, { patch, problem }: ShownTest): string {
  const runs = evidence.checks.filter((check) => !isLint(check)).map(({ head }) => head);
  const [failure] = result.isReproduced ? result.failures : [];
  const run = failure?.run ?? runs.find((one) => !hasPassed(one)) ?? runs.at(-1);
  return paragraphs(
    section('The test', patch ? fenced(patch, 'diff') : problem ? `It is not shown. ${code(problem)}` : ''),
    // The test's own message is not lost among the output of a whole suite.
    run && section('Its output', outputBlock(`$ ${run.command}\n${failure?.test?.message ?? run.output}`, MAX_OUTPUT)),
  );
}
