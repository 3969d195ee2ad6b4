import { clipLines, keepStart } from './clip.js';
import { count } from './format.js';
import { isNoise, NOISE } from './output-lines.js';
import { RANK, rankLines, type RankedLine } from './output-ranks.js';

/** Output up to this length is left alone. Test output grows past it only for what its failures say. */
const SHORT = 3000;
const LEAST_TO_FOLD = 20;
const MAX_LINE = 2000;
const MAX_NAME = 400;
const MAX_UNFOLDED_GAP = 30;
const EARLIER_NOTE = /^\[… (?:(over |about )?([\d,]{1,15}) (line|byte)s?) left out(?:: ([\w ,]+))? …\]$/;

function isTestOutput(lines: RankedLine[]): boolean {
  const amount = (isMeant: (line: RankedLine) => boolean): number => lines.filter(isMeant).length;
  if (amount(({ kind }) => kind === 'passes') >= LEAST_TO_FOLD) return true;
  return amount(({ kind }) => kind === 'summary') > 0 && amount(({ kind }) => isNoise(kind)) >= LEAST_TO_FOLD;
}

/** Says what `gap` held. The notes of an earlier cut are added in. */
function noteOn(gap: RankedLine[]): string {
  const held = new Set<string>();
  let [lines, over] = [0, ''];
  for (const { text, kind, rank } of gap) {
    const [note, vague, amount, unit, kinds] = EARLIER_NOTE.exec(text) ?? [];
    lines += unit === 'line' ? Number(amount?.replaceAll(',', '')) : 1;
    if (vague) over = 'over ';
    if (note) for (const earlier of (kinds ?? 'other output').split(', ')) held.add(earlier);
    else if (isNoise(kind)) held.add(kind);
    else if (kind === 'failure' && rank <= RANK.name) held.add('more failures');
    else if (kind !== 'filler' && text.trim()) held.add('other output');
  }
  const kinds = [...NOISE, 'more failures', 'other output'].filter((kind) => held.has(kind)).join(', ');
  return `[… ${over}${count(lines, 'line')} left out${kinds && kinds !== 'other output' ? `: ${kinds}` : ''} …]`;
}

function inPlaceOf(gap: RankedLine[]): string[] {
  if (gap.reduce((sum, { text }) => sum + text.length + 1, 0) <= MAX_UNFOLDED_GAP) return gap.map(({ text }) => text);
  const said = gap.filter(({ kind, text }) => (kind === 'filler' ? EARLIER_NOTE.test(text) : text.trim()));
  return said.length > 1 || said.some(({ kind }) => kind !== 'filler') ? [noteOn(gap)] : said.map(({ text }) => text);
}

function withNoteInEachGap(lines: RankedLine[], kept: Set<RankedLine>): string {
  const shown: string[] = [];
  let gap: RankedLine[] = [];
  const endGap = (): void => {
    shown.push(...inPlaceOf(gap));
    gap = [];
  };
  for (const line of lines) {
    if (kept.has(line)) {
      endGap();
      shown.push(line.text);
    } else gap.push(line);
  }
  endGap();
  return shown.join('\n');
}

function withOneNote(lines: RankedLine[], kept: Set<RankedLine>): string {
  const gap = lines.filter((line) => !kept.has(line));
  const shown = lines.filter((line) => kept.has(line)).map(({ text }) => text);
  return [...shown, ...(gap.length > 0 ? [noteOn(gap)] : [])].join('\n');
}

/** How many of the first of `wanted` can be shown in `limit` characters. */
function mostThatFit(wanted: RankedLine[], limit: number, show: (kept: RankedLine[]) => string): number {
  let [fits, tooMany] = [0, Math.min(wanted.length, limit) + 1];
  for (let tried = tooMany - 1; tried > fits; tried = Math.floor((fits + tooMany) / 2)) {
    if (show(wanted.slice(0, tried)).length <= limit) fits = tried;
    else tooMany = tried;
  }
  return fits;
}

function clipLongLines(lines: RankedLine[], limit: number): void {
  const share = Math.max(limit / 4, limit / lines.length - 60, 40);
  for (const line of lines) {
    const longest = 2 * Math.floor(Math.min(share, line.kind === 'failure' ? MAX_NAME : MAX_LINE) / 2);
    if (line.text.length > longest + 40) line.text = clipLines(line.text, longest);
  }
}

function fit(lines: RankedLine[], limit: number, isTests: boolean): string {
  const ranked = lines.filter(({ rank }) => rank !== RANK.folded).sort((a, b) => a.rank - b.rank);
  const show = (kept: RankedLine[]): string => withNoteInEachGap(lines, new Set(kept));
  let wanted = ranked;
  if (isTests) {
    const hasFailure = lines.some(({ kind }) => kind === 'failure');
    const isNeeded = (line: RankedLine): boolean =>
      line.isOfFailure || line.rank < RANK[hasFailure ? 'error' : 'other'];
    const [needed, rest] = [ranked.filter(isNeeded), ranked.filter((line) => !isNeeded(line))];
    const extra = mostThatFit(rest, SHORT, (kept) => show([...needed, ...kept]));
    wanted = [...needed, ...rest.slice(0, extra)].sort((a, b) => a.rank - b.rank);
  }
  const most = mostThatFit(wanted, limit, show);
  if ((wanted[most]?.rank ?? Infinity) > RANK.name && (most > 0 || wanted.length === 0))
    return show(wanted.slice(0, most));
  // Notes between the lines would take the place of names.
  const showBriefly = (kept: RankedLine[]): string => withOneNote(lines, new Set(kept));
  const names = mostThatFit(wanted, limit, showBriefly);
  return names > 0 ? showBriefly(wanted.slice(0, names)) : (wanted[0]?.text.trim() ?? '');
}

/**
 * A program's output in at most `limit` characters, in its own order. Failing names are kept first, with the summary,
 * then their messages, then the two ends. Long test output is folded even if it fits; anything else that fits is
 * untouched. Redact first: a cut could split a secret.
 */
export function cutOutput(text: string, limit: number): string {
  if (text.length <= Math.min(limit, SHORT)) return text.toWellFormed();
  if (limit < 1) return '';
  const lines = rankLines(text);
  const isTests = isTestOutput(lines);
  if (text.length <= limit && !isTests) return text.toWellFormed();
  clipLongLines(lines, limit);
  return keepStart(fit(lines, Math.floor(limit), isTests), Math.floor(limit)).toWellFormed();
}
