// What a release wrote must open whole in every later one. Never edit these samples: a new version gets a new folder.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { parseLedger } from '../../src/action/ledger.js';
import { readMarker } from '../../src/github/markers.js';
import { EMPTY_SUMMARY, withEvent } from '../../src/journal/summary.js';
import { proposalOf } from '../../src/report/commit-message.js';
import { loadProposal, PROPOSAL_VERSION } from '../../src/proposal/proposal.js';
import { readTranscript } from '../../src/journal/transcript.js';
import { loadSettings } from '../../src/settings/load.js';
import { verdictOf } from '../../src/verify/verdict/verdict.js';

describe('version 1', () => {
  const sample = (name: string): string => path.join(import.meta.dirname, 'version-1', name);
  const textOf = (name: string): string => fs.readFileSync(sample(name), 'utf8');
  const stored = JSON.parse(textOf('proposal.json')) as Record<string, unknown>;

  test('a proposal', () => {
    const { evidence, version: _, sha256: __, ...rest } = stored;
    const { after, before } = evidence as { after: object[]; before: object[] };
    const proposal = loadProposal(sample('proposal.json'));
    expect(proposal).toMatchObject({
      ...rest,
      version: PROPOSAL_VERSION,
      evidence: { checks: [{ head: after[0], withoutFix: before }] },
    });
    expect(verdictOf(proposal).verification).toBe('fail_then_pass');
  });

  test("a transcript adds up to its run's notes", () => {
    const { events, damaged } = readTranscript(sample('transcript.jsonl'));
    expect([damaged, events.reduce(withEvent, EMPTY_SUMMARY)]).toMatchObject([0, stored.notes]);
  });

  test.each([
    'comment.txt',
    'pull-request.txt',
    'pull-request-with-ci.txt',
    'review.txt',
    'finding.txt',
    'diagnosis.txt',
  ])('the marker in %s', (name) => {
    const written = Buffer.from(textOf(name).split(' ')[2] ?? '', 'base64url').toString();
    expect(readMarker(textOf(name))).toMatchObject(JSON.parse(written) as Record<string, unknown>);
  });

  test("the day's spending", () => {
    expect(parseLedger(textOf('spending.txt'))).toEqual(JSON.parse(textOf('spending.txt')).runs);
  });

  test("a commit's trailer", () => {
    expect(proposalOf(textOf('commit.txt'))).toBe(stored.id);
  });

  test('a settings file', () => {
    expect(loadSettings(textOf('agent.yml'), {}, 'lint-debt')).toMatchObject({
      setup: ['npm ci'],
      verify: ['npm run lint', 'npm test'],
      max_cost_usd: 2,
    });
  });
});

test.each([2, 3])('version %d of the proposal', (version) => {
  const file = path.join(import.meta.dirname, `version-${version}`, 'proposal.json');
  const { sha256: _, ...stored } = JSON.parse(fs.readFileSync(file, 'utf8')) as Record<string, unknown>;
  const proposal = loadProposal(file);
  expect(proposal).toMatchObject({ ...stored, version: PROPOSAL_VERSION });
  expect(verdictOf(proposal).proof.map(({ test }) => test?.name)).toEqual(['counts the last page']);
});
