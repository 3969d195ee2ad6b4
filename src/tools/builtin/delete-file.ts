import * as z from 'zod';
import { defineTool } from '../tool.js';

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete a file or a folder.',
  effect: 'writes',
  input: z.strictObject({ path: z.string().min(1) }),
  output: z.object({ path: z.string(), files: z.int() }),
  subjects: ({ path }, { files }) => files.within(path).map((text) => ({ text })),
  run: async ({ path }, { files }) => ({ path, files: await files.delete(path) }),
  render: ({ path, files }) => `Deleted ${path}${files > 1 ? `, with ${files} files` : ''}.`,
});
