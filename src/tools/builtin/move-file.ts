import * as z from 'zod';
import { ignoredNote } from '../ignored-file.js';
import { defineTool } from '../tool.js';

const move = z.strictObject({ from: z.string().min(1), to: z.string().min(1) });

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename a file or a folder. No file is overwritten.',
  effect: 'writes',
  input: move,
  output: move.extend({ files: z.int(), ignored: z.boolean() }),
  // Under its new name the file could be read.
  subjects: ({ from, to }, { files }) => {
    const [source, target] = [files.resolve(from, false), files.resolve(to, false)];
    return files
      .within(from)
      .flatMap((text) => [{ text, reveals: true }, { text: target + text.slice(source.length) }]);
  },
  run: async ({ from, to }, { files }) => ({
    from,
    to,
    files: await files.move(from, to),
    ignored: await files.isIgnored(to, false),
  }),
  render: ({ from, to, files, ignored }) =>
    `Moved ${from} to ${to}${files > 1 ? `, with ${files} files` : ''}.${ignoredNote(ignored)}`,
});
