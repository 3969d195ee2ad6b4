// The issue for a bug that a hunt has proved, and the account of the hunt.
import { writeMarker } from '../github/markers.js';
import type { PlacedFinding } from '../proposal/place-findings.js';
import type { Proposal } from '../proposal/proposal.js';
import { MAX_FINDING_SIZE } from '../proposal/review.js';
import { keepStart, oneLine } from '../text/clip.js';
import { defuseInline, defusePlain, quoted } from '../text/defuse.js';
import { count, paragraphs, shortSha } from '../text/format.js';
import { bullets, code, fenced, section } from '../text/markdown.js';
import { outputBlock } from './output-block.js';
import { raised, whereIs } from './review.js';
import { footer } from './run-status.js';

export function issueTitle(body: string): string {
  const [sentence = ''] = body.trim().split(/(?<=[.!?])\s|\n/);
  return oneLine(defusePlain(oneLine(sentence.replace(/\.$/, ''), 100)), 120) || 'A bug that Patchbay has reproduced';
}

export function issueBody(finding: PlacedFinding, proposal: Proposal, triggerPhrase: string, runUrl: string): string {
  const { proof } = finding;
  return paragraphs(
    writeMarker({ kind: 'finding', ...raised(finding, true), proposal: proposal.id }),
    "In the agent's words:",
    quoted(finding.body, MAX_FINDING_SIZE.body),
    `In ${whereIs(finding)}:`,
    fenced(keepStart(finding.quote, MAX_FINDING_SIZE.quote)),
    proof?.patch && section('The test', fenced(proof.patch, 'diff')),
    proof &&
      section(
        'Its output',
        paragraphs(
          `The harness ran ${code(proof.command)} twice at ${proposal.base}, and it failed both times. That shows what the code does, and not that it is wrong.`,
          outputBlock(proof.output, 3000),
        ),
      ),
    `To have it fixed, starting from this test, comment ${code(`${triggerPhrase} fix`)}. If you close this issue, it is not filed again.`,
    footer(proposal.notes, runUrl),
  );
}

export function huntHeadline(
  { base }: Proposal,
  filed: readonly { number: number; url: string; title: string }[],
  others: number,
  known: number,
): string {
  const parts = [
    `filed ${count(filed.length, 'issue')}.`,
    others > 0 && `Not filed: ${count(others, 'finding')}, below.`,
    known > 0 && `Filed before: ${count(known, 'finding')}.`,
  ];
  return paragraphs(
    `**Looked for bugs at ${shortSha(base)}:** ${parts.filter(Boolean).join(' ')}`,
    bullets(filed.map(({ number, url, title }) => `[#${number}](${url}) ${defuseInline(title.replaceAll('`', ''))}`)),
  );
}
