import * as z from 'zod';
import { defineTool } from '../tool.js';

export const explore = defineTool({
  name: 'explore',
  description:
    'Ask a read-only assistant a question that takes reading many files. It sees only the question, and returns only its answer. Several can run at once.',
  effect: 'reads',
  isAvailable: ({ delegate }) => delegate !== undefined,
  input: z.strictObject({ question: z.string().trim().min(1) }),
  output: z.string(),
  run: ({ question }, { delegate }) => delegate?.(question) ?? '',
  render: (answer) => answer,
});
