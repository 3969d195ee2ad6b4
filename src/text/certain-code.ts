// GitHub splits a table's cells, and links a bare address, before it pairs backticks: there a span may not be one.
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { parsedSpans, spansIn, type Span } from './markdown-tree.js';

const WITH_TABLES = { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] };

const hasDelimiterRow = (text: string): boolean =>
  text.split('\n').some((line) => /^[>\s|:-]*$/.test(line) && line.includes('-') && /[|:]/.test(line));
const placeOf = ({ start, end }: Span): string => `${start}-${end}`;

function codeIn(block: Span, markdown: string): Span[] {
  if (block.node.type === 'code') return [block];
  // Our parser saw no table here, but GitHub's might.
  if (block.node.type !== 'table' && hasDelimiterRow(markdown.slice(block.start, block.end))) return [];
  const spans = spansIn(block.node, ['inlineCode']);
  const wordsBefore = spans.map(({ start }, i) =>
    markdown
      .slice(spans[i - 1]?.end ?? block.start, start)
      .split(/\s/)
      .at(-1),
  );
  return wordsBefore.some((word) => /:\/\/|www\./i.test(word ?? '')) ? [] : spans;
}

/** The blocks and spans that GitHub is sure to show as code; nothing if `markdown` is too tangled to parse. */
export function certainCode(markdown: string): Span[] | undefined {
  const mayHaveTable = hasDelimiterRow(markdown);
  const blocks = parsedSpans(
    markdown,
    ['code', 'paragraph', 'heading', 'table'],
    mayHaveTable ? { syntax: WITH_TABLES } : {},
  );
  const spans = blocks?.flatMap((block) => codeIn(block, markdown));
  if (!spans || !mayHaveTable) return spans;
  // Nor need GitHub see every table that our parser does, so a span must be code either way.
  const withoutTables = new Set(parsedSpans(markdown, ['code', 'inlineCode'])?.map(placeOf));
  return spans.filter((span) => withoutTables.has(placeOf(span)));
}
