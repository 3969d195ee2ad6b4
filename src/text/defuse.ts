// The model's words are posted under the harness's name, where GitHub and other bots would act on them.
import { certainCode } from './certain-code.js';
import { keepStart } from './clip.js';
import { fenced } from './markdown.js';
import { parsedSpans, rewrite } from './markdown-tree.js';
import { withoutInvisibleCharacters } from './invisible.js';

const BREAK = '\u200B';
const CLOSING =
  /(?<![a-z])(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d.-])([\s:*_~>[(<\\]*)(?=(?:[\w.-]{1,100}\/[\w.-]{1,100})?#\d|GH-\d|https?:\/\/\S{1,300}\/(?:issues|pull)\/\d)/gi;

/** No account has a dot in its name (`@app.route`), and an `@` that begins a code span mentions nobody. */
const PLAIN_MENTION = /(?<![A-Za-z\d])@(?=\w)(?![\w-]{1,100}\.\w)(?!(?<=`@)[^`\n]{1,200}`)/g;
/** What would load, link or hide something if the text were pasted into a page. `Array<number>` does not. */
const ACTIVE_HTML = /<(?=!|(?:img|details|script|iframe)\b|a\s|[a-z][\w-]*[\s/][^<>]*=)/gi;

/** Also inside code: a squash merge turns a pull request's body into a commit message, which has no Markdown. */
export function withoutClosingKeywords(text: string): string {
  return text.replace(CLOSING, '$1 issue$2');
}

/** For titles and commit messages, which are not Markdown. */
export function defusePlain(text: string): string {
  return withoutClosingKeywords(withoutInvisibleCharacters(text))
    .replace(PLAIN_MENTION, `@${BREAK}`)
    .replace(/!\[/g, `!${BREAK}[`)
    .replace(ACTIVE_HTML, `<${BREAK}`)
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
  const certain = certainCode(markdown);
  return certain && rewrite(markdown, certain, (source) => source, defuseProse);
}

/**
 * Untrusted Markdown as a block quote, so that it cannot pass for the harness's own evidence
 * and an unclosed fence ends where the quote ends.
 */
export function quoted(markdown: string, limit: number): string {
  const text = withoutClosingKeywords(keepStart(withoutInvisibleCharacters(markdown).trim(), limit));
  if (!text) return '';
  return settled(text.replace(/^/gm, '> ')) ?? fenced(text);
}

/** Untrusted Markdown outside a quote, with an open fence closed. Nothing if that cannot be done safely. */
export function unquoted(markdown: string): string | undefined {
  const text = settled(withoutClosingKeywords(withoutInvisibleCharacters(markdown).trim()));
  const probe = `${text}\n\nWhat follows.`;
  const spans = text && parsedSpans(probe, ['code']);
  if (!spans) return undefined;
  const open = spans.find(({ end }) => end === probe.length);
  if (!open) return text;
  const fence = /^ *(`+|~+)/.exec(text.slice(open.start))?.[1];
  return fence && `${text}\n${fence}`;
}

function settled(markdown: string): string | undefined {
  let text = markdown;
  // Escaping can move the edges of code spans, so repeat until nothing live is left.
  for (let round = 0; round < 4; round++) {
    const safer = defuseOutsideCode(text);
    if (safer === undefined) break;
    if (safer === text) return text;
    text = safer;
  }
  return undefined;
}

/** Untrusted text for one line of Markdown, with no formatting of its own. */
export function defuseInline(text: string): string {
  const line = withoutClosingKeywords(withoutInvisibleCharacters(text).replace(/\s+/g, ' '));
  return defuseProse(line.replace(/[\\`[*~]|(?<![A-Za-z\d])_|_(?![A-Za-z\d])/g, '\\$&'));
}
