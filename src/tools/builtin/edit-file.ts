import * as z from 'zod';
import { count } from '../../text/format.js';
import { ignoredNote } from '../ignored-file.js';
import { defineTool } from '../tool.js';

export const editFile = defineTool({
  name: 'edit_file',
  description:
    'Replace exact text in a file. old_string must match exactly one place, whitespace included, unless replace_all is set.',
  effect: 'writes',
  input: z.strictObject({
    path: z.string().min(1),
    old_string: z.string().min(1, 'old_string is empty. To make a file, use write_file'),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
  }),
  output: z.object({ path: z.string(), replacements: z.int(), line: z.int(), ignored: z.boolean() }),
  // A miss shows the nearest lines.
  subjects: ({ path }, { files }) => [{ text: files.resolve(path), reveals: true }],
  async run({ path, old_string, new_string, replace_all = false }, { files }) {
    const { replacements, line } = await files.edit(path, {
      oldText: old_string,
      newText: new_string,
      all: replace_all,
    });
    return { path, replacements, line, ignored: await files.isIgnored(path) };
  },
  render: ({ path, replacements, line, ignored }) =>
    `Edited ${path}: ${count(replacements, 'replacement')}, from line ${line}.${ignoredNote(ignored)}`,
});
