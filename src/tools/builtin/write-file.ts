import * as z from 'zod';
import { ignoredNote } from '../ignored-file.js';
import { defineTool } from '../tool.js';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, with its folders, or replace one that you have read. For a small change use edit_file.',
  effect: 'writes',
  input: z.strictObject({ path: z.string().min(1), content: z.string() }),
  output: z.object({ path: z.string(), created: z.boolean(), ignored: z.boolean() }),
  subjects: ({ path }, { files }) => [{ text: files.resolve(path) }],
  run: async ({ path, content }, { files }) => ({
    path,
    created: await files.write(path, content),
    ignored: await files.isIgnored(path),
  }),
  render: ({ path, created, ignored }) => `${created ? 'Created' : 'Replaced'} ${path}.${ignoredNote(ignored)}`,
});
