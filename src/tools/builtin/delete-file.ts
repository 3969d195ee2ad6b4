import * as z from 'zod';
import { defineTool } from '../tool.js';

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete one file.',
  effect: 'writes',
  input: z.strictObject({ path: z.string().min(1) }),
  output: z.object({ path: z.string() }),
  subjects: ({ path }, { files }) => [{ text: files.resolve(path, false) }],
  run({ path }, { files }) {
    files.delete(path);
    return { path };
  },
  render: ({ path }) => `Deleted ${path}.`,
});
