import type { Nodes } from 'mdast';
import { withoutInvisibleCharacters } from './invisible.js';
import type { ParseAllowance } from './markdown-cost.js';
import { parsedSpans, rewrite, type Span } from './markdown-tree.js';

// As a browser reads them: a comment, a tag, or a malformed tag that counts as a comment. Each may run to the end.
const HTML_MARKUP =
  /<!--(?:-?>|[^]*?(?:-->|$))|<(\/?)([a-z][^\s/>]*)(?:=\s*"[^"]*"?|=\s*'[^']*'?|[^>])*>?|<[!?/][^>]*>?/gi;
const RENDERED_TAG =
  /^(a|b|blockquote|br|code|del|details|div|em|h[1-6]|hr|i|ins|kbd|li|ol|p|pre|s|span|strong|su[bp]|summary|table|t[dhr]|ul)$/i;
/** GitHub drops other tags. A few are slips such as `List<String>`, but many could spell out a message. */
const MAX_OTHER_TAGS = 3;
const FOOTNOTE = /^ {0,3}\[\^([^\s\]]{1,100})\]:.*(?:\n(?! {0,3}\[\^).+|\n+(?: {4}|\t).*)*/gm;
const TOO_TANGLED = '(Left out: this Markdown is too long or tangled to tell what a reader saw.)';
const HIDING_NODES = ['html', 'image', 'imageReference', 'link', 'linkReference', 'definition', 'code'] as const;

function labelOf(root: Nodes): string {
  let label = '';
  // Not recursive, because emphasis can nest deeper than the stack.
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'image' || node.type === 'imageReference') label += '[image]';
    else if ('children' in node) pending.push(...node.children.toReversed());
    else if (node.type !== 'html' && 'value' in node) label += node.value;
  }
  return label;
}

function shownHtml(source: string, otherTags: Set<string>): string {
  return source.replace(HTML_MARKUP, (_markup, slash?: string, name?: string) => {
    if (!name) return '';
    if (name.toLowerCase() === 'img') return '[image]';
    const isRendered = RENDERED_TAG.test(name);
    if (!isRendered && otherTags.size < MAX_OTHER_TAGS && /^[a-z\d]{1,20}$/i.test(name)) otherTags.add(name);
    return isRendered || otherTags.has(name) ? `<${slash}${name}>` : '';
  });
}

/** A comment or an attribute that is never closed swallows the rest of the page. */
function isLeftOpen({ node }: Span): boolean {
  // Only markup that is still open can take in what is added after it.
  return node.type === 'html' && !`${node.value} >\0`.replace(HTML_MARKUP, '').endsWith('\0');
}

/** GitHub shows a footnote only if something refers to it. */
function withoutUnusedFootnotes(text: string): string {
  const used = new Set(text.replace(FOOTNOTE, '').match(/\[\^[^\s\]]{1,100}\]/g));
  return text.replace(FOOTNOTE, (note, name: string) => (used.has(`[^${name}]`) ? note : ''));
}

function shownPart(source: string, node: Nodes, otherTags: Set<string>): string {
  switch (node.type) {
    case 'html':
      return shownHtml(source, otherTags);
    case 'link': {
      const label = labelOf(node);
      return label === node.url || !withoutInvisibleCharacters(label).trim()
        ? label
        : `[${label}](${node.url.split(/\s/)[0]})`;
    }
    case 'code':
      // A fence's first line is not rendered, so only what could be the name of a language stays.
      return node.lang ? source.replace(/^([`~]+)[ \t]*([\w+#.-]{1,16}(?!\S))?[^\n]*/, '$1$2') : source;
    case 'definition':
      return '';
    default:
      return labelOf(node);
  }
}

/**
 * What a person saw on the rendered page. The maintainer who asks for a run vouches for that and no more,
 * so comments, alt text, titles, attributes and invisible characters must not reach the model.
 */
export function visibleText(markdown: string, allowance?: ParseAllowance): string {
  // Invisible characters go last: one before a fence makes it no fence, and a comment inside it a real comment.
  const text = markdown.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
  const spans = /[<[]|```|~~~/.test(text) ? parsedSpans(text, HIDING_NODES, { allowance }) : [];
  if (!spans) return TOO_TANGLED;
  const end = spans.find(isLeftOpen)?.end ?? text.length;
  const otherTags = new Set<string>();
  const shown = rewrite(
    text.slice(0, end),
    spans.filter((span) => span.end <= end),
    (source, node) => shownPart(source, node, otherTags),
  );
  return withoutInvisibleCharacters(withoutUnusedFootnotes(shown)).trim();
}
