import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { readMarker } from '../../src/github/markers.js';
import { EMPTY_SUMMARY } from '../../src/journal/summary.js';
import type { Proposal } from '../../src/proposal/proposal.js';
import { newPullBody, updatedPullBody, type BodyFacts } from '../../src/report/pull-body.js';
import { evidenceOf, exit } from '../support/evidence.js';
import { proposalWith, textFile } from '../support/proposals.js';

const ENTRY = { mode: '100644', oid: '' };

function round(number: number, paths: string[], fields: Partial<Proposal> = {}): BodyFacts {
  const proposal = proposalWith({
    summary: `Summary ${number}.`,
    files: [textFile('a.js')],
    notes: { ...EMPTY_SUMMARY, costUsd: number },
    ...fields,
  });
  return {
    proposal,
    files: paths.map((file) => ({ path: file, before: ENTRY, after: ENTRY, oldText: '', newText: '' })),
    mergeBase: proposal.base,
    commit: String(number).repeat(40),
    fingerprint: String(number),
    wasRebased: false,
    purpose: 'Closes #1',
    ciWaits: false,
    triggerPhrase: '/agent',
  };
}

const output = 'one\n\n<!-- /patchbay-checks -->\nlast line of the log';
const FIRST = round(1, ['a.js'], {
  evidence: evidenceOf({ head: exit(0), withoutFix: [exit(1, { output }), exit(1)] }),
});
const SECOND = round(2, ['a.js', 'b.js']);
const updated = (body: string, facts: BodyFacts): string => updatedPullBody(body, facts) ?? 'left alone';
const times = (text: string, part: string): number => text.split(part).length - 1;

test('the verdict comes first, then warnings, then the summary', () => {
  expect(newPullBody({ ...FIRST, wasRebased: true })).toMatch(
    /✅.*different tree[^]*Worth a second look[^]*Summary 1[^]*<details>/,
  );
});

test('a later round leaves one account, and no verdict of an earlier commit', () => {
  const body = updated(newPullBody(FIRST), SECOND);
  expect(body).toMatch(/untested[^]*Summary 1[^]*Summary 2[^]*`b.js`[^]*Cost: \$3\.00 in total/);
  expect(body).not.toMatch(/✅|npm test|last line of the log/);
  expect(['`a.js`', 'Cost:', 'Closes #1'].map((part) => times(body, part))).toEqual([1, 1, 1]);
});

test('a proposal that is published again changes nothing', () => {
  const first = newPullBody(FIRST);
  const second = updated(first, SECOND);
  expect(updated(first, FIRST)).toBe(first);
  expect(updated(second, SECOND)).toBe(second);
  expect(updatedPullBody(second, { ...FIRST, commit: SECOND.commit })).toBeUndefined();
});

test('what a person wrote stays, wherever it is', () => {
  const fence = '```\nmine\n```';
  const edited = `Above.\n\n${newPullBody(FIRST)}\n\nBelow.`
    .replace('<!-- /patchbay-status', `Inside.\n\n${fence}\n$&`)
    .replace('- `a.js`', '$&\n- In the list.')
    .replaceAll('\n', '\r\n');
  const body = updated(updated(edited, SECOND), round(3, ['a.js']));
  for (const part of ['Above.', 'Inside.', fence, '- In the list.', 'Below.', '$6.00'])
    expect(times(body, part)).toBe(1);
  expect(body).not.toContain('✅');
  expect(readMarker(body)).toMatchObject({ proposal: FIRST.proposal.id, changes: ['1', '2', '3'] });
});

test('the verdict is replaced although a delimiter was deleted', () => {
  const body = updated(newPullBody(FIRST).replace('<!-- /patchbay-status -->', ''), SECOND);
  expect([times(body, '✅'), times(body, 'untested')]).toEqual([0, 1]);
});

test('the verdict is replaced although the body is full', () => {
  const first = newPullBody(FIRST);
  const body = updated(
    `${first}\n\n${'x'.repeat(65_000 - first.length)}`,
    round(2, ['a.js'], { evidence: evidenceOf({ head: exit(1, { output: 'y '.repeat(4000) }) }) }),
  );
  expect([times(body, '✅'), times(body, '❌')]).toEqual([0, 1]);
  expect(body.length).toBeLessThanOrEqual(65_536);
});

test('a withheld file is pointed out until a later run changes it', () => {
  const first = newPullBody(round(1, ['a.js'], { withheld: [{ path: 'c.js', reason: 'it is protected' }] }));
  const second = updated(first, SECOND);
  expect(second).toContain('In an earlier run: **Withheld** `c.js`');
  expect(updated(second, round(3, ['c.js'], { files: [textFile('c.js')] }))).not.toContain('Withheld');
});

test('checks against another base than the merge base are pointed out', () => {
  expect(newPullBody({ ...FIRST, mergeBase: 'b'.repeat(40) })).toContain('the base was `aaaaaaa`');
});

test('a body of the first release is brought up to date', () => {
  const sample = fs.readFileSync(path.join(import.meta.dirname, '../formats/version-1/pull-request-body.txt'), 'utf8');
  const third = round(3, ['src/duration.js', 'NOTES.md']);
  const body = updated(`${sample.replace('<!-- /patchbay-status', 'Inside.\n$&')}\nBelow.`, third);
  expect(body).toMatch(
    /Closes #1[^]*untested[^]*CODEOWNERS[^]*Inside\.[^]*Added notes\.[^]*Below\.[^]*Summary 3[^]*\$3\.75 in total/,
  );
  expect(body).not.toMatch(/✅|❌|<\/?details>|package\.json|```/);
  for (const part of ['Cost:', 'Files changed', '`NOTES.md`', 'Worth a second look']) expect(times(body, part)).toBe(1);
  expect(updated(body, third)).toBe(body);
});
