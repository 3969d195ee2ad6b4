import * as z from 'zod';
import { outline } from '../../workspace/outline.js';
import { defineTool } from '../tool.js';

const MAX_FILES = 400;

export const listFiles = defineTool({
  name: 'list_files',
  description:
    'List files at any depth, but inside an ignored folder or a submodule only if path names it. A long list comes as an outline of folders.',
  effect: 'reads',
  input: z.strictObject({
    path: z.string().optional().describe('Only this folder'),
    glob: z.string().optional().describe('Only files like this, such as *.ts'),
  }),
  output: z.array(z.string()),
  subjects: ({ path = '.' }, { files }) => [{ text: files.resolve(path) }],
  async run({ path = '.', glob }, { files, finder, mayShow }) {
    return (await finder.list({ path: files.existing(path), glob })).filter(mayShow);
  },
  render(files) {
    if (files.length <= MAX_FILES)
      return files.join('\n') || 'No files, outside ignored folders and submodules that path does not name.';
    return `${outline(files, 16_000)}\n[${files.length} files. Narrow the path or glob to see more.]`;
  },
});
