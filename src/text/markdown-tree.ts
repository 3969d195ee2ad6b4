import vm from 'node:vm';
import type { Nodes } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { codeOf } from './errors.js';

export interface Span {
  node: Nodes;
  start: number;
  end: number;
}

const LONGEST_PARSE_MS = 5000;
/** A timeout costs a thread, which text this short is not worth. */
const ALWAYS_QUICK = 1000;
/** Only for its timeout, which is the one way to interrupt synchronous code. */
let parser: vm.Context | undefined;

/** Thousands of unmatched brackets, stars or quote marks keep the parser busy for minutes, and anyone can post them. */
function treeOf(markdown: string, options?: Options): Nodes | undefined {
  if (markdown.length <= ALWAYS_QUICK) return fromMarkdown(markdown, options);
  try {
    parser ??= vm.createContext({ fromMarkdown });
    Object.assign(parser, { markdown, options });
    return vm.runInContext('fromMarkdown(markdown, options)', parser, { timeout: LONGEST_PARSE_MS }) as Nodes;
  } catch (error) {
    if (error instanceof RangeError || codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}

/** As `parsedSpans`, but text that is too tangled to parse counts as one block of code. */
export function spansOf(markdown: string, types: readonly Nodes['type'][]): Span[] {
  return parsedSpans(markdown, types) ?? [{ node: { type: 'code', value: markdown }, start: 0, end: markdown.length }];
}

/** The outermost nodes of the given types, in order, with their places; nothing if `markdown` is too tangled. */
export function parsedSpans(markdown: string, types: readonly Nodes['type'][], options?: Options): Span[] | undefined {
  const tree = treeOf(markdown, options);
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
