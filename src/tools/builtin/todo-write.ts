import * as z from 'zod';
import { todoSchema } from '../../journal/events.js';
import { oneLine } from '../../text/clip.js';
import { defineTool } from '../tool.js';

export const todoWrite = defineTool({
  name: 'todo_write',
  description:
    'Replace your to-do list, for work of several steps. The maintainer sees it, and a later run picks it up.',
  effect: 'notes',
  input: z.strictObject({ todos: z.array(todoSchema).max(30) }),
  output: z.object({ left: z.int() }),
  run({ todos }, { journal }) {
    const short = todos.map(({ text, status }) => ({ text: oneLine(journal.redactor.redact(text), 160), status }));
    journal.emit({ type: 'todos', todos: short });
    return { left: todos.filter(({ status }) => status !== 'done').length };
  },
  render: ({ left }) => `Noted: ${left} left.`,
});
