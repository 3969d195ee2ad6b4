// Thousands of unmatched brackets, stars or quote marks keep the parser busy for minutes, and anyone can post them.
// The work is estimated from the text alone, so a busy machine reads just what an idle one does.
// The unit is about a microsecond, and each weight was measured on the slowest text of its kind.

const MAX_FOR_ONE_TEXT = 1_500_000;
/** A page or so of ordinary text, which no number of tangled ones can crowd out. */
const ALWAYS_AFFORDABLE = 5000;

const CONTAINER_MARKS = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])(?=[ \t]|$))*/;
/** Settled where they stand: `[INFO]`, a plain link or a comment. */
const HARMLESS = /!?\[[^[\]\\`<*]{0,300}\](?:\([^\s()[\]\\<]{0,500}\)|(?!\())|<!--[^<>]{0,500}-->/g;
/** As in `snake_case` and `a * b`. */
const NO_EMPHASIS = /(?<=[a-z\d])_+(?=[a-z\d])|(?<=[ \n])[*_]+(?=[ \n])/gi;

const countOf = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** Of finding the paragraphs, lists, quotes and code. */
export function blockCost(markdown: string): number {
  const lines = markdown.split(/\r\n?|\n/);
  let [marks, items, nesting, deepest] = [0, 0, 0, 0];
  for (const line of lines) {
    const prefix = CONTAINER_MARKS.exec(line)?.[0] ?? '';
    const opened = countOf(prefix, /[-+*.)]/g);
    marks += opened + countOf(prefix, />/g);
    items += opened;
    nesting += opened ** 2;
    if (opened > 0) deepest = Math.max(deepest, prefix.replaceAll('\t', '    ').length / 2);
  }
  const pieces = lines.length + marks;
  return markdown.length + 60 * pieces + 0.035 * pieces ** 2 + nesting + 10 * Math.min(deepest, items) * lines.length;
}

/** Of finding the links, emphasis, code and HTML in one paragraph. */
export function inlineCost(paragraph: string): number {
  const text = paragraph.replace(HARMLESS, ' ');
  // Each of these may send the parser to the paragraph's end and back.
  const searches = countOf(text, /!\[|\]\(|<[!?]|\\`/g) + new Set(text.match(/`+/g)).size;
  const emphasis = countOf(paragraph.replace(NO_EMPHASIS, ''), /[*_]/g);
  const passes = 0.3 * searches + 0.01 * countOf(text, /[[\]]/g) + 0.002 * emphasis;
  const marks = countOf(paragraph, /[*_[\]`<&\\!]/g);
  return passes * paragraph.length + 0.1 * emphasis ** 2 + 10 * marks + 0.002 * marks ** 2;
}

/** The parsing that a number of texts may cost together. */
export class ParseAllowance {
  constructor(private left = 2 * MAX_FOR_ONE_TEXT) {}

  /** For a part of the prompt with room for so many characters. */
  static forSection(characters: number): ParseAllowance {
    return new ParseAllowance(MAX_FOR_ONE_TEXT + 50 * characters);
  }

  /** No text gets more than half of what is left, so that costly ones leave room for cheaper ones. */
  spend(cost: number): boolean {
    if (cost > Math.max(ALWAYS_AFFORDABLE, Math.min(MAX_FOR_ONE_TEXT, this.left / 2))) return false;
    this.left -= cost;
    return true;
  }
}
