import type { Nodes } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { blockCost, inlineCost, ParseAllowance } from './markdown-cost.js';

export interface Span {
  node: Nodes;
  start: number;
  end: number;
}

export interface Parsing {
  syntax?: Options;
  /** Shared by texts whose number a stranger decides. */
  allowance?: ParseAllowance;
}

const INLINE =
  'attention autolink characterEscape characterReference codeText htmlText labelEnd labelStartImage labelStartLink';
const BLOCKS_ONLY: Options = { extensions: [{ disable: { null: INLINE.split(' ') } }] };

/** Code and HTML blocks cost nothing more, and only the parser can say for sure where they are. */
function inlineCostByParagraph(markdown: string): number {
  const paragraphs = spansIn(fromMarkdown(markdown, BLOCKS_ONLY), ['paragraph', 'heading']);
  return paragraphs.reduce((sum, { start, end }) => sum + inlineCost(markdown.slice(start, end)), 0);
}

function treeOf(markdown: string, { syntax, allowance = new ParseAllowance() }: Parsing): Nodes | undefined {
  const blocks = blockCost(markdown);
  if (!allowance.spend(blocks)) return undefined;
  try {
    const asOneParagraph = inlineCost(markdown);
    const isAffordable =
      (asOneParagraph <= 2 * blocks && allowance.spend(asOneParagraph)) ||
      allowance.spend(blocks + inlineCostByParagraph(markdown));
    return isAffordable ? fromMarkdown(markdown, syntax) : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/** As `parsedSpans`, but text that is too tangled to parse counts as one block of code. */
export function spansOf(markdown: string, types: readonly Nodes['type'][], parsing?: Parsing): Span[] {
  return (
    parsedSpans(markdown, types, parsing) ?? [
      { node: { type: 'code', value: markdown }, start: 0, end: markdown.length },
    ]
  );
}

/** The outermost nodes of the given types, in order, with their places; nothing if `markdown` is too tangled. */
export function parsedSpans(
  markdown: string,
  types: readonly Nodes['type'][],
  parsing: Parsing = {},
): Span[] | undefined {
  const tree = treeOf(markdown, parsing);
  return tree && spansIn(tree, types);
}

export function spansIn(tree: Nodes, types: readonly Nodes['type'][]): Span[] {
  const spans: Span[] = [];
  const pending: Nodes[] = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (types.includes(node.type)) {
      spans.push({ node, start: node.position?.start.offset ?? 0, end: node.position?.end.offset ?? 0 });
    } else if ('children' in node) {
      pending.push(...node.children.toReversed());
    }
  }
  return spans;
}

/** Rewrites the spans with `inside`, and the text between them with `outside`. */
export function rewrite(
  markdown: string,
  spans: readonly Span[],
  inside: (source: string, node: Nodes) => string,
  outside: (source: string) => string = (source) => source,
): string {
  let result = '';
  let position = 0;
  for (const { node, start, end } of spans) {
    result += outside(markdown.slice(position, start)) + inside(markdown.slice(start, end), node);
    position = end;
  }
  return result + outside(markdown.slice(position));
}
