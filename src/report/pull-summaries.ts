// The agent's summaries in a pull request's body, and the line that closes its issue.
import { writeMarker, type PullRecord } from '../github/markers.js';
import type { Proposal } from '../proposal/proposal.js';
import { quoted } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';
import { section } from '../text/markdown.js';
import { filledTemplate, summaryOf, TEMPLATE_LEAD } from './agent-words.js';
import { withoutAttestations } from './attestations.js';
import { blockPattern, digestsOf, isAmong, withoutDelimiters, withoutPieces } from './body-blocks.js';
import { MAX_BODY } from './run-status.js';

export const MAX_SUMMARY = 8000;
export const MAX_TEMPLATE = 20_000;
/** As earlier releases quoted them, which kept no digests. In a filled template a person's words could not be told apart. */
const UNRECORDED = /^### (What changed and why|Added in \w+)\n\nIn the agent's words:\n\n(>.*\n?)+/gm;

type Words = Pick<Proposal, 'summary' | 'followsTemplate'>;

export function summarySection(words: Words, heading: string, limit: number): string | undefined {
  const text = withoutDelimiters(quoted(summaryOf(words), limit));
  return section(heading, text && `In the agent's words:\n\n${text}`);
}

export function firstSummary(words: Words, limit: number): string | undefined {
  const template = words.followsTemplate && filledTemplate(summaryOf(words), limit);
  return template ? withoutDelimiters(template) : summarySection(words, 'What changed and why', limit);
}

export const summaryDigests = (text: string, { summaries }: Pick<PullRecord, 'summaries'>): string =>
  summaries ?? digestsOf(...(text.match(UNRECORDED) ?? []));

/** What a person has written or edited among the summaries stays. */
export function withOneSummary(text: string, record: PullRecord, summary: string): { text: string; summaries: string } {
  const followsTemplate = text.includes(TEMPLATE_LEAD) && /^#+ /m.test(summary);
  const room = MAX_BODY - text.length - writeMarker(record).length * 2;
  const limit = Math.max(500, Math.min(followsTemplate ? MAX_TEMPLATE : MAX_SUMMARY, room / 2));
  const words = firstSummary({ summary, followsTemplate }, limit) ?? '';
  const status = blockPattern('status').exec(text);
  const start = status ? status.index + status[0].length : 0;
  const end = Math.max(start, blockPattern('checks').exec(text)?.index ?? text.length);
  const wasOurs = isAmong(summaryDigests(text, record));
  // The harness unticks what only a person can attest, so such a tick is a person's.
  const isAttested = (piece: string): boolean => withoutAttestations(piece) !== piece;
  const theirs = withoutPieces(text.slice(start, end), (piece) => wasOurs(piece) && !isAttested(piece));
  return { text: paragraphs(text.slice(0, start), words, theirs, text.slice(end)), summaries: digestsOf(words) };
}

export const issueLine = (issue: number, closes: boolean): string =>
  closes ? `Closes #${issue}` : `Part of #${issue}`;

export function withIssueLine(text: string, issue: number, closes: boolean): string {
  return text.replace(new RegExp(`^${issueLine(issue, !closes)}(?!\\d)`, 'm'), issueLine(issue, closes));
}
