// How the model's words are set apart from the harness's, where a block quote would be in the way.
import type { Proposal } from '../proposal/proposal.js';
import { keepStart } from '../text/clip.js';
import { quoted, unquoted } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { rewrite, spansOf } from '../text/markdown-tree.js';
import { withoutAttestations } from './attestations.js';

const MAX_SHORT_REPLY = 500;
const MAX_TEMPLATE = 60_000;
export const TEMPLATE_LEAD = "In the agent's words, following this repository's template:";
const PASSED_MARK = /(?:✅|:white_check_mark:)\uFE0F?/gu;
const LEADING_PASSED_MARK = new RegExp(`^([\\s>#*_+-]{0,20}?)(?:${PASSED_MARK.source} *)+`, 'gmu');
const HARNESS_HEADING =
  /^[# *_]+(?:Checks|Packages|Files changed(?: by the latest run)?|Worth a second look)(?=[# *_]*$)/gim;

/** One short line follows a label. More could hold a line that passes for the harness's, so it is quoted. */
export function agentReply(text: string, limit: number): string {
  const line = text.trim();
  const isShort = /^.+$/.test(line) && line.length <= Math.min(limit, MAX_SHORT_REPLY);
  const isPlain = !/^[#>]|[✅❌⚠]|:white_check_mark:/u.test(line);
  return (isShort && isPlain && unquoted(`**Agent:** ${line}`)) || quoted(text, limit);
}

/** A filled template loses its hints, which are HTML comments, and the ticks that only a person can give. */
export function summaryOf({ summary, followsTemplate }: Pick<Proposal, 'summary' | 'followsTemplate'>): string {
  if (!followsTemplate) return summary;
  const text = keepStart(withoutInvisibleCharacters(summary), MAX_TEMPLATE).replace(/\r\n?/g, '\n');
  const withoutHints = rewrite(text, spansOf(text, ['html']), (html) => html.replace(/<!--[^]*?-->/g, ''));
  return withoutAttestations(withoutHints).trim();
}

/** At top level, where a repository's own checks look for its headings and boxes. The ✅ stays the harness's alone. */
export function filledTemplate(summary: string, limit: number): string | undefined {
  const text = keepStart(summary, limit)
    .replace(LEADING_PASSED_MARK, '$1')
    .replace(PASSED_MARK, '✓')
    .replace(HARNESS_HEADING, "$& (in the agent's words)");
  const words = unquoted(text);
  return words && paragraphs(TEMPLATE_LEAD, words, '---');
}
