import * as z from 'zod';
import { count } from '../../text/format.js';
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
  output: z.object({ path: z.string(), replacements: z.int(), line: z.int() }),
  // A miss shows the nearest lines.
  subjects: ({ path }, { files }) => [{ text: files.resolve(path), reveals: true }],
  run({ path, old_string, new_string, replace_all = false }, { files }) {
    const { replacements, line } = files.edit(path, { oldText: old_string, newText: new_string, all: replace_all });
    return { path, replacements, line };
  },
  render: ({ path, replacements, line }) => `Edited ${path}: ${count(replacements, 'replacement')}, from line ${line}.`,
});
