import { expect, test } from '@jest/globals';
import type { PullRecord } from '../../src/github/markers.js';
import { block, digestsOf } from '../../src/report/body-blocks.js';
import { firstSummary, withOneSummary } from '../../src/report/pull-summaries.js';

const RECORD: PullRecord = { kind: 'pull', proposal: '', changes: [] };
const bodyWith = (words: string): string => [block('status', '✅'), words, block('checks', '')].join('\n\n');

test("an earlier release's quoted summaries are replaced, and a person's words stay", () => {
  const body = bodyWith("### What changed and why\n\nIn the agent's words:\n\n> Old.\n\n> Quoted by a person.");

  expect(withOneSummary(body, RECORD, 'New.').text).toBe(
    bodyWith("### What changed and why\n\nIn the agent's words:\n\n> New.\n\n> Quoted by a person."),
  );
});

test('what a person has attested in a template stays', () => {
  const words =
    firstSummary({ summary: '## Why\n\nOld.\n\n- [ ] I have signed the CLA', followsTemplate: true }, 1000) ?? '';

  const { text } = withOneSummary(
    bodyWith(words.replace('[ ]', '[x]')),
    { ...RECORD, summaries: digestsOf(words) },
    'New.',
  );

  expect(text).toMatch(/> New\.\n\n- \[x\] I have signed the CLA/);
  expect(text).not.toMatch(/Old|template/);
});
