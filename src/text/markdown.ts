import { stripVTControlCharacters } from 'node:util';
import { oneLine } from './clip.js';

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${stripVTControlCharacters(text).replace(/\n$/, '')}\n${fence}`;
}

/** A one-line code span that nothing in `text` can close. */
export function code(text: string, limit = 300): string {
  const line = oneLine(text, limit) || ' ';
  const ticks = '`'.repeat(longestBacktickRun(line) + 1);
  const padding = ticks.length > 1 ? ' ' : '';
  return `${ticks}${padding}${line}${padding}${ticks}`;
}

export function codeList(items: readonly string[], most = 10): string {
  const shown = items.slice(0, most).map((item) => code(item));
  return shown.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}

export function bullets(items: readonly string[], most = Infinity): string {
  const rest = items.length > most ? [`… and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...rest].map((item) => `- ${item}`).join('\n');
}

export function table(head: string[], rows: string[][]): string {
  const row = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '---'), ...rows].map(row).join('\n');
}

export function details(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function section(heading: string, body: string): string | undefined {
  return body ? `### ${heading}\n\n${body}` : undefined;
}
