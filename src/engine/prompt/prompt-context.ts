import type { Image } from '../../model/messages.js';
import type { PathTest } from '../../settings/protected-paths.js';
import { escapeForgedTags } from './forged-tags.js';

/** One part of what the model is told about a task. */
export interface Section {
  /** Its claim on the budget, against the other sections. What it does not use goes to those after it. */
  weight: number;
  render(characters: number, mayShow: PathTest): string;
}

export interface PromptContext {
  sections: Section[];
  images: Image[];
  /** Text in which the names of files are looked for. */
  mentions: string;
}

export const NO_CONTEXT: PromptContext = { sections: [], images: [], mentions: '' };

/** `inner` is the harness's own markup. */
export function element(tag: string, attributes: Record<string, string | number | undefined>, inner: string): string {
  const pairs = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const spelled = pairs.map(([name, value]) => ` ${name}=${JSON.stringify(String(value)).replaceAll('>', '&gt;')}`);
  return `<${tag}${spelled.join('')}>\n${inner}\n</${tag}>`;
}

/** Other people's text, which cannot close its element or open one that looks like the harness's. */
export function quotation(tag: string, attributes: Parameters<typeof element>[1], text: string): string {
  return element(tag, attributes, escapeForgedTags(text, tag));
}

export function renderSections(sections: readonly Section[], characters: number, mayShow: PathTest): string[] {
  let left = characters;
  let weights = sections.reduce((sum, { weight }) => sum + weight, 0);
  return sections.map((section) => {
    const text = section.render(Math.max(0, Math.floor((left * section.weight) / weights)), mayShow);
    left -= text.length;
    weights -= section.weight;
    return text;
  });
}
