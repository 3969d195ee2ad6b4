import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';

export interface Span {
  node: Nodes;
  start: number;
  end: number;
}

/** The outermost nodes of the given types, in order, with their places in `markdown`. */
export function spansOf(markdown: string, types: readonly Nodes['type'][]): Span[] {
  const spans: Span[] = [];
  const pending: Nodes[] = [fromMarkdown(markdown)];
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
