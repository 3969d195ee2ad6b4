import type { Nodes } from 'mdast';
import { rewrite, spansOf } from './markdown-tree.js';

const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}]|(?![\n\t])\p{Cc}/gu;
const NUMERIC_ENTITY = /&#(?:x([\da-f]{1,6})|(\d{1,7}));/gi;
const HTML_COMMENT = /<!--[^]*?(?:-->|$)|<\?[^]*?(?:>|$)|<![A-Z[][^]*?(?:>|$)/gi;
const HTML_TAG = /<(\/?[a-z][a-z\d-]*)(?:"[^"]*"|'[^']*'|[^'"<>])*>/gi;
const HIDING_NODES = ['html', 'image', 'imageReference', 'link', 'linkReference', 'definition', 'code'] as const;

export function withoutInvisibleCharacters(text: string): string {
  const withoutEntities = text.replace(NUMERIC_ENTITY, (entity, hex?: string, decimal?: string) => {
    const point = hex ? parseInt(hex, 16) : Number(decimal);
    return point > 0x10ffff || String.fromCodePoint(point).search(INVISIBLE) === 0 ? '' : entity;
  });
  return withoutEntities.replace(/\r\n?/g, '\n').replace(INVISIBLE, '').toWellFormed();
}

function labelOf(node: Nodes): string {
  if (node.type === 'image' || node.type === 'imageReference') return '[image]';
  if (node.type === 'html') return '';
  if ('children' in node) return node.children.map(labelOf).join('');
  return 'value' in node ? node.value : '';
}

function shownPart(source: string, node: Nodes): string {
  switch (node.type) {
    case 'html':
      return source
        .replace(HTML_COMMENT, '')
        .replace(HTML_TAG, (_tag, name: string) => (name.toLowerCase() === 'img' ? '[image]' : `<${name}>`));
    case 'link': {
      const label = labelOf(node);
      return label === node.url || !label.trim() ? label : `[${label}](${node.url.split(/\s/)[0]})`;
    }
    case 'code':
      // Whatever follows the language on a fence's first line is not rendered.
      return node.meta ? source.replace(/^([`~]+\s*\S+).*/, '$1') : source;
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
export function visibleText(markdown: string): string {
  const text = withoutInvisibleCharacters(markdown);
  if (!/[<[]|```|~~~/.test(text)) return text.trim();
  return rewrite(text, spansOf(text, HIDING_NODES), shownPart).trim();
}
