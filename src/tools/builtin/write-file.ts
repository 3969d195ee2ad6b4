import * as z from 'zod';
import { defineTool } from '../tool.js';

export const writeFile = defineTool({
  name: 'write_file',
  description: 'Create a file, with its folders, or replace one that you have read. For a small change use edit_file.',
  effect: 'writes',
  input: z.strictObject({ path: z.string().min(1), content: z.string() }),
  output: z.object({ path: z.string(), created: z.boolean() }),
  subjects: ({ path }, { files }) => [{ text: files.resolve(path) }],
  run: async ({ path, content }, { files }) => ({ path, created: await files.write(path, content) }),
  render: ({ path, created }) => `${created ? 'Created' : 'Replaced'} ${path}.`,
});
