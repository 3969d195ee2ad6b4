import * as z from 'zod';
import { ignoredNote } from '../ignored-file.js';
import { defineTool } from '../tool.js';

const move = z.strictObject({ from: z.string().min(1), to: z.string().min(1) });

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename one file. The new path must not exist.',
  effect: 'writes',
  input: move,
  output: move.extend({ ignored: z.boolean() }),
  // Under its new name the file could be read.
  subjects: ({ from, to }, { files }) => [
    { text: files.resolve(from, false), reveals: true },
    { text: files.resolve(to, false) },
  ],
  async run({ from, to }, { files }) {
    await files.move(from, to);
    return { from, to, ignored: await files.isIgnored(to, false) };
  },
  render: ({ from, to, ignored }) => `Moved ${from} to ${to}.${ignoredNote(ignored)}`,
});
