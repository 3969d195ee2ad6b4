// The model's words are posted under the harness's name, where GitHub and other bots would act on them.
import { keepStart } from './clip.js';
import { fenced } from './markdown.js';
import { parsedSpans, rewrite } from './markdown-tree.js';
import { withoutInvisibleCharacters } from './visible.js';

const BREAK = '\u200B';
const CLOSING =
  /(?<![a-z])(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d.-])([\s:*_~>[(<\\]*)(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|https?:\/\/\S{1,300}\/(?:issues|pull)\/\d)/gi;

/** Also inside code: a squash merge turns a pull request's body into a commit message, which has no Markdown. */
export function withoutClosingKeywords(text: string): string {
  return text.replace(CLOSING, '$1 issue$2');
}

/** For titles and commit messages, which are not Markdown. */
export function defusePlain(text: string): string {
  return withoutClosingKeywords(withoutInvisibleCharacters(text))
    .replace(/(?<![A-Za-z\d])@(?=\w)/g, `@${BREAK}`)
    .replace(/!\[/g, `!${BREAK}[`)
    .replace(/<(?=[a-z!])/gi, `<${BREAK}`)
    .replace(/^([^\S\n\u2028\u2029]*)(?=\/\w|[\w-]+-(?:by|checks|proposal):)/gim, `$1${BREAK}`)
    .replace(/\[(?=skip[ -]|no ci|ci skip|actions skip)/gi, `[${BREAK}`);
}

/** A zero-width break, unlike an entity, reads the same if the text turns out to be code after all. */
function defuseProse(prose: string): string {
  return prose
    .replace(/&(?=#|commat;|num;)/g, '&amp;')
    .replace(/<(?![ \u200B])/g, `<${BREAK}`)
    .replace(/(?<![A-Za-z\d])@(?!\u200B)/g, `@${BREAK}`)
    .replace(/!\[/g, `!${BREAK}[`)
    .replace(/^([> \t]*)(?=\/\w)/gm, `$1${BREAK}`);
}

function defuseOutsideCode(markdown: string): string | undefined {
  const spans = parsedSpans(markdown, ['code', 'inlineCode']);
  if (!spans) return undefined;
  // GitHub splits a table's cells, and links a bare address, before it pairs backticks: there a span may not be one.
  const hasTable = /\|[ \t]*:?-|-:?[ \t]*\|/.test(markdown);
  const wordsBefore = spans.map(
    ({ start }, i) =>
      markdown
        .slice(spans[i - 1]?.end, start)
        .split(/\s/)
        .at(-1) ?? '',
  );
  const isDoubtful = hasTable || wordsBefore.some((word) => /:\/\/|www\./i.test(word));
  const certain = spans.filter(({ node }) => node.type === 'code' || !isDoubtful);
  return rewrite(markdown, certain, (source) => source, defuseProse);
}

/**
 * Untrusted Markdown as a block quote, so that it cannot pass for the harness's own evidence
 * and an unclosed fence ends where the quote ends.
 */
export function quoted(markdown: string, limit: number): string {
  const text = withoutClosingKeywords(keepStart(withoutInvisibleCharacters(markdown).trim(), limit));
  if (!text) return '';
  let quote = text.replace(/^/gm, '> ');
  // Escaping can move the edges of code spans, so repeat until nothing live is left.
  for (let round = 0; round < 4; round++) {
    const safer = defuseOutsideCode(quote);
    if (safer === undefined) break;
    if (safer === quote) return quote;
    quote = safer;
  }
  return fenced(text);
}

/** Untrusted text for one line of Markdown, with no formatting of its own. */
export function defuseInline(text: string): string {
  const line = withoutClosingKeywords(withoutInvisibleCharacters(text).replace(/\s+/g, ' '));
  return defuseProse(line.replace(/[\\`[*~]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g, '\\$&'));
}
