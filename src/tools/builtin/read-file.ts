import * as z from 'zod';
import { clipLines, takeWithin } from '../../text/clip.js';
import { count } from '../../text/format.js';
import { UserError } from '../../text/errors.js';
import { isBinary, decodedLines, numbered } from '../../workspace/edit.js';
import { MAX_RESULT } from '../dispatch.js';
import { defineTool } from '../tool.js';

const USUAL_LIMIT = 2000;
const MAX_LINE = 2000;
/** More than the lines of any private key, which is recognised only when it is whole. */
const REDACTION_MARGIN = 200;

export const readFile = defineTool({
  name: 'read_file',
  description: 'Read a text file. Each line comes as `NUMBER|text`; the number and bar are not part of the file.',
  effect: 'reads',
  input: z.strictObject({
    path: z.string().min(1),
    offset: z.int().min(0).optional().describe('First line, from 1'),
    limit: z.int().min(1).optional().describe('Number of lines'),
  }),
  output: z.object({ first: z.int(), lines: z.array(z.string()), total: z.int() }),
  subjects: ({ path }, { files }) => [{ text: files.resolve(path), reveals: true }],
  run({ path, offset, limit = USUAL_LIMIT }, { files, journal }) {
    const bytes = files.read(path, false);
    if (isBinary(bytes)) throw new UserError(`${path} is a binary file of ${count(bytes.length, 'byte')}, not text.`);
    const all = decodedLines(bytes);
    const start = Math.max(0, (offset ?? 1) - 1);
    if (start > 0 && start >= all.length) throw new UserError(`${path} has only ${count(all.length, 'line')}.`);

    // This tool cuts for itself, to give the next offset, so it must redact before it cuts.
    const before = Math.min(start, REDACTION_MARGIN);
    const wanted = Math.min(limit, MAX_RESULT / 4, all.length - start);
    const redacted = journal.redactor.redact(all.slice(start - before, start + wanted + REDACTION_MARGIN).join('\n'));
    const lines = clipLines(redacted, MAX_LINE)
      .split('\n')
      .slice(before, before + wanted);
    const shown = takeWithin(lines, MAX_RESULT - 200, (line) => line.length + 9);
    const isClipped = all.slice(start, start + shown.length).some(({ length }) => length > MAX_LINE);
    if (!isClipped) files.markRead(path, start, shown.length, all.length);
    return { first: start + 1, lines: shown, total: all.length };
  },
  render({ first, lines, total }) {
    if (total === 0) return '(The file is empty.)';
    const next = first + lines.length;
    return numbered(lines, first) + (next <= total ? `\n[${count(total, 'line')} in all. Next offset: ${next}]` : '');
  },
});
