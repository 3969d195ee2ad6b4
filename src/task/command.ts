import { rewrite, spansOf } from '../text/markdown-tree.js';

export type Verb = 'fix';

export interface Command {
  verb: Verb;
  /** What follows the verb on its line. */
  argument: string;
}

const QUOTING_HTML = /<!--[^]*?(?:-->|$)|<(pre|code|blockquote)\b[^]*?(?:<\/\1>|$)/gi;

/** Blanks code and comments. A quoted line needs no such care, because it begins with `>`. */
function spokenLines(body: string): string[] {
  const blank = (source: string): string => source.replace(/[^\n]/g, '_');
  const text = body.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const withoutCode = rewrite(text, spansOf(text, ['code', 'inlineCode']), blank);
  return withoutCode.replace(QUOTING_HTML, blank).split('\n');
}

/** The first line that begins with the phrase, outside quotes and code. */
export function findCommand(body: string | null | undefined, phrase: string): Command | undefined {
  const wanted = phrase.toLowerCase();
  if (!body?.toLowerCase().includes(wanted)) return undefined;
  for (const line of spokenLines(body).map((text) => text.trim())) {
    const rest = line.slice(phrase.length);
    if (line.toLowerCase().startsWith(wanted) && /^[:,]?(\s|$)/.test(rest)) {
      return { verb: 'fix', argument: rest.replace(/^[:,]/, '').trim() };
    }
  }
  return undefined;
}
