import * as z from 'zod';
import { clipLines } from '../../text/clip.js';
import { defineTool } from '../tool.js';

const MAX_MATCHES = 200;
const MAX_MATCH = 400;

export const search = defineTool({
  name: 'search',
  description:
    'Search file contents with a Perl-style regular expression; begin with (?i) to ignore case. Skips binary files, and ignored folders and submodules unless path names one.',
  effect: 'reads',
  input: z.strictObject({
    pattern: z.string().min(1).max(10_000),
    path: z.string().optional().describe('Only this folder or file'),
    glob: z.string().optional().describe('Only files like this, such as *.ts'),
  }),
  output: z.object({
    matches: z.array(z.object({ path: z.string(), line: z.int(), text: z.string() })),
    complete: z.boolean(),
  }),
  subjects: ({ path = '.' }, { files }) => [{ text: files.resolve(path) }],
  async run({ pattern, path = '.', glob }, { files, finder, journal, mayShow, signal }) {
    const found = await finder.search(pattern, { path: files.existing(path), glob }, signal);
    const shown = found.matches.filter((match) => mayShow(match.path));
    const clip = (text: string): string =>
      text.length > MAX_MATCH ? clipLines(journal.redactor.redact(text), MAX_MATCH) : text;
    return {
      matches: shown.slice(0, MAX_MATCHES).map((match) => ({ ...match, text: clip(match.text) })),
      complete: found.complete && shown.length <= MAX_MATCHES,
    };
  },
  render({ matches, complete }) {
    const lines = matches.map(({ path, line, text }) => `${path}:${line}:${text}`);
    if (!complete) lines.push('[There are more matches. Narrow the pattern, path or glob.]');
    return (
      lines.join('\n') ||
      'No matches. Binary files were not searched, nor ignored folders and submodules that path does not name.'
    );
  },
});
