export interface Answer {
  title: string;
  summary: string;
}

/** A leading heading is the title. A later answer without one, as after failed checks, adds to the earlier. */
export function withAnswer(earlier: Answer, text: string): Answer {
  const [, title, rest = ''] = /^\s*#[ \t]+(\S.*)\n?([^]*)$/.exec(text.replace(/\r\n?/g, '\n')) ?? [];
  if (title) return { title: title.replace(/\s#+\s*$/, '').trim(), summary: rest.trim() };
  const isNews = text && !earlier.summary.endsWith(text);
  return isNews ? { ...earlier, summary: `${earlier.summary}\n\n${text}`.trim() } : earlier;
}
