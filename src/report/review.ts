// The text of a review, of each finding in it, and of the comment about its run.
import { writeMarker, type ReviewRecord } from '../github/markers.js';
import type { PlacedFinding, PlacedReview } from '../proposal/place-findings.js';
import type { Proposal } from '../proposal/proposal.js';
import { MAX_FINDING_SIZE, type Raised } from '../proposal/review.js';
import { keepStart } from '../text/clip.js';
import { quoted } from '../text/defuse.js';
import { count, paragraphs, shortSha } from '../text/format.js';
import { bullets, code, codeList, details, fenced, section } from '../text/markdown.js';
import { agentReply } from './agent-words.js';
import { runWarnings } from './changed-files.js';
import { outputBlock } from './output-block.js';
import { MAX_BODY } from './run-status.js';

const MAX_OUTPUT = 3000;
const BRIEF_WORDS = 600;

const ON_BASE = {
  passes: 'and passes on the base.',
  fails: '**but also on the base**, so this change may not be the cause.',
  unknown: 'and cannot run on the base, as is usual for new code.',
};

/** `inline` is a comment on the code. `brief` is for where there is no room, and `terminal` cannot fold. */
type Form = 'inline' | 'listed' | 'brief' | 'terminal';

export function whereIs({ path, lines }: PlacedFinding): string {
  if (!lines) return code(path);
  return code(`${path}:${lines.first}${lines.last > lines.first ? `-${lines.last}` : ''}`);
}

function status({ proof }: PlacedFinding): string {
  if (!proof) return '**Not reproduced.** This is the agent’s reading, and no test backs it.';
  return `**Reproduced.** ${code(proof.command)}${proof.patch && ', with the test below,'} fails on this commit${proof.onBase ? `, ${ON_BASE[proof.onBase]}` : '.'}`;
}

/** A suggestion block replaces exactly the lines that the comment is on. */
function suggestion(finding: PlacedFinding, form: Form): string | undefined {
  const { replacement, lines, anchor, proof } = finding;
  if (replacement === undefined || form === 'brief' || replacement.length > 2 * MAX_FINDING_SIZE.suggestion)
    return undefined;
  const isOnLines = form === 'inline' && anchor?.first === lines?.first && anchor?.last === lines?.last;
  const lead = proof ? 'The test passes with this' : 'Suggested, and not tested';
  if (!isOnLines) return `${lead}, in place of ${whereIs(finding)}:\n\n${fenced(replacement)}`;
  // An empty block deletes the lines, where one with a blank line in it would leave that.
  return `${lead}:\n\n${replacement ? fenced(`${replacement}\n`, 'suggestion') : '```suggestion\n```'}`;
}

function evidence({ proof }: PlacedFinding, form: Form): string | undefined {
  if (!proof || form === 'brief') return undefined;
  const text = paragraphs(
    proof.patch && fenced(proof.patch, 'diff'),
    proof.tests.length > 0 && `Failing: ${codeList(proof.tests.map(({ name }) => name))}`,
    outputBlock(proof.output, MAX_OUTPUT),
  );
  return form === 'terminal' ? text : details(proof.patch ? 'The test and its failure' : 'The failure', text);
}

export function findingText(finding: PlacedFinding, form: Form): string {
  return paragraphs(
    form !== 'inline' && `#### ${whereIs(finding)}`,
    form !== 'inline' && form !== 'brief' && fenced(keepStart(finding.quote, MAX_FINDING_SIZE.quote)),
    status(finding),
    quoted(finding.body, form === 'brief' ? BRIEF_WORDS : MAX_FINDING_SIZE.body),
    suggestion(finding, form),
    evidence(finding, form),
  );
}

export function raised({ path, quote, proof }: PlacedFinding, withTest: boolean): Raised {
  const test = withTest && proof ? { command: proof.command, patch: proof.patch, tests: proof.tests } : undefined;
  return { path, quote, test };
}

export function inlineComment(finding: PlacedFinding): string {
  return paragraphs(writeMarker({ kind: 'finding', ...raised(finding, true) }), findingText(finding, 'inline'));
}

/** It never says that the change is good: finding nothing does not show that. */
export function reviewHeadline({ base, review, stop }: Proposal, { findings, leftOut }: PlacedReview): string {
  const proven = findings.filter(({ proof }) => proof).length;
  const kinds = [
    proven > 0 && `${proven} reproduced`,
    proven < findings.length && `${findings.length - proven} not reproduced`,
  ];
  const found =
    findings.length > 0
      ? `${count(findings.length, 'finding')}, ${kinds.filter(Boolean).join(' and ')}.`
      : `no ${review?.since ? 'new ' : ''}findings.`;
  const what = review?.since ? `what changed from ${code(shortSha(review.since))} to` : '';
  const part = stop.reason === 'finished' ? '' : 'part of';
  return [
    `**Reviewed ${[part, what, shortSha(base)].filter(Boolean).join(' ')}:** ${found}`,
    leftOut > 0 && `Left out, past the limit: ${count(leftOut, 'more finding')}.`,
    stop.reason !== 'finished' && 'The run stopped early, so there may be more.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** Whole findings while there is room, and then brief ones. `sizeOf` adds what else a whole one costs. */
export function listedFindings(
  findings: readonly PlacedFinding[],
  room: number,
  sizeOf: (finding: PlacedFinding) => number = () => 0,
): { text: string; whole: Set<PlacedFinding> } {
  let left = room - findings.reduce((sum, finding) => sum + findingText(finding, 'brief').length + 2, 0);
  const whole = new Set<PlacedFinding>();
  for (const finding of findings) {
    const size = findingText(finding, 'listed').length + sizeOf(finding);
    if (size > left) continue;
    left -= size;
    whole.add(finding);
  }
  return { text: paragraphs(...findings.map((one) => findingText(one, whole.has(one) ? 'listed' : 'brief'))), whole };
}

/** The findings that are not among `inline` are given here. */
export function reviewBody(
  headline: string,
  record: Omit<ReviewRecord, 'findings'>,
  findings: readonly PlacedFinding[],
  inline: readonly PlacedFinding[],
): string {
  const markerWith = (whole: ReadonlySet<PlacedFinding>): string =>
    writeMarker({
      ...record,
      findings: findings.map((one) => ({ ...raised(one, whole.has(one)), isInline: inline.includes(one) })),
    });
  const room = MAX_BODY - markerWith(new Set()).length - headline.length - 100;
  const others = findings.filter((finding) => !inline.includes(finding));
  const { text, whole } = listedFindings(
    others,
    room,
    (one) => writeMarker({ kind: 'finding', ...raised(one, true) }).length,
  );
  return paragraphs(markerWith(whole), headline, section('Not on a line of the diff', text));
}

export const nowFixed = (paths: readonly string[]): string =>
  `The ${paths.length > 1 ? 'proofs' : 'proof'} of ${count(paths.length, 'earlier finding')} now ${paths.length > 1 ? 'pass' : 'passes'}: ${codeList([...new Set(paths)])}.`;

export function reviewNotPosted(reason: string): string {
  return `The review could not be posted, so its findings are here. Check that the job has \`pull-requests: write\`. GitHub said: ${code(reason)}`;
}

/** The model's account, and what the harness has to add. The files of such a run are scratch, so none is withheld. */
export function runAccount(proposal: Proposal): string {
  return paragraphs(
    agentReply(proposal.summary, 4000),
    section('Worth a second look', bullets(runWarnings({ ...proposal, withheld: [] }))),
  );
}
