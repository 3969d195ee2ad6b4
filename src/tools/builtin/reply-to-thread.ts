import * as z from 'zod';
import { UserError } from '../../text/errors.js';
import { defineTool } from '../tool.js';

export const replyToThread = defineTool({
  name: 'reply_to_thread',
  description: 'Answer a review thread. The reply is posted, with the commit, when your work is published.',
  effect: 'notes',
  isAvailable: ({ threads }) => threads.length > 0,
  input: z.strictObject({
    comment_id: z.int(),
    body: z.string().trim().min(1),
    resolved: z.boolean().describe('True only if your change does what the thread asks'),
  }),
  output: z.object({ thread: z.int() }),
  run({ comment_id, body, resolved }, { threads, journal }) {
    const thread = threads.find(({ comments }) => comments.includes(comment_id));
    if (!thread)
      throw new UserError(`No open thread has that comment. Use one of: ${threads.map(({ id }) => id).join(', ')}.`);
    journal.emit({ type: 'thread_reply', reply: { commentId: thread.id, body, resolved } });
    return { thread: thread.id };
  },
  render: ({ thread }) => `The reply to ${thread} will be posted when the work is published.`,
});
