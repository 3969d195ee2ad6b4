// Reads a title and a summary out of the model's answer.
import { paragraphs } from '../../text/format.js';

export interface Answer {
  title: string;
  summary: string;
}

const MAX_PREAMBLE = 300;
const HEADINGS = /^ {0,3}#{1,6}[ \t]+(\S.*)/gm;
const TITLE = /^ {0,3}#[ \t]+(\S.*)/m;
/** After one of these, a `#` line is code, hidden, or one section among others. */
const ENDS_PREAMBLE = /```|~~~|<!--|^ {0,3}#+[ \t]/m;

const headingText = (heading: string): string => heading.replace(/\s#+\s*$/, '').trim();
const comparable = (heading: string): string => heading.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const headingsOf = (text: string): string[] =>
  [...text.matchAll(HEADINGS)].map(([, heading = '']) => comparable(heading));

/** A `# Heading` at or near the start is the title, unless the pull request template has that heading. */
export function titledAnswer(answer: string, template = ''): Answer | undefined {
  const text = answer.replace(/\r\n?/g, '\n').trim();
  const match = TITLE.exec(text);
  if (!match || match.index > MAX_PREAMBLE) return undefined;
  const [line, heading = ''] = match;
  const preamble = text.slice(0, match.index).trim();
  if (ENDS_PREAMBLE.test(preamble) || headingsOf(template).includes(comparable(heading))) return undefined;
  return { title: headingText(heading), summary: paragraphs(preamble, text.slice(match.index + line.length).trim()) };
}

/** A later answer without a title, as after failed checks, adds to the earlier, unless it fills the template anew. */
export function withAnswer(earlier: Answer, text: string, template = ''): Answer {
  const titled = titledAnswer(text, template);
  if (titled) return titled;
  const sections = headingsOf(template);
  if (headingsOf(text).some((heading) => sections.includes(heading))) return { ...earlier, summary: text.trim() };
  const isNews = text && !earlier.summary.endsWith(text);
  return isNews ? { ...earlier, summary: `${earlier.summary}\n\n${text}`.trim() } : earlier;
}

const PULL = String.raw`(?:PR|pull request)`;
const ASKS_FOR_TITLE = new RegExp(
  [
    String.raw`\bre-?title\b`,
    String.raw`\b(?:rename|title) (?:(?:the|this) ${PULL}|this to)\b`,
    String.raw`\b${PULL}(?:['’]s)? (?:title|name)\b`,
    String.raw`\btitle (?:of|for|on) (?:the|this) ${PULL}\b`,
    // "The title bar" and "the title of the chart" are the program's.
    String.raw`(?:^|\b(?:the|its|your|this|a|new|better|shorter|clearer|change|set|update|fix) )title` +
      String.raw`(?= *(?:$|[:,;!?"'“]|\.(?!\w))| (?:to|should|must|is|needs|so|and|please|as|with|say|read|follow|match)s?\b)`,
  ].join('|'),
  'im',
);

/** Only the maintainer's own words unlock a title, as a model gives one with every change. */
export function asksForTitle(instruction: string): boolean {
  return ASKS_FOR_TITLE.test(instruction);
}
